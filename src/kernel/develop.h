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

/* A backdrop goes in after the view transform, as it would under the transparent file, and so stays exact. */
KERNEL void develop_pixel(const Development *development, Vec3 color, float alpha, uint8_t *levels) {
    Vec3 light = vec3_scale(color, alpha > 0.0f ? development->exposure / alpha : 0.0f);
    Vec3 shown = view_transform_apply(development->view_transform, light);
    if (development->flattens && alpha < 1.0f)
        shown = vec3_add_scaled(vec3_scale(shown, alpha), development->backdrop, 1.0f - alpha);
    levels[0] = view_quantize(shown.x);
    levels[1] = view_quantize(shown.y);
    levels[2] = view_quantize(shown.z);
    if (development->channels == 4)
        levels[3] = view_quantize(development->flattens ? 1.0f : alpha);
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
        develop_pixel(&images->development, color, mean.w, images->levels + index * images->development.channels);
    return (uint32_t)(mean.x < 0.0f) + (mean.y < 0.0f) + (mean.z < 0.0f);
}
