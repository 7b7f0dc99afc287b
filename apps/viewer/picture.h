/* What the render thread hands to the window. */
#pragma once

#include "settings.h"

enum {
    PICTURE_BOUNCES = 16
};

typedef struct Picture {
    uint32_t width, height; /* A preview's are less than the settings'. */
    uint8_t *levels;        /* RGBA, top row first. */
    uint32_t buffer;        /* An OpenGL buffer object, or 0. */
    size_t levels_size, buffer_size;
    bool is_in_buffer; /* And not in `levels`. */

    Settings settings;              /* With the size and any clicked focus filled in. */
    fluence_output_options output;  /* Settled. */
    uint32_t samples, sample_limit; /* A preview has no samples. */
    bool is_denoised;
    double sample_seconds;
    fluence_camera_info camera;
    fluence_stats stats; /* Its bounces are the first few, below. */
    fluence_bounce_stats bounces[PICTURE_BOUNCES];
} Picture;

/* How pictures reach OpenGL without leaving the card. These are called on the render thread. */
typedef struct GlBridge {
    void (*enter)(void *context); /* Makes a context current that shares its objects with the window's. */
    void (*grow_buffer)(Picture *picture, size_t size);
    void (*finish)(void);
    void *context;
} GlBridge;
