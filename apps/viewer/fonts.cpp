#include "fonts.h"

#include <backends/imgui_impl_opengl3.h>
#include <fontconfig/fontconfig.h>
#include <imgui.h>
#include <imgui_internal.h>
#include <map>
#include <set>
#include <vector>

namespace {

constexpr unsigned LAST_OF_LATIN_1 = 0xff;

bool lacks_characters;

std::set<ImWchar> &rare_characters() {
    static std::set<ImWchar> characters;
    return characters;
}

/* Best first. */
const FcFontSet *system_fonts() {
    static const FcFontSet *fonts = [] {
        FcPattern *wanted = FcNameParse(reinterpret_cast<const FcChar8 *>("Roboto,Noto Sans,sans\\-serif"));
        FcConfigSubstitute(nullptr, wanted, FcMatchPattern);
        FcDefaultSubstitute(wanted);
        FcResult result = FcResultNoMatch;
        const FcFontSet *sorted = FcFontSort(nullptr, wanted, FcFalse, nullptr, &result);
        FcPatternDestroy(wanted);
        return sorted;
    }();
    return fonts;
}

const char *text_of(const FcPattern *font, const char *property) {
    FcChar8 *text = nullptr;
    return FcPatternGetString(font, property, 0, &text) == FcResultMatch ? reinterpret_cast<const char *>(text) : "";
}

int index_in_file(const FcPattern *font) {
    int index = 0;
    FcPatternGetInteger(font, FC_INDEX, 0, &index);
    return index;
}

/* ImGui reads plain outlines. The upper half of an index picks an instance of a variable font. */
bool can_draw(const FcPattern *font, unsigned character) {
    FcCharSet *characters = nullptr;
    FcBool is_colored = FcFalse, is_variable = FcFalse;
    FcPatternGetBool(font, FC_COLOR, 0, &is_colored);
    FcPatternGetBool(font, FC_VARIABLE, 0, &is_variable);
    const char *format = text_of(font, FC_FONTFORMAT);
    return (strcmp(format, "TrueType") == 0 || strcmp(format, "CFF") == 0) && !is_colored && !is_variable &&
           index_in_file(font) >> 16 == 0 && FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) == FcResultMatch &&
           FcCharSetHasChar(characters, character);
}

/* Its place among the system's, or -1. */
int font_for(unsigned character) {
    for (int i = 0; system_fonts() && i < system_fonts()->nfont; i++)
        if (can_draw(system_fonts()->fonts[i], character))
            return i;
    return -1;
}

/* For each font, ImGui's list of ranges: first and last, and then 0. */
std::map<int, std::vector<ImWchar>> share_out_characters() {
    std::map<int, std::vector<ImWchar>> shares = {{font_for('a'), {' ', LAST_OF_LATIN_1}}};
    for (const ImWchar character : rare_characters())
        if (const int font = font_for(character); font >= 0)
            shares[font].insert(shares[font].end(), 2, character);
    for (auto &share : shares)
        share.second.push_back(0);
    return shares;
}

} // namespace

const char *fonts_need(const char *text) {
    for (const char *next = text; *next;) {
        unsigned character = 0;
        next += ImMax(ImTextCharFromUtf8(&character, next, nullptr), 1);
        if (character > LAST_OF_LATIN_1 && rare_characters().insert(ImWchar(character)).second)
            lacks_characters = true;
    }
    return text;
}

bool fonts_lack_characters() {
    return lacks_characters;
}

void fonts_build(float pixels_a_point) {
    ImFontAtlas *atlas = ImGui::GetIO().Fonts;
    const auto shares = share_out_characters();
    atlas->Clear();
    for (const float points : {15.0f, 20.0f}) {
        ImFontConfig config;
        config.SizePixels = IM_ROUND(points * pixels_a_point);
        for (const auto &[place, ranges] : shares) {
            const FcPattern *font = place < 0 ? nullptr : system_fonts()->fonts[place];
            config.FontNo = font ? index_in_file(font) : 0;
            if (font)
                atlas->AddFontFromFileTTF(text_of(font, FC_FILE), config.SizePixels, &config, ranges.data());
            else
                atlas->AddFontDefault(&config);
            config.MergeMode = true;
        }
    }
    ImGui_ImplOpenGL3_DestroyDeviceObjects();
    ImGui_ImplOpenGL3_CreateDeviceObjects();
    lacks_characters = false;
}
