/* The error estimate, adaptive sampling and the time limit. */
#include "render/renderer.h"
#include "render/session.h"

/* Between two pictures with independent noise of the same strength, for one of them. */
static double error_between(const float *a, const float *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += square(a[i] - b[i]) / (square((a[i] + b[i]) / 2) + square(NOISE_DARK));
    return sqrt(sum / (double)count / 2);
}

static double mean_of(const float *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum / (double)count;
}

/* A ball on a floor, with much plain sky. */
static Scene *ball_on_a_floor(void) {
    Scene *scene = new_scene();
    scene->width = 45;
    scene->height = 37;
    uint32_t grey = add_material(scene, matte(0.7f));
    add_shape(scene, SHAPE_SPHERE, grey, placed((Point){0, 0.5, 0}, 1));
    add_instance(scene, add_quad_mesh(scene), grey, facing((Point){0}, (Point){0, 1, 0.01}, 3));
    set_sky(scene, vec3_all(1));
    set_camera(scene, (Point){0, 1.5, 4}, (Point){0, 0.5, 0}, 35);
    finish_scene(scene);
    return scene;
}

static double true_error(Session session, fluence_frame_options options) {
    float *first = session_render(session, options);
    options.seed++;
    float *second = session_render(session, options);
    double error = error_between(first, second, session_bytes(session) / sizeof(float));
    test_free(first);
    test_free(second);
    return error;
}

/* Stratified samples converge faster than the estimate's earlier terms, so it may be high, but it is not low. */
static void the_estimate_follows_the_true_error(void **state) {
    (void)state;
    Scene *scene = ball_on_a_floor();
    Session session = session_open(device_under_test(), scene);
    const uint32_t counts[] = {8, 50, 256};
    for (int i = 0; i < 3; i++) {
        double error =
            true_error(session, (fluence_frame_options){.samples = counts[i], .layers = FLUENCE_LAYER_ERROR});
        assert_near(fluence_renderer_stats(session.renderer).noise / error, 1.25, 0.35);
    }
    session_close(session);
    fluence_scene_destroy(scene);
}

static void adaptive_sampling_meets_its_limit_with_fewer_samples_and_the_same_mean(void **state) {
    (void)state;
    Scene *scene = ball_on_a_floor();
    Session session = session_open(device_under_test(), scene);
    double adaptive = true_error(session, (fluence_frame_options){.noise = 0.004f});
    fluence_stats stats = fluence_renderer_stats(session.renderer);
    size_t count = session_bytes(session) / sizeof(float);
    double mean = mean_of(fluence_renderer_pixels(session.renderer), count);
    assert_true(adaptive < stats.noise * 1.1 && stats.noise < 0.004 && stats.noise > 0.002);

    double uniform = true_error(session, (fluence_frame_options){.samples = (uint32_t)(1.5 * stats.mean_samples)});
    assert_true(adaptive < uniform);
    assert_near(mean, mean_of(fluence_renderer_pixels(session.renderer), count), 4e-4);
    session_close(session);
    fluence_scene_destroy(scene);
}

static void adaptive_sampling_gives_the_same_bytes_however_it_is_scheduled(void **state) {
    (void)state;
    Scene *scene = busy_scene();
    fluence_frame_options options = {.samples = 150, .noise = 0.07f, .transparent = true};
    Session session = session_open(device_under_test(), scene);
    float *expected = session_render(session, options);
    fluence_stats stats = fluence_renderer_stats(session.renderer);
    assert_int_equal(stats.samples, 150);
    assert_near(stats.mean_samples, 60, 40);
    session_close(session);

    fluence_renderer_options device = device_under_test();
    device.threads = 3;
    session = session_open(device, scene);
    session.renderer->device->first_batch_paths = 1;
    options.sort_by_material = options.no_compaction = true;
    assert_renders(session, options, expected);
    test_free(expected);
    session_close(session);
    fluence_scene_destroy(scene);
}

static void a_film_that_is_copied_out_and_back_goes_on_the_same(void **state) {
    (void)state;
    Scene *scene = busy_scene();
    Session session = session_open(device_under_test(), scene);
    fluence_renderer *renderer = session.renderer;
    Device *device = renderer->device;
    Report *report = session.report;
    float *expected = session_render(session, (fluence_frame_options){.samples = 150, .noise = 0.07f});
    test_free(session_render(session, (fluence_frame_options){.samples = 40, .noise = 0.07f}));

    Arena arena = {0};
    Film film;
    assert_succeeds(
        fetch_film(renderer, &arena, &film, report) &&
            device->methods->begin_frame(device, &renderer->frame, (Schedule){.compact = true}, 150, report) &&
            device->methods->write_sums(device, &film, report) && sample_frame(renderer, 150, report) &&
            resolve_frame(renderer, report),
        report);
    assert_memory_equal(renderer->picture.pixels, expected, session_bytes(session));
    arena_release(&arena);
    test_free(expected);
    session_close(session);
    fluence_scene_destroy(scene);
}

/* No batch is quick enough for the first limit, and none too slow for the second. */
static void a_time_limit_keeps_whole_samples(void **state) {
    (void)state;
    Scene *scene = busy_scene();
    Session session = session_open(device_under_test(), scene);
    session.renderer->device->first_batch_paths = 3 * scene->width * scene->height;
    float *expected = session_render(session, (fluence_frame_options){.samples = 3, .seconds = 1e9});
    assert_renders(session, (fluence_frame_options){.seconds = 1e-12}, expected);
    test_free(expected);
    session_close(session);
    fluence_scene_destroy(scene);
}

int main(int argc, char **argv) {
    choose_device_under_test(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_estimate_follows_the_true_error),
        cmocka_unit_test(adaptive_sampling_meets_its_limit_with_fewer_samples_and_the_same_mean),
        cmocka_unit_test(adaptive_sampling_gives_the_same_bytes_however_it_is_scheduled),
        cmocka_unit_test(a_film_that_is_copied_out_and_back_goes_on_the_same),
        cmocka_unit_test(a_time_limit_keeps_whole_samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
