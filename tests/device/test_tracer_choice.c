/* What `auto` takes on a GPU, with no GPU needed. */
#include "device/tracer_choice.h"
#include "support/test.h"

static void optix_needs_the_cores_and_the_driver(void **state) {
    (void)state;
    TracerChoice choice = tracer_choose(true, NULL);
    assert_int_equal(choice.tracer, FLUENCE_TRACER_OPTIX);
    assert_contains(choice.reason, "has ray-tracing cores");

    choice = tracer_choose(true, "the driver is too old");
    assert_int_equal(choice.tracer, FLUENCE_TRACER_WIDE);
    assert_contains(choice.reason, "the driver is too old");

    for (int started = 0; started < 2; started++) {
        choice = tracer_choose(false, started ? NULL : "the driver is too old");
        assert_int_equal(choice.tracer, FLUENCE_TRACER_WIDE);
        assert_contains(choice.reason, "no ray-tracing cores");
    }
}

static void only_cards_that_may_have_the_cores_are_asked(void **state) {
    (void)state;
    static const int rtx[] = {75, 86, 89, 120}, others[] = {61, 70, 80, 90, 100};
    for (size_t i = 0; i < sizeof rtx / sizeof *rtx; i++)
        assert_true(may_have_ray_tracing_cores(rtx[i] / 10, rtx[i] % 10));
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        assert_false(may_have_ray_tracing_cores(others[i] / 10, others[i] % 10));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(optix_needs_the_cores_and_the_driver),
        cmocka_unit_test(only_cards_that_may_have_the_cores_are_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
