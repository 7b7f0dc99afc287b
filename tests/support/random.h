/* Repeatable random numbers that owe nothing to the sampler under test (SplitMix64; Steele et al. 2014). */
#pragma once

#include "kernel/vec.h"
#include "scene/transform.h"

typedef struct Rng {
    uint64_t state;
} Rng;

static inline uint32_t rng_bits(Rng *rng) {
    uint64_t bits = rng->state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return (uint32_t)((bits ^ bits >> 31) >> 32);
}

static inline double rng_between(Rng *rng, double low, double high) {
    return low + (high - low) * 0x1p-32 * rng_bits(rng);
}

/* Every decade between the two is as likely. */
static inline double rng_magnitude(Rng *rng, double low, double high) {
    return exp(rng_between(rng, log(low), log(high)));
}

/* In [0, 1) x [0, 1). */
static inline Vec2 rng_square(Rng *rng) {
    float x = (float)(rng_bits(rng) >> 8) * 0x1p-24f;
    return vec2(x, (float)(rng_bits(rng) >> 8) * 0x1p-24f);
}

/* In the cube from -`reach` to `reach`. */
static inline Point rng_point(Rng *rng, double reach) {
    double x = rng_between(rng, -reach, reach), y = rng_between(rng, -reach, reach);
    return (Point){x, y, rng_between(rng, -reach, reach)};
}

static inline Point rng_direction(Rng *rng) {
    double z = rng_between(rng, -1, 1), angle = rng_between(rng, 0, 2 * M_PI), radius = sqrt(1 - z * z);
    return (Point){radius * cos(angle), radius * sin(angle), z};
}
