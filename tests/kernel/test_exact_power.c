#include "kernel/exact_power.h"

#include "support/random.h"
#include "support/test.h"

static void they_agree_with_double_precision(void **state) {
    (void)state;
    Rng rng = {0};
    for (int i = 0; i < 100000; i++) {
        float x = (float)rng_magnitude(&rng, 1e-10, 1e9), y = (float)rng_between(&rng, -100, 100);
        assert_near(exact_log2(x), log2((double)x), 2e-7 * (1 + fabs(log2((double)x))));
        assert_near(exact_exp2(y) / exp2((double)y), 1, 4e-7);
    }
}

static void black_and_white_stay(void **state) {
    (void)state;
    assert_true(exact_power(1, 2.2f) == 1);
    assert_true(exact_power(0, 1.35f) < 1e-30f);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(they_agree_with_double_precision),
                                       cmocka_unit_test(black_and_white_stay)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
