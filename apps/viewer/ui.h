/* Dear ImGui for C. Labels are the program's own and name their widgets; all other text is drawn as it is. */
#pragma once

#include <GLFW/glfw3.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In the window's coordinates. */
typedef struct Rect {
    float x, y, width, height;
} Rect;

typedef enum Tone {
    TONE_PLAIN,
    TONE_DIM,
    TONE_GOOD,
    TONE_WARNING,
    TONE_ERROR
} Tone;

/* ---- ui.cpp: frames and input ---- */

/* Set the window's pointer callbacks first, to be called as well. */
void ui_open(GLFWwindow *window, GLFWkeyfun on_key);
/* Pixels in one of the window's coordinates. */
float ui_density(GLFWwindow *window);
/* The window's coordinates in a point of a 96 dpi screen. */
float ui_scale(GLFWwindow *window);
void ui_begin_frame(GLFWwindow *window, bool ignores_pointer);
void ui_end_frame(void);
/* Whether keys belong to a text field; the pointer to a menu or a slider; and whether input awaits another frame. */
bool ui_is_typing(void);
bool ui_holds_pointer(void);
bool ui_is_behind(void);
/* Holds typing back until a field that is about to take the keyboard has it. */
void ui_await_field(void);

/* Under all else, from a `part` of the texture, whose sides are 1. A transparent one lies on a chequerboard. */
void ui_picture(uint32_t texture, Rect part, Rect place, bool is_transparent);

/* ---- widgets.cpp ---- */

/* Over the bottom left corner of `room`. */
void ui_toast(Rect room, Tone tone, const char *text);
void ui_begin_panel(Rect place);
void ui_end_panel(void);
/* A row of tabs over a page that scrolls. Returns the one that is open; `open` forces one, or is -1. */
int ui_begin_tabs(const char *const *labels, int count, int open);
void ui_end_tabs(void);

void ui_title(const char *text);
void ui_heading(const char *text);
void ui_text(Tone tone, const char *text);
void ui_value(const char *label, const char *text);
void ui_progress(float fraction, const char *text);
/* Returns whether it was dismissed. */
bool ui_alert(const char *text);
/* For the last widget. */
void ui_tip(const char *text);
void ui_begin_disabled(bool is_disabled);
void ui_end_disabled(void);

/* These return whether the user has changed or pressed them. */

/* Of `count` that share a row. */
bool ui_button(const char *label, int index, int count);
bool ui_checkbox(const char *label, bool *value);
/* Ctrl+click types a value, which is held within the range. */
bool ui_slider(const char *label, double *value, double low, double high, bool is_logarithmic, const char *format);
/* Whether the last widget has just been let go, changed. */
bool ui_was_released(void);
/* True on Enter. */
bool ui_field(const char *label, const char *hint, char *text, size_t size, bool takes_keyboard);
/* If it is open, give its items and end it. `has_opened` may be NULL. */
bool ui_begin_menu(const char *label, const char *current, bool *has_opened);
bool ui_menu_item(int index, const char *text, bool is_current, bool is_disabled);
void ui_end_menu(void);

/* Stacked bars, one for each of `count`. `values` has a run of `count` for each series. */
void ui_bars(const char *const *series, int series_count, const float *values, int count, const char *unit);

#ifdef __cplusplus
}
#endif
