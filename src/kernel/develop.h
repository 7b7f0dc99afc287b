/* A pixel's sums to its light, and its light to 8-bit levels. A GPU must compile this without fast or fused arithmetic,
 * and then gives the very bytes of a CPU. */
#pragma once

#include "kernel/noise.h"
#include "kernel/view_transform.h"

typedef struct Development {
    uint32_t view_transform;
    float exposure;
    uint32_t channels; /* RGB, or 4 with straight alpha. */
    uint32_t flattens; /* The picture is made opaque over the backdrop. */
    Vec3 backdrop;
} Development;

/* Red in the lowest byte, and alpha in the highest. A backdrop goes in after the view transform, as it would under the
 * transparent file, and so stays exact. */
KERNEL uint32_t develop_pixel(Development development, Vec3 color, float alpha) {
    Vec3 light = vec3_scale(color, alpha > 0.0f ? development.exposure / alpha : 0.0f);
    Vec3 shown = view_transform_apply(development.view_transform, light);
    float kept = development.flattens ? float_min(alpha, 1.0f) : 1.0f;
    shown = vec3_add_scaled(vec3_scale(shown, kept), development.backdrop, 1.0f - kept);
    return view_quantize(shown.x) | view_quantize(shown.y) << 8 | view_quantize(shown.z) << 16 |
           view_quantize(development.flattens ? 1.0f : alpha) << 24;
}

KERNEL void store_levels(uint32_t pixel, uint32_t channels, uint8_t *levels, size_t index) {
    uint8_t *own = levels + index * channels;
    own[0] = (uint8_t)pixel;
    own[1] = (uint8_t)(pixel >> 8);
    own[2] = (uint8_t)(pixel >> 16);
    if (channels == 4)
        own[3] = (uint8_t)(pixel >> 24);
}

/* What is wanted of a film. Any may be NULL. */
typedef struct FilmImages {
    Vec3 *colors; /* Premultiplied. */
    float *alpha;
    Vec2 *alpha_range; /* With a ground: the alpha with no shadow, and the most that a shadow could make it. */
    uint8_t *levels;
    Development development;
} FilmImages;

KERNEL Vec2 film_alpha_range(const Film *film, uint32_t pixel, uint32_t samples) {
    FilmLayout unshadowed = film->layout;
    unshadowed.planes = PLANE_GROUND;
    float least = film_pixel(&unshadowed, film->sums, pixel, samples).w;
    FilmSum ground_rays = film->sums[(size_t)3 * film_place(&unshadowed, PLANE_BACKDROP, pixel) + 1];
    return vec2(least, ground_rays > 0 ? 1.0f : least);
}

/* Fills the images at `index`, and counts the channels that have saturated. */
KERNEL uint32_t film_resolve_pixel(const Film *film, uint32_t pixel, uint32_t samples, const FilmImages *images,
                                   size_t index) {
    samples = film_pixel_samples(film, pixel, samples);
    Vec4 mean = film_pixel(&film->layout, film->sums, pixel, samples);
    Vec3 color = vec3_abs(vec4_xyz(mean));
    if (images->colors)
        images->colors[index] = color;
    if (images->alpha)
        images->alpha[index] = mean.w;
    if (images->alpha_range)
        images->alpha_range[index] = film_alpha_range(film, pixel, samples);
    if (images->levels)
        store_levels(develop_pixel(images->development, color, mean.w), images->development.channels, images->levels,
                     index);
    return (uint32_t)(mean.x < 0.0f) + (mean.y < 0.0f) + (mean.z < 0.0f);
}
