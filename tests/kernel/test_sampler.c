/* The sampler is stratified within one use, and independent between uses. */
#include "kernel/sampler.h"
#include "support/chi_square.h"

typedef struct Use {
    uint32_t seed, pixel, bounce;
    Dimension dimension;
} Use;

static Random2 draw(Use use, uint32_t sample) {
    return sampler_pair(sampler_start(hash_pair(use.seed, 1), use.pixel, sample, use.bounce), use.dimension);
}

static uint32_t top_bits(uint32_t fraction, uint32_t count) {
    return (uint32_t)((uint64_t)fraction << count >> 32);
}

enum {
    LARGEST_NET = 12
};

/* A (0, m, 2)-net: 2^m points, one in each cell of every grid of 2^k by 2^(m - k). */
static void assert_net(Use use, uint32_t first, uint32_t m) {
    for (uint32_t k = 0; k <= m; k++) {
        bool taken[1 << LARGEST_NET] = {0};
        for (uint32_t i = 0; i < 1u << m; i++) {
            Random2 point = draw(use, first + i);
            uint32_t cell = top_bits(point.x, k) << (m - k) | top_bits(point.y, m - k);
            if (taken[cell])
                fail_msg("%u samples from %u meet twice in a grid of %u columns", 1u << m, first, 1u << k);
            taken[cell] = true;
        }
    }
}

static void every_power_of_two_is_a_net(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 20; i++)
        for (uint32_t m = 0; m <= LARGEST_NET; m++) {
            Use use = {i / 3, i * i * i * 1000, i / 2, (Dimension)(i % DIMENSION_COUNT)};
            assert_net(use, 0, m);
            assert_net(use, (50 * i + 1) << m, m);
        }
}

enum {
    SIDE_BITS = 2,
    CELLS = 1 << 4 * SIDE_BITS,
    DRAWS = 1 << 15
};

static uint32_t joint_cell(Random2 a, Random2 b) {
    uint32_t coordinates[] = {a.x, a.y, b.x, b.y}, cell = 0;
    for (int i = 0; i < 4; i++)
        cell = cell << SIDE_BITS | top_bits(coordinates[i], SIDE_BITS);
    return cell;
}

/* Over the pixels of a picture, for one sample. */
static void assert_independent(Use a, Use b, uint32_t sample) {
    uint32_t counts[CELLS] = {0};
    for (uint32_t i = 0; i < DRAWS; i++, a.pixel++, b.pixel++)
        counts[joint_cell(draw(a, sample), draw(b, sample))]++;
    assert_chi_square(chi_square_even(counts, CELLS), "dimension %d against %d of bounce %u, seed %u, sample %u",
                      a.dimension, b.dimension, b.bounce, b.seed, sample);
}

static void dimensions_and_bounces_are_independent(void **state) {
    (void)state;
    for (Dimension first = 0; first < DIMENSION_COUNT; first++)
        for (uint32_t other = first + 1; other < 3 * DIMENSION_COUNT; other++)
            assert_independent((Use){.dimension = first},
                               (Use){.bounce = other / DIMENSION_COUNT, .dimension = other % DIMENSION_COUNT},
                               other % 4);
}

static void pixels_and_seeds_are_independent(void **state) {
    (void)state;
    static const uint32_t steps[] = {1, 2, 3, 1024, 1920, 1u << 29};
    for (uint32_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        assert_independent((Use){0}, (Use){.pixel = steps[i]}, i);
        assert_independent((Use){0}, (Use){.seed = steps[i]}, i);
    }
}

/* Uses that were shuffled alike would each be even and yet converge to a wrong answer together. */
static void one_pixels_samples_fill_two_uses_jointly(void **state) {
    (void)state;
    for (uint32_t pixel = 0; pixel < 40; pixel++) {
        Use a = {.pixel = pixel, .dimension = DIMENSION_LIGHT};
        Use b = {.pixel = pixel, .bounce = pixel % 2, .dimension = DIMENSION_SCATTER};
        uint32_t counts[CELLS] = {0};
        for (uint32_t sample = 0; sample < DRAWS; sample++)
            counts[joint_cell(draw(a, sample), draw(b, sample))]++;
        for (uint32_t cell = 0; cell < CELLS; cell++)
            assert_near(counts[cell], (double)DRAWS / CELLS, 5 * sqrt((double)DRAWS / CELLS));
    }
}

static void floats_stay_below_one(void **state) {
    (void)state;
    assert_true(unit_float(0) == 0);
    assert_true(unit_float(UINT32_MAX) == BELOW_ONE);
}

static void a_choice_hands_its_number_on(void **state) {
    (void)state;
    float u = 0.125f;
    assert_true(choose(0.25f, &u) && u == 0.5f);
    assert_true(!choose(0.25f, &u));
    assert_near(u, 1.0 / 3, 1e-7);
    u = 0;
    assert_true(!choose(0, &u) && u == 0);
    u = BELOW_ONE;
    assert_true(choose(1, &u) && u < 1);
    assert_true(!choose(0.3f, &u) && u < 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_power_of_two_is_a_net),
        cmocka_unit_test(dimensions_and_bounces_are_independent),
        cmocka_unit_test(pixels_and_seeds_are_independent),
        cmocka_unit_test(one_pixels_samples_fill_two_uses_jointly),
        cmocka_unit_test(floats_stay_below_one),
        cmocka_unit_test(a_choice_hands_its_number_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
