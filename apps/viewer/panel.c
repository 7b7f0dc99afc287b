#include "pages.h"

#include "cli/paths.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void panel_value(const char *label, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ui_value(label, text);
}

void panel_checkbox(Viewer *viewer, const char *label, bool *value, Change change) {
    if (ui_checkbox(label, value))
        settings_touch(&viewer->settings, change);
}

void panel_count(Viewer *viewer, const char *label, uint32_t *value, uint32_t shown, uint32_t most, Change change) {
    uint32_t before = *value ? *value : shown;
    double number = before;
    if (ui_slider(label, &number, 1, most, true, "%.0f") && lround(number) != before) {
        *value = (uint32_t)lround(number);
        settings_touch(&viewer->settings, change);
    }
}

const char *panel_path(const char *label, const char *hint, char text[PATH_MAX], bool takes_keyboard) {
    if (!ui_field(label, hint, text, PATH_MAX, takes_keyboard))
        return NULL;
    path_trim(text, "\"'");
    if (strncmp(text, "~/", 2) != 0 || !getenv("HOME"))
        return *text ? text : NULL;
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s%s", getenv("HOME"), text + 1);
    return lasting_text(path);
}

const char *panel_files(Viewer *viewer, const char *label, const char *shown, const char *current,
                        void list(Names *names)) {
    Names *names = &viewer->panel.listed;
    bool has_opened = false;
    if (!ui_begin_menu(label, shown, &has_opened)) {
        ui_tip(current);
        return NULL;
    }
    if (has_opened) {
        names_clear(names);
        list(names);
    }
    const char *chosen = NULL;
    for (size_t i = 0; i < names->count; i++) {
        const Name *name = &names->items[i];
        if (ui_menu_item((int)i, file_name(name->text), strcmp(name->text, current) == 0, name->is_absent))
            chosen = name->text;
    }
    ui_end_menu();
    return chosen;
}

static const char *part_text(const Names *names, size_t index, char number[32]) {
    snprintf(number, 32, "Number %zu", index);
    return *names->items[index].text ? names->items[index].text : number;
}

bool panel_part(const char *label, const Names *names, const char *usual, const char **current) {
    char number[32];
    size_t shown = *current ? names_find(names, *current) : names->count, chosen = shown;
    if (!ui_begin_menu(label, shown < names->count ? part_text(names, shown, number) : usual, NULL))
        return false;
    if (ui_menu_item(-1, usual, shown == names->count, false))
        chosen = names->count;
    for (size_t i = 0; i < names->count; i++)
        if (ui_menu_item((int)i, part_text(names, i, number), i == shown, false))
            chosen = i;
    ui_end_menu();
    if (chosen != shown)
        *current = chosen < names->count ? names_value(names, chosen) : NULL;
    return chosen != shown;
}

static void draw_progress(const Viewer *viewer) {
    const Picture *picture = viewer->picture;
    char text[64];
    if (viewer_is_loading(viewer)) {
        ui_progress(0, "Loading");
    } else if (viewer->is_saving) {
        ui_progress(1, "Saving");
    } else if (picture->samples == 0) {
        snprintf(text, sizeof text, "Preview at %u x %u", picture->width, picture->height);
        ui_progress(0, text);
    } else {
        snprintf(text, sizeof text, "%u of %u samples", picture->samples, picture->sample_limit);
        ui_progress((float)picture->samples / (float)picture->sample_limit, text);
    }
}

static void draw_status(Viewer *viewer) {
    const Picture *picture = viewer->picture;
    double seconds = picture->sample_seconds;
    int ms_decimals = seconds < 0.01;
    int fps_decimals = seconds > 0.1;
    char text[128];
    snprintf(text, sizeof text, "%u x %u,  depth %u,  fly speed %.3g\n%.*f ms a sample on %s,  %.*f FPS",
             picture->settings.frame.width, picture->settings.frame.height, picture->stats.depth,
             viewer->settings.controller.speed, ms_decimals, 1e3 * seconds, picture->stats.device, fps_decimals,
             1 / seconds);
    ui_text(TONE_DIM, text);
    if (ui_button("Save", 0, 2))
        viewer->wants_save = true;
    ui_tip("Ctrl+S");
    if (ui_button("Copy command", 1, 2))
        viewer->wants_command = true;
    ui_tip("Ctrl+C: the `fluence render` line for this picture");
}

static void draw_pages(Viewer *viewer) {
    static const char *const LABELS[] = {"Scene", "Camera", "Picture", "Speed", "Keys"};
    static void (*const PAGES[])(Viewer *) = {scene_page, camera_page, picture_page, speed_page, keys_page};
    PAGES[ui_begin_tabs(LABELS, sizeof LABELS / sizeof *LABELS, viewer->panel.asks_for_scene ? 0 : -1)](viewer);
    ui_end_tabs();
}

void panel_draw(Viewer *viewer) {
    ui_begin_panel(viewer->layout.panel);
    ui_title(viewer_is_loading(viewer) ? file_name(viewer->settings.scene_name) : viewer->facts.info.name);
    draw_progress(viewer);
    if (viewer->picture) {
        draw_status(viewer);
        if (viewer->error && ui_alert(viewer->error))
            viewer->error = NULL;
        draw_pages(viewer);
    }
    ui_end_panel();
}
