/* Linear light to what a format holds: exposed 8-bit levels, and a backdrop in place of alpha. */
#include "base/threads.h"
#include "device/cpu/target.h"
#include "film/encoder.h"

enum {
    PIXELS_A_TASK = 1 << 14,
    RUN = 256
};

typedef struct Developing {
    const Picture *picture;
    Development development;
    uint8_t *levels;
} Developing;

static Vec3 pixel_at(const Picture *picture, size_t i) {
    return vec3(picture->pixels[3 * i], picture->pixels[3 * i + 1], picture->pixels[3 * i + 2]);
}

/* With a constant transform, the compiler does several pixels at once. */
KERNEL void develop_run_as(uint32_t transform, Development development, const Vec4 *pixels, uint32_t *restrict levels) {
    development.view_transform = transform;
    for (size_t i = 0; i < RUN; i++)
        levels[i] = develop_pixel(development, vec3(pixels[i].x, pixels[i].y, pixels[i].z), pixels[i].w);
}

FOR_EACH_PROCESSOR static void develop_run(Development development, const Vec4 *pixels, uint32_t *restrict levels) {
    if (development.view_transform == VIEW_AGX_PUNCHY)
        develop_run_as(VIEW_AGX_PUNCHY, development, pixels, levels);
    else if (development.view_transform == VIEW_AGX)
        develop_run_as(VIEW_AGX, development, pixels, levels);
    else
        develop_run_as(development.view_transform, development, pixels, levels);
}

static bool develop_pixels(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Developing job = *(const Developing *)context;
    const Picture picture = *job.picture;
    Vec4 pixels[RUN] = {0};
    uint32_t levels[RUN];
    for (size_t first = begin; first < end; first += RUN) {
        size_t count = end - first < RUN ? end - first : RUN;
        for (size_t i = 0; i < count; i++) {
            Vec3 color = pixel_at(&picture, first + i);
            pixels[i] = vec4(color.x, color.y, color.z, picture.alpha ? picture.alpha[first + i] : 1);
        }
        develop_run(job.development, pixels, levels);
        for (size_t i = 0; i < count; i++)
            store_levels(levels[i], job.development.channels, job.levels, first + i);
    }
    return true;
}

void film_develop(const Picture *picture, const Development *development, uint32_t threads, uint8_t *levels) {
    Developing job = {.picture = picture, .development = *development};
    job.levels = levels;
    parallel_for(threads, (size_t)picture->width * picture->height, PIXELS_A_TASK, develop_pixels, &job);
}

bool develop_backdrop(Picture *picture, Arena *arena, Report *report) {
    size_t count = (size_t)picture->width * picture->height;
    Vec3 *pixels = ARENA_NEW(arena, Vec3, count, report), shown = levels_to_vec3(picture->backdrop);
    if (!pixels)
        return false;
    Vec3 backdrop = vec3(srgb_to_linear(shown.x), srgb_to_linear(shown.y), srgb_to_linear(shown.z));
    for (size_t i = 0; i < count; i++)
        pixels[i] = vec3_add_scaled(pixel_at(picture, i), backdrop, 1 - picture->alpha[i]);
    picture->pixels = (const float *)pixels;
    picture->alpha = NULL;
    return true;
}
