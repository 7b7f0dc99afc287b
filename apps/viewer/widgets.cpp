#include "ui.h"

#include "fonts.h"

#include <cstdio>
#include <imgui.h>
#include <imgui_internal.h>

namespace {

constexpr float LABEL_EMS = 6.6f, TIP_EMS = 20;
constexpr ImU32 SERIES_COLORS[] = {IM_COL32(98, 165, 245, 255), IM_COL32(240, 170, 80, 255),
                                   IM_COL32(120, 200, 140, 255)};

ImVec4 color_of(Tone tone) {
    switch (tone) {
    case TONE_DIM:
        return ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled);
    case TONE_GOOD:
        return ImColor(130, 205, 150);
    case TONE_WARNING:
        return ImColor(240, 190, 100);
    case TONE_ERROR:
        return ImColor(255, 160, 150);
    default:
        return ImGui::GetStyleColorVec4(ImGuiCol_Text);
    }
}

/* What follows "##" tells apart rows that read alike. */
void put_label(const char *label) {
    const float left = ImGui::GetCursorPosX();
    ImGui::PushStyleColor(ImGuiCol_Text, color_of(TONE_DIM));
    ImGui::TextUnformatted(label, ImGui::FindRenderedTextEnd(label));
    ImGui::PopStyleColor();
    ImGui::SameLine(left + LABEL_EMS * ImGui::GetFontSize());
}

/* One line, which ends in an ellipsis if it would pass `right`. */
void put_shortened(ImDrawList *list, ImVec2 at, float right, const char *text) {
    ImGui::RenderTextEllipsis(list, at, {right, at.y + ImGui::GetFontSize()}, right, right, text,
                              text + strlen(fonts_need(text)), nullptr);
}

/* A label on the left, and the rest of the line for one widget. */
class Row {
  public:
    explicit Row(const char *label) {
        ImGui::AlignTextToFramePadding();
        put_label(label);
        ImGui::SetNextItemWidth(-FLT_MIN);
        std::snprintf(id, sizeof id, "##%s", label);
    }
    const char *name() const {
        return id;
    }

  private:
    char id[64] = "";
};

} // namespace

void ui_toast(Rect room, Tone tone, const char *text) {
    const ImVec2 pad = ImGui::GetStyle().ItemSpacing;
    const float wrap = room.width - 6 * pad.x;
    const ImVec2 size = ImGui::CalcTextSize(fonts_need(text), nullptr, false, wrap);
    const ImVec2 at(room.x + 3 * pad.x, room.y + room.height - size.y - 3 * pad.y);
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    list->AddRectFilled({at.x - pad.x, at.y - pad.y}, {at.x + size.x + pad.x, at.y + size.y + pad.y},
                        ImGui::GetColorU32(ImGuiCol_WindowBg), ImGui::GetStyle().FrameRounding);
    list->AddText(nullptr, 0, at, ImGui::GetColorU32(color_of(tone)), text, nullptr, wrap);
}

void ui_begin_panel(Rect place) {
    ImGui::SetNextWindowPos({place.x, place.y});
    ImGui::SetNextWindowSize({place.width, place.height});
    ImGui::Begin("panel", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
}

void ui_end_panel(void) {
    ImGui::End();
}

int ui_begin_tabs(const char *const *labels, int count, int open) {
    int shown = 0;
    ImGui::Spacing();
    ImGui::BeginTabBar("tabs", ImGuiTabBarFlags_NoTooltip);
    for (int i = 0; i < count; i++) {
        if (ImGui::BeginTabItem(labels[i], nullptr, i == open ? ImGuiTabItemFlags_SetSelected : 0)) {
            shown = i;
            ImGui::EndTabItem();
        }
    }
    ImGui::EndTabBar();
    shown = open < 0 ? shown : open;
    ImGui::BeginChild(labels[shown]);
    return shown;
}

void ui_end_tabs(void) {
    ImGui::EndChild();
}

void ui_title(const char *text) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[1]);
    put_shortened(ImGui::GetWindowDrawList(), at, at.x + width, text);
    ImGui::Dummy({width, ImGui::GetFontSize()});
    ImGui::PopFont();
}

void ui_heading(const char *text) {
    ImGui::Spacing();
    ImGui::TextUnformatted(text);
    const ImVec2 end = ImGui::GetItemRectMax();
    const float y = IM_ROUND(end.y - ImGui::GetFontSize() / 2);
    ImGui::GetWindowDrawList()->AddLine({end.x + ImGui::GetStyle().ItemSpacing.x, y},
                                        {ImGui::GetWindowPos().x + ImGui::GetWindowWidth(), y},
                                        ImGui::GetColorU32(ImGuiCol_Separator));
}

void ui_text(Tone tone, const char *text) {
    ImGui::PushStyleColor(ImGuiCol_Text, color_of(tone));
    ImGui::PushTextWrapPos(0);
    ImGui::TextUnformatted(fonts_need(text));
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
}

void ui_value(const char *label, const char *text) {
    put_label(label);
    ui_text(TONE_PLAIN, text);
}

void ui_progress(float fraction, const char *text) {
    ImGui::ProgressBar(fraction, {-FLT_MIN, 0}, "");
    ImGui::RenderTextClipped(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), text, nullptr, nullptr, {0.5f, 0.5f});
}

