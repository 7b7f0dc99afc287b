/* How a renderer is driven changes nothing in its pictures. */
#include "render/renderer.h"
#include "render/session.h"

#include "prepare/frame.h"

static const fluence_frame_options USUAL = {.samples = 13};

/* The busy scene, and its usual picture from a renderer that has done nothing else. */
static Scene *scene;
static float *reference;
static size_t reference_bytes;

static int render_reference(void **state) {
    (void)state;
    scene = busy_scene();
    Session session = session_open(device_under_test(), scene);
    reference = session_render(session, USUAL);
    reference_bytes = session_bytes(session);
    session_close(session);
    return 0;
}

static int free_reference(void **state) {
    (void)state;
    test_free(reference);
    fluence_scene_destroy(scene);
    return 0;
}

/* The sum of absolute differences, as a share of the sum of `expected`. */
static double difference(const float *pixels, const float *expected) {
    double apart = 0, total = 0;
    for (size_t i = 0; i < reference_bytes / sizeof(float); i++) {
        apart += fabsf(pixels[i] - expected[i]);
        total += expected[i];
    }
    return apart / total;
}

/* ---- The same bytes ---- */

static void threads_change_nothing(void **state) {
    (void)state;
    fluence_renderer_options options = device_under_test();
    for (options.threads = 1; options.threads < 8; options.threads += 3) {
        Session session = session_open(options, scene);
        assert_renders(session, USUAL, reference);
        session_close(session);
    }
}

static void schedules_change_nothing(void **state) {
    (void)state;
    Session session = session_open(device_under_test(), scene);
    for (int switches = 0; switches < 8; switches++) {
        fluence_frame_options options = USUAL;
        options.sort_by_material = switches & 1;
        options.no_compaction = switches & 2;
        options.time_stages = switches & 4;
        assert_renders(session, options, reference);
    }
    session_close(session);
}

static void batches_and_their_order_change_nothing(void **state) {
    (void)state;
    Session session = session_open(device_under_test(), scene);
    float *pixels = session_render(session, (fluence_frame_options){.samples = 1});
    const fluence_renderer *renderer = session.renderer;
    Device *device = renderer->device;
    Report *report = session.report;
    Frame frame = prepare_frame(&renderer->prepared, &renderer->view, scene->depth, &USUAL);
    static const uint32_t batches[][2] = {{4, 9}, {0, 3}, {3, 1}};
    assert_succeeds(device->methods->begin_frame(device, &frame, (Schedule){.compact = true}, 13, report), report);
    for (int i = 0; i < 3; i++)
        assert_succeeds(device->methods->render(device, batches[i][0], batches[i][1], &(Tally){0}, report), report);
    FilmImages images = {.colors = (Vec3 *)pixels};
    assert_succeeds(device->methods->resolve(device, 13, &images, &(uint64_t){0}, report), report);
    assert_memory_equal(pixels, reference, reference_bytes);
    test_free(pixels);
    session_close(session);
}

/* Which of two such faces Embree reports depends on the rays that travel together. */
static void faces_in_one_place_look_the_same_under_any_schedule(void **state) {
    (void)state;
    Scene *doubled = new_scene();
    doubled->width = 45;
    doubled->height = 37;
    for (uint32_t i = 0; i < 6; i++) {
        uint32_t material = add_material(doubled, glowing((float)i, 0.8f));
        Point centre = {i % 2 ? 0.5 : -0.5, 0, 0};
        add_instance(doubled, add_sphere_mesh(doubled, 8, 4u << i / 2), material, placed(centre, 1));
        add_instance(doubled, add_quad_mesh(doubled), material, facing((Point){0, 0, -0.5}, (Point){0, 0, 1}, 2 + i));
    }
    set_camera(doubled, (Point){0, 0, 3}, (Point){0}, 45);
    finish_scene(doubled);
    fluence_renderer_options options = device_under_test();
    options.threads = 1;
    Session whole = session_open(options, doubled);
    float *expected = session_render(whole, USUAL);
    options.threads = 3;
    Session split = session_open(options, doubled);
    /* Measuring noise ends a batch at each doubling. */
    fluence_frame_options frame = {
        .samples = USUAL.samples, .layers = FLUENCE_LAYER_ERROR, .no_compaction = true, .sort_by_material = true};
    assert_renders(split, frame, expected);
    test_free(expected);
    session_close(split);
    session_close(whole);
    fluence_scene_destroy(doubled);
}

static bool stop_at_once(void *last, const fluence_progress *progress) {
    *(fluence_progress *)last = *progress;
    return false;
}

