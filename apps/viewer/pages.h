/* The panel's tabs, and what they share. A page is drawn only once there is a picture. */
#pragma once

#include "viewer.h"

void scene_page(Viewer *viewer);
void camera_page(Viewer *viewer);
void picture_page(Viewer *viewer);
void speed_page(Viewer *viewer);
void keys_page(Viewer *viewer);

__attribute__((format(printf, 2, 3))) void panel_value(const char *label, const char *format, ...);
/* Widgets that touch the settings when they change their value. */
void panel_checkbox(Viewer *viewer, const char *label, bool *value, Change change);
/* `shown` stands for a value of 0, the default. */
void panel_count(Viewer *viewer, const char *label, uint32_t *value, uint32_t shown, uint32_t most, Change change);
/* On Enter, the path without the blanks and quotes that pasting brings, and with ~ for home. Otherwise NULL. */
const char *panel_path(const char *label, const char *hint, char text[PATH_MAX], bool takes_keyboard);
/* A menu of paths or names, which `list` finds each time that it opens. Returns the one that was chosen, or NULL. */
const char *panel_files(Viewer *viewer, const char *label, const char *shown, const char *current,
                        void list(Names *names));
/* A menu of a scene's parts. `current` is as a flag has it, and NULL is `usual`. Returns whether it changed. */
bool panel_part(const char *label, const Names *names, const char *usual, const char **current);
