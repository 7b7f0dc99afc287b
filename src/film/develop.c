/* Linear light to what a format holds: exposed 8-bit levels, and a backdrop in place of alpha. */
#include "base/threads.h"
#include "film/encoder.h"
#include "kernel/view_transform.h"

static const uint32_t KERNEL_VIEWS[] = {[FLUENCE_VIEW_DEFAULT] = VIEW_AGX_PUNCHY,
                                        [FLUENCE_VIEW_AGX_PUNCHY] = VIEW_AGX_PUNCHY,
                                        [FLUENCE_VIEW_AGX] = VIEW_AGX,
                                        [FLUENCE_VIEW_ACES] = VIEW_ACES,
                                        [FLUENCE_VIEW_ACES_HILL] = VIEW_ACES_HILL,
                                        [FLUENCE_VIEW_NEUTRAL] = VIEW_NEUTRAL,
                                        [FLUENCE_VIEW_SRGB] = VIEW_SRGB,
                                        [FLUENCE_VIEW_NONE] = VIEW_NONE};

typedef struct Development {
    const Picture *picture;
    uint32_t view_transform;
    float exposure;
    Vec3 backdrop;
    size_t channels;
    uint8_t *levels;
} Development;

static Vec3 pixel_at(const Picture *picture, size_t i) {
    return vec3(picture->pixels[3 * i], picture->pixels[3 * i + 1], picture->pixels[3 * i + 2]);
}

static Vec3 levels_to_vec3(const uint8_t levels[3]) {
    return vec3((float)levels[0] / 255, (float)levels[1] / 255, (float)levels[2] / 255);
}

/* A backdrop goes in after the view transform, as it would under the transparent file, and so stays exact. */
static bool develop_rows(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Development job = *(const Development *)context;
    const Picture picture = *job.picture;
    for (size_t i = begin * picture.width; i < end * picture.width; i++) {
        float alpha = picture.alpha ? picture.alpha[i] : 1;
        Vec3 light = vec3_scale(pixel_at(&picture, i), alpha > 0 ? job.exposure / alpha : 0);
        Vec3 shown = view_transform_apply(job.view_transform, light);
        uint8_t *levels = job.levels + i * job.channels;
        if (job.channels == 4)
            levels[3] = view_quantize(alpha);
        else if (alpha < 1)
            shown = vec3_add_scaled(vec3_scale(shown, alpha), job.backdrop, 1 - alpha);
        levels[0] = view_quantize(shown.x);
        levels[1] = view_quantize(shown.y);
        levels[2] = view_quantize(shown.z);
    }
    return true;
}

bool develop_levels(Encoding *encoding, fluence_view_transform view_transform, float exposure) {
    const Picture *picture = encoding->picture;
    uint8_t *levels = arena_allocate(&encoding->arena, (size_t)picture->width * picture->height, encoding->channels,
                                     encoding->report);
    Vec3 backdrop = picture->backdrop ? levels_to_vec3(picture->backdrop) : vec3_all(1);
    Development job = {picture, KERNEL_VIEWS[view_transform], exposure, backdrop, encoding->channels, levels};
    encoding->levels = levels;
    return levels &&
           parallel_for(encoding->threads, picture->height, encoding_rows_per_task(encoding), develop_rows, &job);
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
