/* Frames that are refined and shown, and cancelling. */
#include "render/session.h"

#include <stdatomic.h>

static Scene *scene;

static size_t level_count(Session session) {
    return session_bytes(session) / (3 * sizeof(float)) * 4;
}

static uint8_t *show(Session session, fluence_output_options output) {
    uint8_t *levels = test_malloc(level_count(session));
    assert_succeeds(fluence_show_frame(session.renderer, &output, levels, session.report), session.report);
    return levels;
}

static void add(Session session, uint32_t count) {
    assert_succeeds(fluence_add_samples(session.renderer, count, session.report), session.report);
}

static void finish(Session session, uint32_t layers) {
    assert_succeeds(fluence_finish_frame(session.renderer, layers, false, session.report), session.report);
}

static void refining_gives_the_bytes_of_one_render(void **state) {
    (void)state;
    Session session = session_open(device_under_test(), scene);
    fluence_frame_options options = {.samples = 11, .layers = FLUENCE_LAYER_DEPTH | FLUENCE_LAYER_ERROR};
    float *expected = session_render(session, options);
    size_t bytes = session_bytes(session);
    uint8_t *depth =
        memcpy(test_malloc(bytes / 3), fluence_renderer_layer(session.renderer, FLUENCE_LAYER_DEPTH), bytes / 3);
    uint8_t *error =
        memcpy(test_malloc(bytes / 3), fluence_renderer_layer(session.renderer, FLUENCE_LAYER_ERROR), bytes / 3);

    assert_succeeds(fluence_begin_frame(session.renderer, &options, session.report), session.report);
    add(session, 3);
    finish(session, FLUENCE_LAYER_NODE);
    assert_null(fluence_renderer_layer(session.renderer, FLUENCE_LAYER_DEPTH));
    add(session, 8);
    finish(session, options.layers);
    assert_int_equal(fluence_renderer_stats(session.renderer).samples, 11);
    assert_memory_equal(fluence_renderer_pixels(session.renderer), expected, bytes);
    assert_memory_equal(fluence_renderer_layer(session.renderer, FLUENCE_LAYER_DEPTH), depth, bytes / 3);
    assert_memory_equal(fluence_renderer_layer(session.renderer, FLUENCE_LAYER_ERROR), error, bytes / 3);
    test_free(error);
    test_free(depth);
    test_free(expected);
    session_close(session);
}

/* The finished frame is developed on the host, as a file is. */
static void the_device_develops_the_levels_that_the_host_does(void **state) {
    (void)state;
    Session session = session_open(device_under_test(), scene);
    fluence_frame_options options = {.width = 200, .height = 150};
    for (fluence_view_transform view = FLUENCE_VIEW_AGX_PUNCHY; view <= FLUENCE_VIEW_NONE; view++) {
        fluence_output_options output = {view, 1.7f, view % 3 == 0, {200, 30, 90}};
        options.transparent = view != FLUENCE_VIEW_AGX;
        assert_succeeds(fluence_begin_frame(session.renderer, &options, session.report), session.report);
        add(session, 3);
        uint8_t *on_device = show(session, output);
        finish(session, 0);
        uint8_t *on_host = show(session, output);
        assert_memory_equal(on_device, on_host, level_count(session));
        test_free(on_host);
        test_free(on_device);
    }
    session_close(session);
}

static void metering_keeps_the_film(void **state) {
    (void)state;
    scene->meter_exposure = true;
    Session session = session_open(device_under_test(), scene);
    float *expected = session_render(session, (fluence_frame_options){.samples = 5});
    fluence_output_options of_render = {0}, of_refining = {0};
    assert_succeeds(fluence_settle_output(session.renderer, &of_render, session.report), session.report);

    assert_succeeds(fluence_begin_frame(session.renderer, NULL, session.report), session.report);
    add(session, 2);
    assert_succeeds(fluence_settle_output(session.renderer, &of_refining, session.report), session.report);
    add(session, 3);
    finish(session, 0);
    assert_true(of_refining.exposure == of_render.exposure && of_render.exposure != 1);
    assert_memory_equal(fluence_renderer_pixels(session.renderer), expected, session_bytes(session));
    scene->meter_exposure = false;
    test_free(expected);
    session_close(session);
}

static void a_smaller_frame_reuses_memory_and_starts_clear(void **state) {
    (void)state;
    Session fresh = session_open(device_under_test(), scene), used = session_open(device_under_test(), scene);
    fluence_frame_options small = {.width = 21, .height = 17, .samples = 4};
    float *expected = session_render(fresh, small);
    test_free(session_render(used, (fluence_frame_options){.width = 90, .height = 70, .samples = 4}));
    uint64_t peak = fluence_renderer_stats(used.renderer).peak_device_bytes;
    assert_renders(used, small, expected);
    assert_int_equal(fluence_renderer_stats(used.renderer).peak_device_bytes, peak);
    test_free(expected);
    session_close(used);
    session_close(fresh);
}

static bool cancel_on_third_call(void *calls) {
    return atomic_fetch_add((atomic_int *)calls, 1) >= 2;
}

static void a_cancelled_frame_fails_and_the_next_is_sound(void **state) {
    (void)state;
    Session session = session_open(device_under_test(), scene);
    float *expected = session_render(session, (fluence_frame_options){.samples = 4});
    atomic_int calls = 0;
    fluence_frame_options endless = {.samples = FLUENCE_MAX_SAMPLES,
                                     .layers = FLUENCE_LAYER_NODE,
                                     .is_cancelled = cancel_on_third_call,
                                     .user = &calls};
    fluence_report *report = fluence_report_create(false);
    assert_false(fluence_render(session.renderer, &endless, report));
    assert_contains(fluence_report_error(report), "cancelled");
    assert_null(fluence_renderer_pixels(session.renderer));
    assert_renders(session, (fluence_frame_options){.samples = 4}, expected);
    fluence_report_destroy(report);
    test_free(expected);
    session_close(session);
}

static void steps_out_of_order_are_errors(void **state) {
    (void)state;
    Session session = session_open(device_under_test(), scene);
    uint8_t level = 0;
    assert_false(fluence_add_samples(session.renderer, 1, session.report));
    assert_contains(fluence_report_error(session.report), "no frame has been begun");
    assert_true(fluence_begin_frame(session.renderer, NULL, session.report));
    assert_false(fluence_show_frame(session.renderer, NULL, &level, session.report));
    assert_false(fluence_finish_frame(session.renderer, 0, false, session.report));
    assert_true(fluence_add_samples(session.renderer, 1, session.report));
    assert_false(fluence_finish_frame(session.renderer, FLUENCE_LAYER_ERROR, false, session.report));
    assert_false(fluence_add_samples(session.renderer, FLUENCE_MAX_SAMPLES, session.report));
    assert_true(fluence_renderer_set_scene(session.renderer, scene, session.report));
    assert_false(fluence_add_samples(session.renderer, 1, session.report));
    session_close(session);
}

int main(int argc, char **argv) {
    choose_device_under_test(argc, argv);
    scene = busy_scene();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refining_gives_the_bytes_of_one_render),
        cmocka_unit_test(the_device_develops_the_levels_that_the_host_does),
        cmocka_unit_test(metering_keeps_the_film),
        cmocka_unit_test(a_smaller_frame_reuses_memory_and_starts_clear),
        cmocka_unit_test(a_cancelled_frame_fails_and_the_next_is_sound),
        cmocka_unit_test(steps_out_of_order_are_errors),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    fluence_scene_destroy(scene);
    return failures;
}
