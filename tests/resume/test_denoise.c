/* Whichever denoiser the device under test gets. The program says which, and skips if there is none. */
#include "film/denoise.h"
#include "resume/frames.h"
#include "scene/ground.h"
#include "support/random.h"

static Device *device;
static Denoiser denoiser;

static double relative_error(const float *pixels, const float *reference, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += square(pixels[i] - reference[i]) / (square(reference[i]) + 0.01);
    return sum / (double)count;
}

/* A grey wall, lit to `level`, with a third of that as noise. For test_free of its colour. */
static NoisyPicture noisy_wall(uint32_t width, uint32_t height, float level) {
    size_t count = (size_t)3 * width * height;
    float *values = test_calloc(3 * count, sizeof(float));
    NoisyPicture picture = {width, height, values, values + count, .normal = values + 2 * count};
    Rng rng = {0};
    for (size_t i = 0; i < count; i++) {
        picture.color[i] = i % 3 ? picture.color[i - 1] : level * (float)rng_between(&rng, 0.42, 1.58);
        picture.albedo[i] = 0.5f;
        picture.normal[i] = i % 3 == 2 ? 1.0f : 0.0f;
    }
    return picture;
}

static void run_denoiser(const NoisyPicture *picture) {
    Report *report = fluence_report_create(true);
    assert_succeeds(denoiser_run(&denoiser, picture, report), report);
    fluence_report_destroy(report);
}

/* Column by column, so that a seam or a tile left out shows. */
static void assert_smooth(const NoisyPicture *picture, float level) {
    for (uint32_t x = 0; x < picture->width; x++) {
        double sum = 0;
        for (uint32_t y = 0; y < picture->height; y++)
            sum += square(picture->color[3 * ((size_t)y * picture->width + x) + 1] / level - 1);
        assert_near(sqrt(sum / picture->height), 0, 0.33 / 2);
    }
}

static void any_brightness_and_size_is_smoothed(void **state) {
    (void)state;
    const struct {
        uint32_t width, height;
        float level;
    } cases[] = {{32, 32, 1}, {64, 48, 1e-12f}, {64, 48, 1e12f}, {2500, 33, 0.2f}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        NoisyPicture picture = noisy_wall(cases[i].width, cases[i].height, cases[i].level);
        run_denoiser(&picture);
        assert_smooth(&picture, cases[i].level);
        test_free(picture.color);
    }
}

static void a_tiny_picture_stays_as_it_is(void **state) {
    (void)state;
    Scene *scene = busy_scene();
    Session session = session_open(device_under_test(), scene);
    fluence_frame_options options = {.width = 40, .height = 1, .samples = 2};
    float *plain = session_render(session, options);
    options.denoise = true;
    assert_renders(session, options, plain);
    test_free(plain);
    session_close(session);
    fluence_scene_destroy(scene);
}

static void bad_values_do_not_spread(void **state) {
    (void)state;
    const float bad[] = {NAN, INFINITY, -INFINITY, -1e30f};
    NoisyPicture picture = noisy_wall(64, 48, 1);
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        picture.color[1501 * (i + 1)] = picture.albedo[1300 * (i + 1)] = picture.normal[1700 * (i + 1)] = bad[i];
    run_denoiser(&picture);
    assert_smooth(&picture, 1);
    test_free(picture.color);
}

static void a_blinding_pixel_keeps_its_light_to_itself(void **state) {
    (void)state;
    const size_t lamp = (size_t)3 * (24 * 64 + 8), far_off = (size_t)3 * (24 * 64 + 56);
    NoisyPicture picture = noisy_wall(64, 48, 1);
    picture.color[lamp] = picture.color[lamp + 1] = picture.color[lamp + 2] = 1e30f;
    run_denoiser(&picture);
    assert_near(picture.color[lamp], 1e30, 1e24);
    assert_near(picture.color[far_off], 1, 0.33);
    test_free(picture.color);
}

static void a_render_comes_nearer_to_the_answer(void **state) {
    (void)state;
    Scene *scene = busy_scene();
    Session session = session_open(device_under_test(), scene);
    fluence_frame_options options = {.width = 128, .height = 96, .samples = 256, .seed = 1, .clamp = 10};
    float *reference = session_render(session, options);
    options.samples = 2;
    options.seed = 0;
    float *plain = session_render(session, options);
    options.denoise = true;
    float *denoised = session_render(session, options);
    size_t count = session_bytes(session) / sizeof(float);
    assert_near(relative_error(denoised, reference, count), 0, relative_error(plain, reference, count) / 3);
    test_free(reference);
    test_free(plain);
    test_free(denoised);
    session_close(session);
    fluence_scene_destroy(scene);
}

static bool is_cancelled(void *user) {
    return *(const bool *)user;
}

