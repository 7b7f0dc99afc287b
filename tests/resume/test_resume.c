/* Resumed and merged frames have the bytes of uninterrupted ones, on every device. */
#include "resume/frames.h"

static const fluence_output_options TINTED = {FLUENCE_VIEW_NEUTRAL, .has_background = true, .background = {9, 99, 199}};

static Scene *metered_scene(void) {
    Scene *scene = busy_scene();
    scene->meter_exposure = true;
    return scene;
}

static Scene *grounded_scene(void) {
    Scene *scene = busy_scene();
    scene->instances[0].ground = true;
    return scene;
}

static bool stop_at_once(void *user, const fluence_progress *progress) {
    (void)user, (void)progress;
    return false;
}

/* Each step has a new renderer, which knows only the file. The stops lie on and off the counts at which noise is
 * measured. */
static void assert_resumes(Scene *scene, fluence_frame_options options) {
    static const uint32_t stops[] = {1, 3, 16, 21, 70, 70};
    Session session = session_open(device_under_test(), scene);
    options.samples = 70;
    render_frame(session, options);
    write_every_format(session, "whole", NULL);

    options.checkpoint.path = "saved";
    uint32_t done = 0;
    for (size_t i = 0; i < sizeof stops / sizeof *stops; i++) {
        session_close(session);
        session = session_open(device_under_test(), scene);
        options.samples = stops[i];
        render_frame(session, options);
        assert_int_equal(fluence_renderer_stats(session.renderer).samples_resumed, done);
        done = fluence_renderer_stats(session.renderer).samples;
    }
    assert_int_equal(fluence_renderer_stats(session.renderer).rays, 0);
    write_every_format(session, "resumed", NULL);
    assert_same_folder("resumed", "whole");

    assert_succeeds(fluence_merge(session.renderer, &options.checkpoint.path, 1, session.report), session.report);
    write_every_format(session, "merged", NULL);
    assert_same_folder("merged", "whole");
    session_close(session);
    fluence_scene_destroy(scene);
}

static void a_plain_frame_resumes(void **state) {
    (void)state;
    assert_resumes(metered_scene(), (fluence_frame_options){.seed = 5});
}

static void a_frame_with_ground_and_layers_resumes(void **state) {
    (void)state;
    assert_resumes(grounded_scene(), (fluence_frame_options){.layers = FLUENCE_LAYERS_ALL});
}

static void an_adaptive_frame_resumes(void **state) {
    (void)state;
    Scene *scene = busy_scene();
    fluence_frame_options options = {.samples = 70, .noise = 0.1f, .transparent = true};
    Session session = session_open(device_under_test(), scene);
    render_frame(session, options);
    fluence_stats stats = fluence_renderer_stats(session.renderer);
    assert_true(stats.samples > 21 && stats.mean_samples < stats.samples); /* Some pixels retire, and some go on. */
    session_close(session);
    assert_resumes(scene, options);
}

static void a_stopped_frame_is_saved(void **state) {
    (void)state;
    Scene *scene = busy_scene();
    Session session = session_open(device_under_test(), scene);
    fluence_frame_options options = {.samples = FLUENCE_MAX_SAMPLES, .checkpoint.path = "new/folder/saved"};
    options.on_progress = stop_at_once;
    render_frame(session, options);
    uint32_t done = fluence_renderer_stats(session.renderer).samples;

    float *expected = session_render(session, (fluence_frame_options){.samples = done + 3});
    options = (fluence_frame_options){.samples = done + 3, .checkpoint = options.checkpoint, .sort_by_material = true};
    assert_renders(session, options, expected);
    assert_int_equal(fluence_renderer_stats(session.renderer).samples_resumed, done);
    test_free(expected);
    session_close(session);
    fluence_scene_destroy(scene);
}

static void plain_parts_add_up(void **state) {
    (void)state;
    Scene *scene = metered_scene();
    assert_parts_add_up(scene, (fluence_frame_options){.clamp = 3}, NULL);
    fluence_scene_destroy(scene);
}

static void transparent_parts_with_layers_add_up(void **state) {
    (void)state;
    Scene *scene = busy_scene();
    fluence_frame_options options = {.transparent = true, .layers = FLUENCE_LAYERS_ALL & ~FLUENCE_LAYER_ERROR};
    assert_parts_add_up(scene, options, NULL);
    fluence_scene_destroy(scene);
}

static void parts_on_a_ground_and_a_background_add_up(void **state) {
    (void)state;
    Scene *scene = grounded_scene();
    assert_parts_add_up(scene, (fluence_frame_options){0}, &TINTED);
    fluence_scene_destroy(scene);
}

int main(int argc, char **argv) {
    choose_device_under_test(argc, argv);
    const struct CMUnitTest tests[] = {
        workspace_test(a_plain_frame_resumes),
        workspace_test(a_frame_with_ground_and_layers_resumes),
        workspace_test(an_adaptive_frame_resumes),
        workspace_test(a_stopped_frame_is_saved),
        workspace_test(plain_parts_add_up),
        workspace_test(transparent_parts_with_layers_add_up),
        workspace_test(parts_on_a_ground_and_a_background_add_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
