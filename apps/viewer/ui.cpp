#include "ui.h"

#include "fonts.h"

#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <deque>
#include <imgui.h>
#include <imgui_internal.h>

namespace {

/* A character if `key` is 0. */
struct Keystroke {
    int key, scancode, action, mods;
    unsigned character;
};

/* Older versions of ImGui see only the keys that are down as a frame begins, and miss a short press in a slow frame. */
std::deque<Keystroke> &keystrokes() {
    static std::deque<Keystroke> waiting;
    return waiting;
}

GLFWkeyfun key_callback;
float styled_scale, styled_density;
int frames_to_focus; /* A field takes that many to become active. */

void queue_key(GLFWwindow *window, int key, int scancode, int action, int mods) {
    key_callback(window, key, scancode, action, mods);
    bool is_text = key < GLFW_KEY_ESCAPE && !(mods & GLFW_MOD_CONTROL) && action != GLFW_RELEASE;
    if (key > 0 && !is_text)
        keystrokes().push_back({key, scancode, action, mods, 0});
}

void queue_character(GLFWwindow * /*window*/, unsigned character) {
    keystrokes().push_back({0, 0, 0, 0, character});
}

/* Each press has a frame of its own. */
void deliver_keystrokes(GLFWwindow *window) {
    for (bool has_pressed = false; !has_pressed && !keystrokes().empty(); keystrokes().pop_front()) {
        const Keystroke &stroke = keystrokes().front();
        if (stroke.key)
            ImGui_ImplGlfw_KeyCallback(window, stroke.key, stroke.scancode, stroke.action, stroke.mods);
        else
            ImGui_ImplGlfw_CharCallback(window, stroke.character);
        has_pressed = stroke.key && stroke.action == GLFW_PRESS;
    }
}

void paint(std::initializer_list<ImGuiCol> parts, unsigned rgb) {
    for (const ImGuiCol part : parts)
        ImGui::GetStyle().Colors[part] = ImColor(int(rgb >> 16), int(rgb >> 8 & 255), int(rgb & 255));
}

void set_style(float scale) {
    ImGuiStyle &style = ImGui::GetStyle();
    style = ImGuiStyle();
    style.WindowPadding = {14, 12};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {8, 6};
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.TabRounding = style.PopupRounding = 4;
    style.ScrollbarSize = 10;
    style.GrabMinSize = 8;
    style.ScaleAllSizes(scale);
    paint({ImGuiCol_Text}, 0xe4e6ea);
    paint({ImGuiCol_TextDisabled}, 0x9298a3);
    paint({ImGuiCol_WindowBg, ImGuiCol_Tab, ImGuiCol_ScrollbarBg}, 0x1d1f24);
    paint({ImGuiCol_PopupBg}, 0x262930);
    paint({ImGuiCol_FrameBg}, 0x2c2f37);
    paint({ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_Border, ImGuiCol_Separator,
           ImGuiCol_Header, ImGuiCol_TabActive, ImGuiCol_ScrollbarGrab},
          0x383c46);
    paint({ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered}, 0x474c59);
    paint({ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_PlotHistogram, ImGuiCol_SliderGrab}, 0x35659f);
    paint({ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive}, 0x62a5f5);
}

} // namespace

void ui_open(GLFWwindow *window, GLFWkeyfun on_key) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().ConfigInputTextCursorBlink = false; /* Frames are drawn only when something happens. */
    ImGui_ImplGlfw_InitForOpenGL(window, true);
    ImGui_ImplOpenGL3_Init("#version 130");
    key_callback = on_key;
    glfwSetKeyCallback(window, queue_key);
    glfwSetCharCallback(window, queue_character);
}

float ui_density(GLFWwindow *window) {
    int width = 0, pixels = 0;
    glfwGetWindowSize(window, &width, nullptr);
    glfwGetFramebufferSize(window, &pixels, nullptr);
    return width > 0 && pixels > 0 ? float(pixels) / float(width) : 1;
}

float ui_scale(GLFWwindow *window) {
    float content = 1;
    glfwGetWindowContentScale(window, &content, nullptr);
    return ImMax(content, 1.0f) / ui_density(window);
}

void ui_begin_frame(GLFWwindow *window, bool ignores_pointer) {
    if (ui_scale(window) != styled_scale || ui_density(window) != styled_density || fonts_lack_characters()) {
        set_style(styled_scale = ui_scale(window));
        styled_density = ui_density(window);
        fonts_build(styled_scale * styled_density);
        ImGui::GetIO().FontGlobalScale = 1 / styled_density;
    }
    if (frames_to_focus > 0)
        frames_to_focus--;
    else
        deliver_keystrokes(window);
    ImGui::GetIO().ConfigFlags = ignores_pointer ? ImGuiConfigFlags_NoMouse : 0;
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
}

void ui_end_frame(void) {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool ui_is_typing(void) {
    const ImGuiID active = ImGui::GetActiveID();
    return frames_to_focus > 0 || (active && ImGui::GetInputTextState(active));
}

bool ui_holds_pointer(void) {
    return !ImGui::GetCurrentContext()->OpenPopupStack.empty() || (ImGui::IsAnyItemActive() && !ui_is_typing());
}

bool ui_is_behind(void) {
    return frames_to_focus > 0 || !keystrokes().empty() || fonts_lack_characters();
}

void ui_await_field(void) {
    frames_to_focus = 4;
}

void ui_picture(uint32_t texture, Rect part, Rect place, bool is_transparent) {
    ImDrawList *list = ImGui::GetBackgroundDrawList();
    const ImVec2 low(place.x, place.y), high(place.x + place.width, place.y + place.height);
    if (is_transparent)
        ImGui::RenderColorRectWithAlphaCheckerboard(list, low, high, IM_COL32(200, 200, 200, 190),
                                                    ImMax(place.width, place.height) / 48, {});
    // NOLINTNEXTLINE(performance-no-int-to-ptr): ImGui's way.
    list->AddImage((ImTextureID)(uintptr_t)texture, low, high, {part.x, part.y},
                   {part.x + part.width, part.y + part.height});
}