bool ui_alert(const char *text) {
    const ImVec2 pad = ImGui::GetStyle().FramePadding, at = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x, wrap = width - 2 * pad.x;
    const float height = ImMin(ImGui::CalcTextSize(fonts_need(text), nullptr, false, wrap).y, 8 * ImGui::GetFontSize());
    ImGui::PushStyleColor(ImGuiCol_Button, IM_COL32(70, 34, 36, 255));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, IM_COL32(86, 40, 42, 255));
    const bool is_dismissed = ImGui::Button("##alert", {width, height + 2 * pad.y});
    ImGui::PopStyleColor(2);
    const ImVec4 clip(at.x, at.y, at.x + width, at.y + pad.y + height);
    ImGui::GetWindowDrawList()->AddText(nullptr, 0, {at.x + pad.x, at.y + pad.y},
                                        ImGui::GetColorU32(color_of(TONE_ERROR)), text, nullptr, wrap, &clip);
    return is_dismissed;
}

void ui_tip(const char *text) {
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyItemActive())
        return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(TIP_EMS * ImGui::GetFontSize());
    ImGui::TextUnformatted(fonts_need(text));
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void ui_begin_disabled(bool is_disabled) {
    ImGui::BeginDisabled(is_disabled);
}

void ui_end_disabled(void) {
    ImGui::EndDisabled();
}

bool ui_button(const char *label, int index, int count) {
    if (index > 0)
        ImGui::SameLine();
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    return ImGui::Button(label, {(ImGui::GetContentRegionAvail().x + gap) / float(count - index) - gap, 0});
}

bool ui_checkbox(const char *label, bool *value) {
    return ImGui::Checkbox(label, value);
}

bool ui_slider(const char *label, double *value, double low, double high, bool is_logarithmic, const char *format) {
    const Row row(label);
    const ImGuiSliderFlags flags = ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat |
                                   (is_logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
    const bool is_set = ImGui::SliderScalar(row.name(), ImGuiDataType_Double, value, &low, &high, format, flags);
    /* Where the caller rounds the value, a pointer that is held still would change it again in every frame. */
    static double last_set;
    const bool is_new = is_set && (ImGui::IsItemActivated() || *value != last_set);
    last_set = is_set ? *value : last_set;
    return is_new;
}

bool ui_was_released(void) {
    return ImGui::IsItemDeactivatedAfterEdit();
}

bool ui_field(const char *label, const char *hint, char *text, size_t size, bool takes_keyboard) {
    const Row row(label);
    fonts_need(text);
    if (takes_keyboard) {
        ImGui::SetWindowFocus(); /* ImGui 1.90.1 moves the keyboard only within the focused window. */
        ImGui::SetKeyboardFocusHere();
    }
    return ImGui::InputTextWithHint(row.name(), hint, text, size,
                                    ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
}

bool ui_begin_menu(const char *label, const char *current, bool *has_opened) {
    const Row row(label);
    const ImVec2 pad = ImGui::GetStyle().FramePadding, at = ImGui::GetCursorScreenPos();
    const float right = at.x + ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - pad.x / 2;
    ImDrawList *list = ImGui::GetWindowDrawList();
    const bool is_open = ImGui::BeginCombo(row.name(), nullptr, ImGuiComboFlags_HeightLarge);
    put_shortened(list, {at.x + pad.x, at.y + pad.y}, right, current);
    if (has_opened)
        *has_opened = is_open && ImGui::IsWindowAppearing();
    return is_open;
}

bool ui_menu_item(int index, const char *text, bool is_current, bool is_disabled) {
    ImGui::PushID(index);
    const float left = ImGui::GetCursorPosX();
    const bool is_chosen = ImGui::Selectable("", is_current, is_disabled ? ImGuiSelectableFlags_Disabled : 0);
    ImGui::PopID();
    ImGui::SameLine(left, 0);
    ImGui::TextColored(color_of(is_disabled ? TONE_DIM : TONE_PLAIN), "%s", fonts_need(text));
    return is_chosen;
}

void ui_end_menu(void) {
    ImGui::EndCombo();
}

void ui_bars(const char *const *series, int series_count, const float *values, int count, const char *unit) {
    float tallest = FLT_MIN;
    for (int i = 0; i < count; i++) {
        float sum = 0;
        for (int s = 0; s < series_count; s++)
            tallest = ImMax(tallest, sum += values[s * count + i]);
    }
    for (int s = 0; s < series_count; s++) {
        ImGui::TextColored(ImColor(SERIES_COLORS[s % IM_ARRAYSIZE(SERIES_COLORS)]), "%s", series[s]);
        ImGui::SameLine();
    }
    ImGui::TextDisabled("up to %.3g %s", tallest, unit);

    const ImVec2 at = ImGui::GetCursorScreenPos(), size(ImGui::GetContentRegionAvail().x, 3.2f * ImGui::GetFontSize());
    const float step = size.x / float(ImMax(count, 1));
    ImGui::Dummy(size);
    for (int i = 0; i < count; i++) {
        float left = at.x + step * float(i), bottom = at.y + size.y;
        for (int s = 0; s < series_count; s++) {
            const float top = bottom - size.y * values[s * count + i] / tallest;
            ImGui::GetWindowDrawList()->AddRectFilled({left, top}, {left + 0.85f * step, bottom},
                                                      SERIES_COLORS[s % IM_ARRAYSIZE(SERIES_COLORS)]);
            bottom = top;
        }
    }
}
