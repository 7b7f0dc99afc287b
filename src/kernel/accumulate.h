/* The film: planes of three 64-bit fixed-point sums a pixel. Integer sums do not depend on their order, so threads,
 * compaction and sorting cannot change a byte. */
#pragma once

#include "kernel/vec.h"

typedef unsigned long long FilmSum;

/* A scene's film_scale puts its brightest light at about 2^FILM_LIGHT_BITS, which leaves room for the most samples. */
#define FILM_LIGHT_BITS 40

/* A sum at or above this has saturated, and reads as this. */
#define FILM_FULL (1ull << 63)

/* Amounts up to this can be added blindly: it would take half a million of them to wrap a full sum round. */
#define FILM_SMALL (1ull << (FILM_LIGHT_BITS + 4))

/* The last resort against a NaN or an infinity. Devices count such light, and leave it out. */
KERNEL bool film_refuses(Vec3 radiance) {
    return vec3_dot(radiance, vec3_all(0.0f)) != 0.0f;
}

/* NaN counts as nothing. */
KERNEL FilmSum film_amount(float radiance, float film_scale) {
    return (FilmSum)(long long)float_clamp(fmaf(radiance, film_scale, 0.5f), 0.0f, 0x1p62f);
}

KERNEL FilmSum film_saturating_add(FilmSum sum, FilmSum amount) {
    return sum >= FILM_FULL ? sum : sum + amount;
}

/* `factor` is 1 / (film_scale x samples). Negative for a sum that has saturated, so that the caller can count them. */
KERNEL float film_mean(FilmSum sum, double factor) {
    float mean = (float)(sum < FILM_FULL ? (double)sum * factor : (double)FILM_FULL * -factor);
    return float_clamp(mean, -LARGEST_VALUE, LARGEST_VALUE);
}

/* A film has the first few of these. */
typedef enum FilmPlane {
    PLANE_LIGHT,
    /* When transparent: counts of the camera rays that left the scene and of those that met the ground, and the
     * luminance that the ground would have without the model. */
    PLANE_BACKDROP,
    PLANE_GROUND, /* The light that the ground does have. */
    PLANE_COUNT
} FilmPlane;

/* A camera ray that a lens blocks says nothing of alpha. It counts as this many misses, which is more than there are.
 */
#define FILM_BLOCKED (1u << 24)

typedef struct FilmLayout {
    uint32_t width, height;
    uint32_t planes;
    uint32_t measures_noise;
    float scale; /* The scene's film_scale. */
} FilmLayout;

KERNEL uint32_t film_pixel_count(const FilmLayout *layout) {
    return layout->width * layout->height;
}

KERNEL size_t film_sum_count(const FilmLayout *layout) {
    return (size_t)3 * layout->planes * film_pixel_count(layout);
}

/* Which three sums are a pixel's in a plane. */
KERNEL uint32_t film_place(const FilmLayout *layout, FilmPlane plane, uint32_t pixel) {
    return (uint32_t)plane * film_pixel_count(layout) + pixel;
}

KERNEL double film_factor(const FilmLayout *layout, uint32_t samples) {
    return 1 / ((double)layout->scale * samples);
}

KERNEL Vec3 film_means(const FilmSum *sums, double factor) {
    return vec3(film_mean(sums[0], factor), film_mean(sums[1], factor), film_mean(sums[2], factor));
}

/* Premultiplied colour, signed as by film_mean, and alpha. The ground is black, and as opaque as its shadow is deep. */
KERNEL Vec4 film_pixel(const FilmLayout *layout, const FilmSum *sums, uint32_t pixel, uint32_t samples) {
    double factor = film_factor(layout, samples);
    Vec3 color = film_means(sums + (size_t)3 * pixel, factor);
    if (layout->planes <= PLANE_BACKDROP)
        return vec4(color.x, color.y, color.z, 1.0f);

    const FilmSum *backdrop = sums + (size_t)3 * film_place(layout, PLANE_BACKDROP, pixel);
    float shadow = 0.0f;
    if (layout->planes > PLANE_GROUND && backdrop[2] > 0) {
        Vec3 lit = film_means(sums + (size_t)3 * film_place(layout, PLANE_GROUND, pixel), factor);
        shadow = saturate(1.0f - luminance(vec3_abs(lit)) / fabsf(film_mean(backdrop[2], factor)));
    }
    uint32_t rays = samples - (uint32_t)(backdrop[0] / FILM_BLOCKED);
    float covered = (float)(rays - backdrop[0] % FILM_BLOCKED - backdrop[1]) + shadow * (float)backdrop[1];
    return vec4(color.x, color.y, color.z, covered / (float)uint_max(rays, 1));
}
