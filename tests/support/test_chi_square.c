/* The harness itself: it accepts what is right and rejects what is a little wrong. */
#include "support/chi_square.h"

/* A lobe cos^n about +z that fails a share of its samples, and what its pdf says of itself. */
typedef struct Lobe {
    double exponent, success;
    double stated_exponent, stated_success;
} Lobe;

static bool lobe_sample(const void *context, const Uniforms *random, Vec3 *direction) {
    const Lobe *lobe = context;
    double z = pow(1 - random->u[0], 1 / (lobe->exponent + 1)), radius = sqrt(1 - z * z);
    double angle = 2 * M_PI * random->u[1];
    *direction = vec3((float)(radius * cos(angle)), (float)(radius * sin(angle)), (float)z);
    return random->u[2] < lobe->success;
}

static float lobe_pdf(const void *context, Vec3 direction) {
    const Lobe *lobe = context;
    double n = lobe->stated_exponent;
    return direction.z > 0 ? (float)(lobe->stated_success * (n + 1) / (2 * M_PI) * pow(direction.z, n)) : 0;
}

static ChiSquare test_lobe(Lobe lobe, Vec3 axis, double half_angle) {
    return chi_square_directions(&(DirectionSampling){lobe_sample, lobe_pdf, &lobe, axis, .half_angle = half_angle});
}

static const Vec3 UP = {0, 0, 1}, ASKEW = {0.3f, -0.5f, 0.6f};

static void tails_match_the_tables(void **state) {
    (void)state;
    assert_near(chi_square_tail(3.841459, 1), 0.05, 1e-7);
    assert_near(chi_square_tail(9.210340, 2), 0.01, 1e-7);
    assert_near(chi_square_tail(20.515006, 5), 0.001, 1e-8);
    assert_near(chi_square_tail(124.342113, 100), 0.05, 1e-7);
}

static void right_densities_pass(void **state) {
    (void)state;
    assert_chi_square(test_lobe((Lobe){1, 1, 1, 1}, UP, 0), "a cosine");
    assert_chi_square(test_lobe((Lobe){0, 1, 0, 1}, ASKEW, 0), "a step across the cells");
    assert_chi_square(test_lobe((Lobe){5, 0.7, 5, 0.7}, ASKEW, 0), "failed samples");
    assert_chi_square(test_lobe((Lobe){2e3, 1, 2e3, 1}, ASKEW, 0), "a lobe smaller than a cell");
    assert_chi_square(test_lobe((Lobe){1e4, 1, 1e4, 1}, UP, 0.02), "a cone that holds most of a lobe");
}

static void wrong_densities_fail(void **state) {
    (void)state;
    assert_true(test_lobe((Lobe){1, 1, 1.15, 1}, UP, 0).p_value < CHI_SQUARE_SIGNIFICANCE);
    assert_true(test_lobe((Lobe){1, 1, 1, 1.005}, UP, 0).p_value < CHI_SQUARE_SIGNIFICANCE);
    assert_true(test_lobe((Lobe){1, 1, 1, 0.995}, UP, 0).p_value < CHI_SQUARE_SIGNIFICANCE);
    assert_true(test_lobe((Lobe){1, 0.995, 1, 1}, UP, 0).p_value < CHI_SQUARE_SIGNIFICANCE);
    assert_true(test_lobe((Lobe){1e4, 1, 1.1e4, 1}, UP, 0.04).p_value < CHI_SQUARE_SIGNIFICANCE);
    assert_true(isnan(test_lobe((Lobe){1, 1, 1, NAN}, UP, 0).p_value));
    assert_true(isnan(test_lobe((Lobe){NAN, 1, 1, 1}, UP, 0).p_value));
}

static uint32_t die_sample(const void *context, const Uniforms *random) {
    (void)context;
    return (uint32_t)(6 * random->u[0]);
}

static double die_probability(const void *context, uint32_t outcome) {
    const double *load = context;
    return 1.0 / 6 + (outcome % 2 ? *load : -*load);
}

static void a_loaded_die_is_found_out(void **state) {
    (void)state;
    double load = 0;
    OutcomeSampling die = {die_sample, die_probability, &load, .count = 6};
    assert_chi_square(chi_square_outcomes(&die), "a fair die");
    die.count = 4;
    assert_chi_square(chi_square_outcomes(&die), "a die with two failing faces");
    load = 0.005;
    assert_true(chi_square_outcomes(&die).p_value < CHI_SQUARE_SIGNIFICANCE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tails_match_the_tables),
        cmocka_unit_test(right_densities_pass),
        cmocka_unit_test(wrong_densities_fail),
        cmocka_unit_test(a_loaded_die_is_found_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
