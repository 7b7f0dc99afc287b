/* With the wide tracer on a GPU, pixels that see only sky take no rays, and look as they would with them. */
#include "render/session.h"

static void the_picture_is_that_of_the_brute_tracer(void **state) {
    (void)state;
    Scene *scene = busy_scene();
    fluence_renderer_options oracle = device_under_test();
    oracle.tracer = FLUENCE_TRACER_BRUTE;
    Session tested = session_open(device_under_test(), scene), brute = session_open(oracle, scene);
    for (int transparent = 0; transparent < 2; transparent++) {
        fluence_frame_options options = {101,
                                         75,
                                         .samples = 300,
                                         .depth = 1,
                                         .transparent = transparent,
                                         .camera = {.has_eye = true, .eye = {3, 4, 25}}};
        float *expected = session_render(brute, options), *pixels = session_render(tested, options);
        for (size_t i = 0; i < (size_t)3 * 101 * 75; i++) {
            assert_near(pixels[i], expected[i], 0.01);
            if (transparent)
                assert_near(fluence_renderer_alpha(tested.renderer)[i / 3],
                            fluence_renderer_alpha(brute.renderer)[i / 3], 0.01);
        }
        assert_true(fluence_renderer_stats(tested.renderer).rays < fluence_renderer_stats(brute.renderer).rays / 2);
        test_free(pixels);
        test_free(expected);
    }
    session_close(brute);
    session_close(tested);
    fluence_scene_destroy(scene);
}

int main(int argc, char **argv) {
    choose_device_under_test(argc, argv);
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_picture_is_that_of_the_brute_tracer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