static void stopping_keeps_the_samples_so_far(void **state) {
    (void)state;
    Session session = session_open(device_under_test(), scene);
    fluence_progress last = {0};
    float *stopped = session_render(
        session, (fluence_frame_options){.samples = FLUENCE_MAX_SAMPLES, .on_progress = stop_at_once, .user = &last});
    assert_int_equal(last.samples_total, FLUENCE_MAX_SAMPLES);
    assert_in_range(last.samples_done, 1, FLUENCE_MAX_SAMPLES - 1);
    assert_int_equal(fluence_renderer_stats(session.renderer).samples, last.samples_done);
    assert_renders(session, (fluence_frame_options){.samples = last.samples_done}, stopped);
    test_free(stopped);
    session_close(session);
}

static void earlier_scenes_and_frames_leave_no_trace(void **state) {
    (void)state;
    Scene *other = new_scene();
    set_sky(other, vec3_all(1e6f));
    add_shape(other, SHAPE_CUBE, add_material(other, metal(1, 0)), placed((Point){100, 0, 0}, 1));
    finish_scene(other);
    Session session = session_open(device_under_test(), other);
    test_free(session_render(session, (fluence_frame_options){.width = 90, .samples = 2, .sort_by_material = true}));

    assert_succeeds(fluence_renderer_set_scene(session.renderer, scene, session.report), session.report);
    fluence_scene_destroy(other);
    assert_null(fluence_renderer_pixels(session.renderer));
    assert_renders(session, USUAL, reference);
    test_free(session_render(session, (fluence_frame_options){1, 1, .samples = 3, .time_stages = true}));
    assert_renders(session, USUAL, reference);
    assert_int_equal(fluence_renderer_stats(session.renderer).bounce_count, 0);
    session_close(session);
}

/* Asserts nothing, since cmocka belongs to the main thread. */
static void *render_alone(void *context) {
    Session *session = context;
    bool ok = fluence_renderer_set_scene(session->renderer, scene, session->report);
    for (int i = 0; ok && i < 3; i++)
        ok = fluence_render(session->renderer, &USUAL, session->report);
    return NULL;
}

static void two_renderers_work_side_by_side(void **state) {
    (void)state;
    fluence_renderer_options options = device_under_test();
    Session sessions[2];
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) {
        sessions[i].report = fluence_report_create(true);
        sessions[i].renderer = fluence_renderer_create(&options, sessions[i].report);
        assert_int_equal(pthread_create(&threads[i], NULL, render_alone, &sessions[i]), 0);
    }
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < 2; i++) {
        assert_succeeds(!fluence_report_error(sessions[i].report), sessions[i].report);
        assert_memory_equal(fluence_renderer_pixels(sessions[i].renderer), reference, reference_bytes);
        session_close(sessions[i]);
    }
}

/* ---- The same picture ---- */

static float *render_stored(Session session, const Scene *stored, bool flatten, uint32_t seed) {
    session.renderer->device->flatten_budget = flatten ? UINT64_MAX : 0;
    assert_succeeds(fluence_renderer_set_scene(session.renderer, stored, session.report), session.report);
    assert_int_equal(session.renderer->prepared.kernel.geometry.shared_mesh_count, flatten ? 0 : 2);
    return session_render(session, (fluence_frame_options){.samples = 32, .seed = seed});
}

/* The two draw the same numbers and part only by rounding, so they are far closer than two seeds are. Blending is
 * left out, because it draws by a triangle's index. */
static void shared_meshes_look_like_flattened_ones(void **state) {
    (void)state;
    Scene *plain = busy_scene();
    plain->materials[1].alpha_mode = ALPHA_MASK;
    Session session = session_open(device_under_test(), plain);
    float *flattened = render_stored(session, plain, true, 0), *shared = render_stored(session, plain, false, 0);
    float *reseeded = render_stored(session, plain, false, 1);
    assert_true(difference(reseeded, shared) > 0.02);
    assert_near(difference(shared, flattened), 0, 0.002);
    test_free(flattened);
    test_free(shared);
    test_free(reseeded);
    session_close(session);
    fluence_scene_destroy(plain);
}

/* ---- Statistics and refusals ---- */

/* The importers let no such material through. */
static void light_that_is_not_finite_is_dropped_and_counted(void **state) {
    (void)state;
    for (int infinite = 0; infinite < 2; infinite++) {
        Scene *bad = new_scene();
        SceneMaterial unlit = matte(1);
        unlit.unlit = true;
        unlit.base_color.y = infinite ? INFINITY : NAN;
        add_instance(bad, add_quad_mesh(bad), add_material(bad, unlit), placed((Point){2, 0, 0}, 4));
        set_camera(bad, (Point){0, 0, 1}, (Point){0}, 0);
        finish_scene(bad);
        Session session = session_open(device_under_test(), bad);
        fluence_report *report = fluence_report_create(false);
        assert_true(
            fluence_render(session.renderer, &(fluence_frame_options){.samples = 3, .no_antialiasing = true}, report));
        assert_string_equal(fluence_report_message(report, 0).code, "light-dropped");
        assert_contains(fluence_report_message(report, 0).text, "384 rays");
        for (size_t i = 0; i < (size_t)3 * 16 * 16; i++)
            assert_true(fluence_renderer_pixels(session.renderer)[i] == 0);
        fluence_report_destroy(report);
        session_close(session);
        fluence_scene_destroy(bad);
    }
}

