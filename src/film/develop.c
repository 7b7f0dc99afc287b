/* Linear light to what a format holds: exposed 8-bit levels, and a backdrop in place of alpha. */
#include "base/threads.h"
#include "film/encoder.h"

enum {
    PIXELS_A_TASK = 1 << 14
};

typedef struct Developing {
    const Picture *picture;
    Development development;
    uint8_t *levels;
} Developing;

static Vec3 pixel_at(const Picture *picture, size_t i) {
    return vec3(picture->pixels[3 * i], picture->pixels[3 * i + 1], picture->pixels[3 * i + 2]);
}

static bool develop_pixels(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Developing job = *(const Developing *)context;
    const Picture picture = *job.picture;
    for (size_t i = begin; i < end; i++)
        develop_pixel(&job.development, pixel_at(&picture, i), picture.alpha ? picture.alpha[i] : 1,
                      job.levels + i * job.development.channels);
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
