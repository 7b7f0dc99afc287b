/* The device under test, and pictures from it. Register a program that uses this with fluence_device_test. */
#pragma once

#include "support/scenes.h"

/* Reads "DEVICE TRACER [validate]" from the command line. Exits, saying why, if that cannot be had. */
void choose_device_under_test(int argc, char **argv);
/* Names that device and tracer, with two threads. */
fluence_renderer_options device_under_test(void);

typedef struct Rendering {
    uint32_t width, height;
    const float *pixels; /* Linear RGB, top row first. */
    Vec3 mean;
} Rendering;

/* Finishes the scene and renders it through the public API. The pixels last until the next call. */
Rendering render_scene(Scene *scene, fluence_frame_options options);
/* The mean of all pixels and channels. */
double render_mean(Scene *scene, fluence_frame_options options);

static inline Vec3 rendering_pixel(const Rendering *rendering, uint32_t x, uint32_t y) {
    const float *pixel = rendering->pixels + 3 * ((size_t)y * rendering->width + x);
    return vec3(pixel[0], pixel[1], pixel[2]);
}
