/* The film's fixed-point sums. */
#include "kernel/accumulate.h"
#include "support/test.h"

#include <fluence/fluence.h>

static const float SCALE = (float)(1ull << FILM_LIGHT_BITS);

static void amounts_round_to_the_nearest_unit(void **state) {
    (void)state;
    assert_int_equal(film_amount(0, SCALE), 0);
    assert_int_equal(film_amount(2.4f / SCALE, SCALE), 2);
    assert_int_equal(film_amount(2.6f / SCALE, SCALE), 3);
    assert_true(film_mean(film_amount(0.3f, SCALE), 1 / SCALE) == 0.3f);
}

static void what_is_not_light_adds_nothing(void **state) {
    (void)state;
    assert_int_equal(film_amount(NAN, SCALE), 0);
    assert_int_equal(film_amount(-1, SCALE), 0);
    assert_int_equal(film_amount(-INFINITY, SCALE), 0);
}

static void the_most_samples_of_the_brightest_light_lose_nothing(void **state) {
    (void)state;
    FilmSum sum = 0;
    for (int i = 0; i < FLUENCE_MAX_SAMPLES; i++)
        sum = film_saturating_add(sum, film_amount(BELOW_ONE, SCALE));
    assert_true(film_mean(sum, 1 / ((double)SCALE * FLUENCE_MAX_SAMPLES)) == BELOW_ONE);
}

static void a_full_sum_stays_full_and_says_so(void **state) {
    (void)state;
    FilmSum sum = FILM_FULL - 1;
    assert_true(film_mean(sum, 1) == 0x1p63f);
    for (int i = 0; i < 10; i++) {
        sum = film_saturating_add(sum, film_amount(INFINITY, SCALE));
        assert_true(film_mean(sum, 1) == -0x1p63f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(amounts_round_to_the_nearest_unit),
        cmocka_unit_test(what_is_not_light_adds_nothing),
        cmocka_unit_test(the_most_samples_of_the_brightest_light_lose_nothing),
        cmocka_unit_test(a_full_sum_stays_full_and_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
