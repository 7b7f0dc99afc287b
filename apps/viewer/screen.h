/* All that the viewer asks of OpenGL. */
#pragma once

#include "picture.h"
#include "ui.h"

typedef struct Screen {
    GLFWwindow *window;
    uint32_t texture; /* The latest picture is in its corner. It only grows. */
    uint32_t texture_width, texture_height;
    GlBridge bridge;
} Screen;

/* The window starts hidden. Prints the error if it fails. */
bool screen_open(Screen *screen, const char *scene_name);
void screen_take(Screen *screen, const Picture *picture);
void screen_clear(const Screen *screen);
/* How to draw the picture: blended between its pixels, or exactly as it is. Returns its part of the texture. */
Rect screen_sample(const Screen *screen, const Picture *picture, bool is_smooth);
