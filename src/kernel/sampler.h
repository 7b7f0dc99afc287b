/* Random numbers as pure functions of seed, pixel, sample and dimension: the first two Sobol dimensions, Owen-scrambled
 * and shuffled anew for each use (Burley 2020, "Practical Hash-based Owen Scrambling"). */
#pragma once

#include "kernel/vec.h"

/* Each has its own pair of numbers at every bounce. */
typedef enum Dimension {
    DIMENSION_PIXEL,
    DIMENSION_LENS,
    DIMENSION_WAVELENGTH,
    DIMENSION_LIGHT,
    DIMENSION_SCATTER,
    DIMENSION_ROULETTE,
    DIMENSION_SHADOW_ROULETTE,
    DIMENSION_COUNT
} Dimension;

typedef struct Sampler {
    uint32_t stream; /* Names the seed, pixel and bounce. */
    uint32_t reversed_sample;
} Sampler;

/* Fractions of 2^32, for choices among more outcomes than a float can tell apart. */
typedef struct Random2 {
    uint32_t x, y;
} Random2;

/* A bijection with low bias (constants from Wellons's hash prospector). */
KERNEL uint32_t hash_bits(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x21f0aaadu;
    bits = (bits ^ bits >> 15) * 0x735a2d97u;
    return bits ^ bits >> 15;
}

KERNEL uint32_t hash_pair(uint32_t first, uint32_t second) {
    return hash_bits(hash_bits(first) + second);
}

/* In [0, 1). */
KERNEL float unit_float(uint32_t fraction) {
    return (float)(fraction >> 8) * 0x1p-24f;
}

KERNEL Vec2 unit_square(Random2 random) {
    return vec2(unit_float(random.x), unit_float(random.y));
}

/* Flips each bit by a hash of those below it: Owen scrambling, on reversed digits (constants from Vegdahl 2021). */
KERNEL uint32_t owen_scramble_reversed(uint32_t bits, uint32_t seed) {
    bits ^= bits * 0x3d20adeau;
    bits = (bits + seed) * (seed >> 16 | 1u);
    bits ^= bits * 0x05526c56u;
    return bits ^ bits * 0x53a22864u;
}

/* Sobol's second dimension, with its digits reversed. Its matrix is Pascal's triangle modulo 2, which factors into
 * five butterflies. */
KERNEL uint32_t sobol_second_reversed(uint32_t index) {
    index ^= index >> 1 & 0x55555555u;
    index ^= index >> 2 & 0x33333333u;
    index ^= index >> 4 & 0x0f0f0f0fu;
    index ^= index >> 8 & 0x00ff00ffu;
    return index ^ index >> 16;
}

/* `frame_key` is a hash of the user's seed. */
KERNEL Sampler sampler_start(uint32_t frame_key, uint32_t pixel, uint32_t sample, uint32_t bounce) {
    Sampler sampler = {hash_bits(pixel ^ frame_key) + frame_key + bounce * DIMENSION_COUNT * 0x9e3779b9u,
                       reverse_bits(sample)};
    return sampler;
}

KERNEL Random2 sampler_pair(Sampler sampler, Dimension dimension) {
    uint32_t seed = hash_bits(sampler.stream + (uint32_t)dimension * 0x9e3779b9u);
    uint32_t index = reverse_bits(owen_scramble_reversed(sampler.reversed_sample, seed));
    uint32_t x_seed = hash_bits(seed ^ 0x68bc21ebu), y_seed = hash_bits(seed ^ 0x02e5be93u);
    Random2 random = {reverse_bits(owen_scramble_reversed(index, x_seed)),
                      reverse_bits(owen_scramble_reversed(sobol_second_reversed(index), y_seed))};
    return random;
}

KERNEL float sampler_float(Sampler sampler, Dimension dimension) {
    return unit_float(sampler_pair(sampler, dimension).x);
}

/* True with probability `chance`. `*u` is stretched back over [0, 1), so it serves again and stays stratified. */
KERNEL bool choose(float chance, float *u) {
    bool chosen = *u < chance;
    *u = float_min(chosen ? *u / chance : (*u - chance) / (1.0f - chance), BELOW_ONE);
    return chosen;
}