static void a_cancelled_finish_leaves_no_trace_in_the_next(void **state) {
    (void)state;
    Scene *scene = busy_scene();
    fluence_renderer_options one_thread = device_under_test();
    one_thread.threads = 1; /* More would cover so small a picture before they noticed. */
    Session session = session_open(one_thread, scene);
    bool cancels = false;
    fluence_frame_options options = {.samples = 2, .denoise = true, .is_cancelled = is_cancelled, .user = &cancels};
    float *expected = session_render(session, options);
    assert_true(fluence_begin_frame(session.renderer, &options, session.report));
    assert_true(fluence_add_samples(session.renderer, 2, session.report));
    cancels = true;
    Report *cancelled = fluence_report_create(false);
    fluence_finish_frame(session.renderer, 0, true, cancelled); /* A GPU may finish all the same. */
    fluence_report_destroy(cancelled);
    cancels = false;
    assert_succeeds(fluence_finish_frame(session.renderer, 0, true, session.report), session.report);
    assert_memory_equal(fluence_renderer_pixels(session.renderer), expected, session_bytes(session));
    test_free(expected);
    session_close(session);
    fluence_scene_destroy(scene);
}

static void alpha_and_layers_are_left_alone(void **state) {
    (void)state;
    static float alpha[45 * 37];
    Scene *scene = busy_scene();
    Session session = session_open(device_under_test(), scene);
    fluence_frame_options options = {.samples = 4, .transparent = true, .layers = FLUENCE_LAYERS_ALL};
    render_frame(session, options);
    memcpy(alpha, fluence_renderer_alpha(session.renderer), sizeof alpha);
    assert_true(fluence_write_layers(session.renderer, "plain/a.png", session.report));
    options.denoise = true;
    render_frame(session, options);
    assert_memory_equal(alpha, fluence_renderer_alpha(session.renderer), sizeof alpha);
    assert_true(fluence_write_layers(session.renderer, "denoised/a.png", session.report));
    assert_same_folder("denoised", "plain");

    size_t clear = 0;
    for (size_t i = 0; i < sizeof alpha / sizeof *alpha; i++) {
        clear += alpha[i] == 0;
        assert_true(alpha[i] > 0 || fluence_renderer_pixels(session.renderer)[3 * i + 1] == 0);
    }
    assert_true(clear > 0);
    session_close(session);
    fluence_scene_destroy(scene);
}

static void a_shadow_on_the_ground_is_smoothed_and_stays_black(void **state) {
    (void)state;
    static float reference[64 * 48], plain[64 * 48];
    const size_t count = sizeof plain / sizeof *plain;
    Scene *scene = new_scene();
    add_shape(scene, SHAPE_SPHERE, add_material(scene, matte(0.5f)), placed((Point){0, 0.6, 0}, 1));
    set_sky(scene, vec3_all(1));
    set_camera(scene, (Point){0, 2, 3}, (Point){0}, 40);
    finish_scene(scene);
    Report *report = fluence_report_create(true);
    assert_succeeds(scene_add_ground(scene, (Bounds){{-1, 0, -1}, {1, 1, 1}}, report), report);
    fluence_report_destroy(report);

    Session session = session_open(device_under_test(), scene);
    fluence_frame_options options = {.width = 64, .height = 48, .samples = 256, .no_antialiasing = true};
    render_frame(session, options);
    memcpy(reference, fluence_renderer_alpha(session.renderer), sizeof reference);
    options.samples = 4;
    render_frame(session, options);
    memcpy(plain, fluence_renderer_alpha(session.renderer), sizeof plain);
    options.denoise = true;
    render_frame(session, options);
    const float *alpha = fluence_renderer_alpha(session.renderer), *color = fluence_renderer_pixels(session.renderer);
    assert_near(relative_error(alpha, reference, count), 0, relative_error(plain, reference, count) / 3);
    for (size_t i = 0; i < count; i++)
        assert_true(reference[i] == 1 ? alpha[i] == 1 : color[3 * i] == 0);
    session_close(session);
    fluence_scene_destroy(scene);
}

static void a_merge_denoises_like_a_render(void **state) {
    (void)state;
    Scene *scene = busy_scene();
    assert_parts_add_up(scene, (fluence_frame_options){.denoise = true, .transparent = true}, NULL);
    fluence_scene_destroy(scene);
}

int main(int argc, char **argv) {
    choose_device_under_test(argc, argv);
    fluence_renderer_options options = device_under_test();
    Report *report = fluence_report_create(false);
    device = device_open(&options, report);
    int status = device ? SKIP_EXIT_CODE : EXIT_FAILURE;
    if (device && denoiser_open(&denoiser, device, options.threads, report)) {
        puts(fluence_report_message(report, fluence_report_message_count(report) - 1).text);
        const struct CMUnitTest tests[] = {
            cmocka_unit_test(any_brightness_and_size_is_smoothed),
            cmocka_unit_test(a_tiny_picture_stays_as_it_is),
            cmocka_unit_test(bad_values_do_not_spread),
            cmocka_unit_test(a_blinding_pixel_keeps_its_light_to_itself),
            cmocka_unit_test(a_render_comes_nearer_to_the_answer),
            cmocka_unit_test(a_cancelled_finish_leaves_no_trace_in_the_next),
            workspace_test(alpha_and_layers_are_left_alone),
            cmocka_unit_test(a_shadow_on_the_ground_is_smoothed_and_stays_black),
            workspace_test(a_merge_denoises_like_a_render),
        };
        status = cmocka_run_group_tests(tests, NULL, NULL);
    } else {
        printf("%s: %s\n", device ? "skipped" : "failed", fluence_report_error(report));
    }
    denoiser_close(&denoiser);
    if (device)
        device->methods->close(device);
    fluence_report_destroy(report);
    return status;
}
