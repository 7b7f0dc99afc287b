/* How far each pixel is from its final value, and which pixels are worth more samples.
 *
 * Noise is measured whenever the sample count has doubled, from how far the new samples moved the mean. The old and the
 * new are then each a whole stratified set, so the estimate falls as fast as the error does. Odd and even samples would
 * not do: they are antithetic pairs, whose difference hides all that stratification gains. */
#pragma once

#include "kernel/accumulate.h"

typedef struct PixelNoise {
    Vec4 mean;        /* Colour and alpha, when it was last measured... */
    uint32_t samples; /* ...at this count. */
    float spread;     /* Estimates of one sample's relative variance, each times the samples that it came from. */
    float deviation;  /* Of one sample, pooled over the neighbourhood. */
    uint32_t retired; /* It takes no more samples. */
} PixelNoise;
static_assert(sizeof(PixelNoise) == 32, "no padding");

/* The film as a device holds it, or a copy. */
typedef struct Film {
    FilmLayout layout;
    FilmSum *sums;
    PixelNoise *noise; /* With layout.measures_noise. */
} Film;

/* `samples` is the count of the pixels that have not retired. */
KERNEL uint32_t film_pixel_samples(const Film *film, uint32_t pixel, uint32_t samples) {
    return film->noise && film->noise[pixel].retired ? film->noise[pixel].samples : samples;
}

/* Errors count in proportion to the value, down to about this. */
#define NOISE_DARK 0.1f

KERNEL float squared_relative_change(float from, float to) {
    return square((to - from) / hypotf(to, NOISE_DARK));
}

/* The pixel's record once it has been measured at `samples`. */
KERNEL PixelNoise noise_measure(const Film *film, uint32_t pixel, uint32_t samples) {
    PixelNoise noise = film->noise[pixel];
    if (noise.retired || noise.samples == samples)
        return noise;
    Vec4 mean = film_pixel(&film->layout, film->sums, pixel, samples);
    mean = vec4(fabsf(mean.x), fabsf(mean.y), fabsf(mean.z), mean.w);
    float color = squared_relative_change(noise.mean.x, mean.x) + squared_relative_change(noise.mean.y, mean.y) +
                  squared_relative_change(noise.mean.z, mean.z);
    /* From M samples to N, a mean changes with N - M over N M times the variance of one. */
    noise.spread += (color / 3.0f + square(mean.w - noise.mean.w)) * (float)noise.samples * (float)samples;
    noise.mean = mean;
    noise.samples = samples;
    return noise;
}

KERNEL float noise_sample_variance(const PixelNoise *noise) {
    return noise->samples > 1 ? noise->spread / (float)(noise->samples - 1) : 0.0f;
}

/* The standard error of the pixel's mean. */
KERNEL float noise_error(const PixelNoise *noise) {
    return sqrtf(noise_sample_variance(noise) / (float)noise->samples);
}

/* ---- Adaptive sampling ---- */

enum {
    NOISE_POOL_RADIUS = 1,
    NOISE_UNITS = 1 << 20 /* In a deviation of 1. Their sum over the picture is an integer, so it has no order. */
};

/* Sets the pixel's deviation, and returns it in units. A pixel that judged by its own few samples would retire just
 * when they had missed a rare bright path, and so come out too dark. A wider pool spends more
 * samples on the quiet neighbours of noisy pixels than it saves. */
KERNEL uint64_t noise_pool(const Film *film, uint32_t pixel) {
    int width = (int)film->layout.width, height = (int)film->layout.height;
    int centre_x = (int)pixel % width, centre_y = (int)pixel / width;
    float sum = 0.0f, weights = 0.0f;
    for (int dy = -NOISE_POOL_RADIUS; dy <= NOISE_POOL_RADIUS; dy++) {
        for (int dx = -NOISE_POOL_RADIUS; dx <= NOISE_POOL_RADIUS; dx++) {
            int x = centre_x + dx, y = centre_y + dy;
            if (x < 0 || x >= width || y < 0 || y >= height)
                continue;
            float weight = 1.0f / (float)(1 << 3 * (dx * dx + dy * dy));
            sum += weight * noise_sample_variance(&film->noise[y * width + x]);
            weights += weight;
        }
    }
    film->noise[pixel].deviation = sqrtf(sum / weights);
    return (uint64_t)(film->noise[pixel].deviation * (float)NOISE_UNITS);
}

/* Zero retires nothing. */
typedef struct NoiseGoal {
    float level; /* The root mean square of the pixels' errors. */
    float mean_deviation;
} NoiseGoal;

/* Every pixel counts as this much noisier, of the picture's mean, so that all are looked at again as the goal falls. */
#define NOISE_DOUBT 0.1f

/* Retires the pixel if it has its share, and says whether it goes on. Samples in proportion to the deviation give the
 * least squared error; bringing every pixel to the same error would be no faster than sampling them all alike. */
KERNEL bool noise_decide(PixelNoise *noise, NoiseGoal goal) {
    float deviation = noise->deviation + NOISE_DOUBT * goal.mean_deviation;
    if ((float)noise->samples * square(goal.level) > deviation * goal.mean_deviation)
        noise->retired = 1;
    return !noise->retired;
}
