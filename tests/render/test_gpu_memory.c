/* A GPU stays within max_memory, or says what it lacks. */
#include "render/session.h"

#include <stdlib.h>

static Session open_within(uint64_t max_memory, const Scene *scene) {
    fluence_renderer_options options = device_under_test();
    options.max_memory = max_memory;
    return session_open(options, scene);
}

static uint64_t number_after(const char *text, const char *words) {
    assert_contains(text, words);
    const char *found = text ? strstr(text, words) : NULL;
    return found ? strtoull(found + strlen(words), NULL, 10) : 0;
}

static void assert_shortage(const fluence_report *report, uint64_t least_needed, uint64_t limit) {
    const char *error = fluence_report_error(report);
    uint64_t needed = number_after(error, " needs "), available = number_after(error, " bytes of GPU memory, and ");
    assert_contains(error, "bytes are free");
    assert_true(needed >= least_needed && needed > available && available <= limit);
}

static void a_smaller_pool_gives_the_same_bytes(void **state) {
    (void)state;
    Scene *scene = busy_scene();
    fluence_frame_options options = {.width = 256, .height = 200, .samples = 20};
    Session roomy = open_within(0, scene);
    float *expected = session_render(roomy, options);
    uint64_t limit = fluence_renderer_stats(roomy.renderer).peak_device_bytes / 8;
    session_close(roomy);

    Session tight = open_within(limit, scene);
    for (int switches = 0; switches < 4; switches++) {
        options.sort_by_material = switches & 1;
        options.no_compaction = switches & 2;
        assert_renders(tight, options, expected);
        assert_in_range(fluence_renderer_stats(tight.renderer).peak_device_bytes, 1, limit);
    }
    session_close(tight);
    test_free(expected);
    fluence_scene_destroy(scene);
}

static void a_frame_too_large_is_refused_and_a_smaller_one_is_not(void **state) {
    (void)state;
    const uint64_t limit = 32 << 20;
    Scene *scene = busy_scene();
    Session session = open_within(limit, scene);
    fluence_report *report = fluence_report_create(false);
    assert_false(fluence_render(session.renderer, &(fluence_frame_options){2048, 2048, .samples = 1}, report));
    assert_shortage(report, 3 * sizeof(uint64_t) * 2048 * 2048, limit);
    fluence_report_destroy(report);
    test_free(session_render(session, (fluence_frame_options){.samples = 1}));
    session_close(session);
    fluence_scene_destroy(scene);
}

static void a_scene_too_large_is_refused(void **state) {
    (void)state;
    Scene *scene = busy_scene();
    fluence_renderer_options options = device_under_test();
    options.max_memory = 2000;
    fluence_report *report = fluence_report_create(false);
    Session session = {report, fluence_renderer_create(&options, report)};
    assert_false(fluence_renderer_set_scene(session.renderer, scene, report));
    assert_shortage(report, 1, options.max_memory);
    session_close(session);
    fluence_scene_destroy(scene);
}

int main(int argc, char **argv) {
    choose_device_under_test(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_smaller_pool_gives_the_same_bytes),
        cmocka_unit_test(a_frame_too_large_is_refused_and_a_smaller_one_is_not),
        cmocka_unit_test(a_scene_too_large_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
