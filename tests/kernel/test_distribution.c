/* Discrete distributions draw exactly what they state. */
#include "prepare/distribution.h"
#include "support/chi_square.h"
#include "support/random.h"

enum {
    MOST_OUTCOMES = 1000,
    ROW = 1 /* Not the first, so that offsets count. */
};

typedef struct Tables {
    uint32_t starts[2 * (MOST_OUTCOMES + 1)], guides[2 * (MOST_OUTCOMES + 1)];
} Tables;

static Distribution fill(Tables *tables, const float *weights, uint32_t count) {
    *tables = (Tables){0};
    Distribution distribution = {tables->starts, tables->guides, count};
    double total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += weights[i];
    assert_near(distribution_fill(distribution, ROW, weights), total, 1e-12 * total);

    for (uint32_t i = 0; i < count; i++) {
        double probability = distribution_probability(distribution, ROW, i), share = weights[i] / total;
        assert_int_equal(probability > 0, weights[i] > 0);
        assert_near(probability, share, share * (UNIT_ROUNDOFF + count * 0x1p-31) + 0x1p-30);
    }
    return distribution;
}

/* Sampling is monotonic, so an outcome's first and last numbers settle all between. */
static void assert_exact(Distribution distribution) {
    const uint32_t *starts = distribution.starts + distribution_size(distribution.count, ROW);
    assert_int_equal(starts[0], 0);
    assert_int_equal(starts[distribution.count], DISTRIBUTION_TOTAL);
    for (uint32_t i = 0; i < distribution.count; i++) {
        if (starts[i] == starts[i + 1])
            continue;
        Outcome first = distribution_sample(distribution, ROW, 2 * starts[i]);
        Outcome last = distribution_sample(distribution, ROW, 2 * starts[i + 1] - 1);
        assert_int_equal(first.index, i);
        assert_int_equal(last.index, i);
        assert_true(first.probability == distribution_probability(distribution, ROW, i));
        assert_true(first.remainder >= 0 && first.remainder <= last.remainder && last.remainder < 1);
    }
}

static void any_weights_are_sampled_exactly(void **state) {
    (void)state;
    Rng rng = {0};
    for (uint32_t trial = 0; trial < 300; trial++) {
        float weights[MOST_OUTCOMES];
        uint32_t count = trial < 30 ? trial / 3 + 1 : rng_bits(&rng) % MOST_OUTCOMES + 1;
        double range = trial % 3 == 0 ? 1 : trial % 3 == 1 ? 10 : 1e37, zeros = trial % 4 * 0.33;
        for (uint32_t i = 0; i < count; i++)
            weights[i] = rng_between(&rng, 0, 1) < zeros ? 0 : (float)rng_magnitude(&rng, 1 / range, range);
        weights[rng_bits(&rng) % count] = 1;
        Tables tables;
        assert_exact(fill(&tables, weights, count));
    }
}

static void zero_weights_sum_to_nothing(void **state) {
    (void)state;
    Tables tables = {0};
    assert_true(distribution_fill((Distribution){tables.starts, tables.guides, 3}, 0, (const float[3]){0}) == 0);
}

enum {
    PARTS = 8
};

static uint32_t sample_with_remainder(const void *distribution, const Uniforms *random) {
    Outcome outcome = distribution_sample(*(const Distribution *)distribution, ROW, random->bits[0]);
    return outcome.index * PARTS + (uint32_t)(outcome.remainder * PARTS);
}

static double part_probability(const void *distribution, uint32_t part) {
    return distribution_probability(*(const Distribution *)distribution, ROW, part / PARTS) / PARTS;
}

static void remainders_are_even(void **state) {
    (void)state;
    Tables tables;
    Distribution distribution = fill(&tables, (const float[]){0, 5, 0.1f, 0, 0, 20, 1, 0}, 8);
    OutcomeSampling sampling = {sample_with_remainder, part_probability, &distribution, .count = 8 * PARTS};
    assert_chi_square(chi_square_outcomes(&sampling), "outcomes and remainders");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_weights_are_sampled_exactly),
        cmocka_unit_test(zero_weights_sum_to_nothing),
        cmocka_unit_test(remainders_are_even),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
