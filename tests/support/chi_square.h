/* Pearson's test that a sampling routine draws from the density that it states. Deterministic. */
#pragma once

#include "kernel/vec.h"
#include "support/test.h"

/* A right routine fails by chance once in a million cases. */
#define CHI_SQUARE_SIGNIFICANCE 1e-6

/* Four independent numbers for one sample, as fractions of 2^32 and as the same in [0, 1). */
typedef struct Uniforms {
    uint32_t bits[4];
    float u[4];
} Uniforms;

/* Failed samples, and those outside the cone, must take up exactly what the density leaves of 1. */
typedef struct DirectionSampling {
    bool (*sample)(const void *context, const Uniforms *random, Vec3 *direction); /* False for a failed sample. */
    float (*pdf)(const void *context, Vec3 direction);                            /* Over solid angle. */
    const void *context;
    Vec3 axis;         /* Of the grid of cells, which is finest about it. Any length. Default: +z. */
    double half_angle; /* Of the cone that the grid covers, for a narrow lobe or a small light. Default: pi. */
    uint32_t samples;  /* Default: 100,000. */
} DirectionSampling;

typedef struct OutcomeSampling {
    uint32_t (*sample)(const void *context, const Uniforms *random); /* `count` or more for a failed sample. */
    double (*probability)(const void *context, uint32_t outcome);
    const void *context;
    uint32_t count;
    uint32_t samples; /* Default: 100,000. */
} OutcomeSampling;

typedef struct ChiSquare {
    double p_value; /* NaN after a density that is not finite or a direction that is not a unit vector. */
    double statistic;
    uint32_t degrees;
    double stated_share, drawn_share; /* Of the samples, in all cells together. */
} ChiSquare;

ChiSquare chi_square_directions(const DirectionSampling *sampling);
ChiSquare chi_square_outcomes(const OutcomeSampling *sampling);
/* For counts made elsewhere, which are to be equal but for chance. */
ChiSquare chi_square_even(const uint32_t *counts, uint32_t cell_count);

/* The chance of a statistic at least this large. */
double chi_square_tail(double statistic, uint32_t degrees);

/* What follows `test` names the case, as for printf. Fewer than two cells would prove nothing, so that fails too. */
#define assert_chi_square(test, ...)                                                                                   \
    do {                                                                                                               \
        ChiSquare outcome = (test);                                                                                    \
        if (!(outcome.p_value >= CHI_SQUARE_SIGNIFICANCE && outcome.degrees > 0)) {                                    \
            print_error(__VA_ARGS__);                                                                                  \
            print_error("\n");                                                                                         \
            fail_msg("p is %.3g (chi-square %.1f, %u degrees); the cells state %.5f and drew %.5f", outcome.p_value,   \
                     outcome.statistic, outcome.degrees, outcome.stated_share, outcome.drawn_share);                   \
        }                                                                                                              \
    } while (0)
