/* The film: three 64-bit fixed-point sums a pixel. Integer sums do not depend on their order, so threads, compaction
 * and sorting cannot change a byte. */
#pragma once

#include "kernel/vec.h"

typedef unsigned long long FilmSum;

/* A scene's film_scale puts its brightest light at about 2^FILM_LIGHT_BITS, which leaves room for the most samples. */
#define FILM_LIGHT_BITS 40

/* A sum at or above this has saturated, and reads as this. */
#define FILM_FULL (1ull << 63)

/* Amounts up to this can be added blindly: it would take half a million of them to wrap a full sum round. */
#define FILM_SMALL (1ull << (FILM_LIGHT_BITS + 4))

/* NaN counts as nothing. */
KERNEL FilmSum film_amount(float radiance, float film_scale) {
    return (FilmSum)(long long)float_clamp(fmaf(radiance, film_scale, 0.5f), 0.0f, 0x1p62f);
}

KERNEL FilmSum film_saturating_add(FilmSum sum, FilmSum amount) {
    return sum >= FILM_FULL ? sum : sum + amount;
}

/* `factor` is 1 / (film_scale x samples). Negative for a sum that has saturated, so that the caller can count them. */
KERNEL float film_mean(FilmSum sum, double factor) {
    return (float)(sum < FILM_FULL ? (double)sum * factor : (double)FILM_FULL * -factor);
}