/* Half of the camera rays meet a lit quad, and each of those sends a shadow ray and a ray that escapes. */
static void stages_count_their_paths(void **state) {
    (void)state;
    Scene *half = new_scene();
    add_instance(half, add_quad_mesh(half), add_material(half, matte(1)), placed((Point){2, 0, 0}, 4));
    add_light(half, (SceneLight){PUNCTUAL_POINT, {0, 0, 1}, {0, 0, -1}, .intensity = {1, 1, 1}});
    set_camera(half, (Point){0, 0, 1}, (Point){0}, 0);
    finish_scene(half);
    Session session = session_open(device_under_test(), half);
    static const double alive[] = {256, 128, 0, 0, 0};
    for (int switches = 0; switches < 4; switches++) {
        fluence_frame_options options = {.samples = 5, .depth = 4, .no_antialiasing = true, .no_roulette = true};
        options.no_compaction = switches & 1;
        options.time_stages = switches & 2;
        test_free(session_render(session, options));
        fluence_stats stats = fluence_renderer_stats(session.renderer);
        /* A GPU's wide tracer leaves out the columns of tiles that are clear of the quad. */
        bool has_beams = stats.tracer == FLUENCE_TRACER_WIDE && device_under_test().device == FLUENCE_DEVICE_CUDA;
        assert_int_equal(stats.rays, 5 * ((has_beams ? 192 : 256) + 128 + 128));
        assert_int_equal(stats.bounce_count, options.time_stages ? 4 : 0);
        for (uint32_t i = 0; i < stats.bounce_count; i++) {
            assert_near(stats.bounces[i].alive_in, alive[i], 0);
            assert_near(stats.bounces[i].alive_out, alive[i + 1], 0);
        }
    }
    session_close(session);
    fluence_scene_destroy(half);
}

static void assert_refused(fluence_renderer *renderer, fluence_frame_options options, const char *cause) {
    fluence_report *report = fluence_report_create(false);
    assert_false(fluence_render(renderer, &options, report));
    assert_contains(fluence_report_error(report), cause);
    assert_null(fluence_renderer_pixels(renderer));
    fluence_report_destroy(report);
}

static void bad_frames_are_refused_and_do_no_harm(void **state) {
    (void)state;
    Session session = session_open(device_under_test(), scene);
    fluence_renderer *renderer = session.renderer;
    assert_refused(renderer, (fluence_frame_options){.samples = FLUENCE_MAX_SAMPLES + 1}, "samples");
    assert_refused(renderer, (fluence_frame_options){.depth = FLUENCE_MAX_DEPTH + 1}, "depth");
    assert_refused(renderer, (fluence_frame_options){.width = FLUENCE_MAX_IMAGE_SIDE + 1}, "size");
    assert_refused(renderer, (fluence_frame_options){.height = UINT32_MAX}, "size");
    assert_refused(renderer, (fluence_frame_options){.camera.fovy = NAN}, "field of view");
    assert_refused(renderer, (fluence_frame_options){.camera.aperture = -1}, "aperture");
    assert_refused(renderer, (fluence_frame_options){.camera.name = "absent"}, "no camera");
    assert_refused(renderer, (fluence_frame_options){.camera.has_eye = true, .camera.has_look_at = true}, "eye");
    assert_refused(renderer, (fluence_frame_options){.camera.has_eye = true, .camera.eye = {1e20}}, "reaches 1e+20");
    assert_renders(session, USUAL, reference);

    fluence_renderer_options options = device_under_test();
    fluence_renderer *idle = fluence_renderer_create(&options, session.report);
    assert_refused(idle, USUAL, "no scene");
    fluence_renderer_destroy(idle);
    session_close(session);
}

int main(int argc, char **argv) {
    choose_device_under_test(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(schedules_change_nothing),
        cmocka_unit_test(batches_and_their_order_change_nothing),
        cmocka_unit_test(faces_in_one_place_look_the_same_under_any_schedule),
        cmocka_unit_test(stopping_keeps_the_samples_so_far),
        cmocka_unit_test(earlier_scenes_and_frames_leave_no_trace),
        cmocka_unit_test(two_renderers_work_side_by_side),
        cmocka_unit_test(shared_meshes_look_like_flattened_ones),
        cmocka_unit_test(light_that_is_not_finite_is_dropped_and_counted),
        cmocka_unit_test(stages_count_their_paths),
        cmocka_unit_test(bad_frames_are_refused_and_do_no_harm),
    };
    return cmocka_run_group_tests(tests, render_reference, free_reference);
}
