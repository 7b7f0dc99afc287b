/* What the render thread hands to the window. */
#pragma once

#include "settings.h"

#include <stdlib.h>

enum {
    PICTURE_BOUNCES = 16
};

/* Room for RGBA bytes, top row first. It only grows. */
typedef struct Canvas {
    uint8_t *levels;
    uint32_t buffer; /* An OpenGL buffer object, or 0. */
    size_t levels_size, buffer_size;
    bool is_in_buffer; /* And not in `levels`. */
} Canvas;

typedef struct Picture {
    uint32_t width, height; /* A preview's are less than the settings'. */
    Canvas canvas;

    Settings settings;              /* With the size and any clicked focus filled in. */
    fluence_output_options output;  /* Settled. */
    uint32_t samples, sample_limit; /* A preview has no samples. */
    bool is_denoised;
    double sample_seconds;
    fluence_camera_info camera;
    fluence_stats stats; /* Its bounces are the first few, below. */
    fluence_bounce_stats bounces[PICTURE_BOUNCES];
} Picture;

/* A preview takes as much room as the picture that will follow it. */
static inline size_t picture_room(const Picture *picture) {
    return (size_t)4 * picture->settings.frame.width * picture->settings.frame.height;
}

static inline bool canvas_grow(Canvas *canvas, size_t size) {
    if (canvas->levels_size < size) {
        free(canvas->levels);
        canvas->levels = malloc(size);
        canvas->levels_size = canvas->levels ? size : 0;
    }
    return canvas->levels != NULL;
}

/* How pictures reach OpenGL without leaving the card. These are called on the render thread. */
typedef struct GlBridge {
    void (*enter)(void *context); /* Makes a context current that shares its objects with the window's. */
    void (*grow_buffer)(Canvas *canvas, size_t size);
    void (*finish)(void);
    void *context;
} GlBridge;
