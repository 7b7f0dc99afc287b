/* A view of a series is the frame that its camera gives alone. */
#include "render/session.h"

#include "base/file.h"
#include "scene/ground.h"
#include "support/workspace.h"

enum {
    WIDTH = 19,
    HEIGHT = 18,
    PIXELS = WIDTH * HEIGHT,
    VIEWS = 7
};

static fluence_camera_options camera_of(int view) {
    fluence_camera_options camera = {.has_eye = true, .eye = {9 * sin(view), 1 + view, 9 * cos(view)}};
    if (view == 2) {
        camera.lens = FLUENCE_LENS_THIN;
        camera.aperture = 0.1;
    } else if (view == 4) {
        camera.lens = FLUENCE_LENS_REAL;
        camera.lens_file = fluence_shipped_lens(0);
    }
    return camera;
}

static void assert_same_file(const char *folder, const char *name, int view, const char *ending) {
    char paths[2][64];
    Bytes files[2];
    snprintf(paths[0], sizeof *paths, "%s/%d.%s", folder, view, ending);
    snprintf(paths[1], sizeof *paths, "%s.%s", name, ending);
    for (int i = 0; i < 2; i++)
        assert_int_equal(file_map(paths[i], &files[i]), 0);
    assert_int_equal(files[0].size, files[1].size);
    assert_memory_equal(files[0].data, files[1].data, files[0].size);
    for (int i = 0; i < 2; i++)
        file_unmap(&files[i]);
}

static void assert_files_match(const Scene *scene, fluence_frame_options frame, fluence_output_options output,
                               const char *ending) {
    Session session = session_open(device_under_test(), scene);
    Report *report = session.report;
    char paths[VIEWS][32], alone[32];
    fluence_view views[VIEWS];
    for (int i = 0; i < VIEWS; i++) {
        snprintf(paths[i], sizeof *paths, "series/%d.%s", i, ending);
        views[i] = (fluence_view){camera_of(i), .image = paths[i]};
    }
    frame.width = WIDTH;
    frame.height = HEIGHT;
    assert_succeeds(fluence_render_views(session.renderer, &frame, &output, views, VIEWS, report), report);
    snprintf(alone, sizeof alone, "alone.%s", ending);
    for (int i = 0; i < VIEWS; i++) {
        frame.camera = camera_of(i);
        assert_succeeds(fluence_render(session.renderer, &frame, report) &&
                            fluence_write_image(session.renderer, alone, &output, report) &&
                            fluence_write_layers(session.renderer, alone, report),
                        report);
        assert_same_file("series", "alone", i, ending);
        if (frame.layers && strcmp(ending, "exr") != 0) {
            assert_same_file("series", "alone", i, "depth.npy");
            assert_same_file("series", "alone", i, "ids.json");
        }
        assert_memory_equal(views[i].traced.pose, fluence_renderer_camera(session.renderer).pose,
                            sizeof views->traced.pose);
    }
    session_close(session);
}

static void files_are_those_of_single_frames(void **state) {
    (void)state;
    const uint32_t layers = FLUENCE_LAYER_DEPTH | FLUENCE_LAYER_NODE;
    const fluence_output_options plain = {0}, on_red = {.exposure = 2, .has_background = true, .background = {200}};
    Scene *scene = busy_scene();
    assert_files_match(scene, (fluence_frame_options){.samples = 5}, plain, "png");
    assert_files_match(scene, (fluence_frame_options){.samples = 5, .transparent = true, .layers = layers}, plain,
                       "png");
    assert_files_match(scene, (fluence_frame_options){.samples = 5, .transparent = true}, plain, "jpg");
    assert_files_match(scene, (fluence_frame_options){.samples = 5, .transparent = true}, on_red, "webp");
    assert_files_match(scene, (fluence_frame_options){.samples = 5, .transparent = true, .layers = layers}, on_red,
                       "exr");
    assert_files_match(scene, (fluence_frame_options){.samples = 40, .noise = 0.1f}, plain, "png");

    Report *report = fluence_report_create(true);
    assert_succeeds(scene_add_ground(scene, (Bounds){{-4, -1, -4}, {4, 1, 4}}, report), report);
    assert_files_match(scene, (fluence_frame_options){.samples = 5}, plain, "png");
    fluence_report_destroy(report);
    fluence_scene_destroy(scene);
}

static bool keep_progress(void *last, const fluence_progress *progress) {
    assert_true(progress->samples_done > ((fluence_progress *)last)->samples_done);
    *(fluence_progress *)last = *progress;
    return true;
}

static void pixels_come_back_in_memory_and_progress_counts_them_all(void **state) {
    (void)state;
    static float rgba[VIEWS][PIXELS][4];
    Scene *scene = busy_scene();
    Session session = session_open(device_under_test(), scene);
    fluence_view views[VIEWS];
    for (int i = 0; i < VIEWS; i++)
        views[i] = (fluence_view){camera_of(i), .rgba = rgba[i][0]};
    fluence_progress last = {0};
    fluence_frame_options frame = {
        WIDTH, HEIGHT, .samples = 6, .transparent = true, .on_progress = keep_progress, .user = &last};
    assert_succeeds(fluence_render_views(session.renderer, &frame, NULL, views, VIEWS, session.report), session.report);
    assert_true(last.samples_done == 6 * VIEWS && last.samples_total == 6 * VIEWS);
    assert_null(fluence_renderer_pixels(session.renderer));

    frame.on_progress = NULL;
    for (int i = 0; i < VIEWS; i++) {
        frame.camera = camera_of(i);
        float *pixels = session_render(session, frame);
        for (size_t k = 0; k < PIXELS; k++) {
            assert_memory_equal(rgba[i][k], pixels + 3 * k, 3 * sizeof(float));
            assert_true(rgba[i][k][3] == fluence_renderer_alpha(session.renderer)[k]);
        }
        test_free(pixels);
    }
    session_close(session);
    fluence_scene_destroy(scene);
}

static void a_file_that_cannot_be_written_fails_the_series(void **state) {
    (void)state;
    Scene *scene = busy_scene();
    Session session = session_open(device_under_test(), scene);
    workspace_write("plain", "");
    fluence_view views[] = {{.image = "good.png"}, {.image = "plain/bad.png"}};
    assert_false(
        fluence_render_views(session.renderer, &(fluence_frame_options){.samples = 1}, NULL, views, 2, session.report));
    assert_contains(fluence_report_error(session.report), "plain/bad.png");
    session_close(session);
    fluence_scene_destroy(scene);
}

int main(int argc, char **argv) {
    choose_device_under_test(argc, argv);
    const struct CMUnitTest tests[] = {
        workspace_test(files_are_those_of_single_frames),
        cmocka_unit_test(pixels_come_back_in_memory_and_progress_counts_them_all),
        workspace_test(a_file_that_cannot_be_written_fails_the_series),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
