#include "scene/points.h"
#include "scene/view.h"

typedef fluence_camera_options Options;

/* The bounds have their centre at (1, 2, 3) and a half diagonal of 3. */
static const Scene BARE = {.path = "model.glb", .bounds = {{0, 0, 1}, {2, 4, 5}}};

static SceneCamera cameras[] = {
    {"front", {1, 2, 13}, {1, 0, 0}, {0, 1, 0}, {0, 0, -1}, .fovy = 0.5, .aspect = 1.5},
    {"0", {1, 2, -7}, {-1, 0, 0}, {0, 1, 0}, {0, 0, -1}, .half_height = 2},
    {"lens",
     {0, 0, 0},
     {1, 0, 0},
     {0, 0, 1},
     {0, 1, 0},
     .fovy = 1,
     .thin_lens = true,
     .aperture = 0.25,
     .target_distance = 4,
     .vertical = {0, 0, 2}},
    {"real", {0, 0, 9}, {1, 0, 0}, {0, 1, 0}, {0, 0, -1}, .fovy = 1, .lens_file = "gauss.json"},
};
static const Scene SET = {.path = "set.glb", .bounds = {{0, 0, 1}, {2, 4, 5}}, .cameras = cameras, .camera_count = 4};

static View resolve(const Scene *scene, Options options, uint32_t width, uint32_t height) {
    Report *report = fluence_report_create(true);
    View view = {0};
    assert_true(view_resolve(scene, &options, width, height, &view, report));
    fluence_report_destroy(report);
    return view;
}

static void assert_refused(const Scene *scene, Options options, uint32_t width, const char *cause) {
    Report *report = fluence_report_create(false);
    View view;
    assert_false(view_resolve(scene, &options, width, 0, &view, report));
    assert_contains(fluence_report_error(report), cause);
    fluence_report_destroy(report);
}

static void framing_fits_the_narrower_side(void **state) {
    (void)state;
    double half_angle = M_PI / 8;
    View wide = resolve(&BARE, (Options){.fovy = 20}, 200, 100);
    assert_point(wide.camera.eye, 1, 2, 3 + 3 / sin(half_angle));
    assert_point(wide.camera.forward, 0, 0, -1);
    assert_near(wide.camera.fovy, M_PI / 9, 1e-12);
    assert_near(wide.camera.focus, 3 / sin(half_angle), 1e-9);
    assert_point(resolve(&BARE, (Options){0}, 100, 200).camera.eye, 1, 2, 3 + 3 / sin(atan(tan(half_angle) / 2)));
}

static void size_follows_the_scene_then_the_aspect(void **state) {
    (void)state;
    View view = resolve(&BARE, (Options){0}, 0, 0);
    assert_true(view.width == 1024 && view.height == 1024);
    view = resolve(&SET, (Options){0}, 0, 0);
    assert_true(view.width == 1536 && view.height == 1024);
    Scene sized = SET;
    sized.width = 640;
    sized.height = 480;
    view = resolve(&sized, (Options){0}, 0, 0);
    assert_true(view.width == 640 && view.height == 480);
    assert_int_equal(resolve(&sized, (Options){0}, 100, 0).height, 75);
}

static void a_name_wins_over_an_index(void **state) {
    (void)state;
    assert_string_equal(resolve(&SET, (Options){0}, 8, 8).camera.name, "front");
    assert_string_equal(resolve(&SET, (Options){.name = "0"}, 8, 8).camera.name, "0");
    assert_string_equal(resolve(&SET, (Options){.name = "2"}, 8, 8).camera.name, "lens");
    assert_refused(&SET, (Options){.name = "4"}, 8, "from 0 to 3");
    assert_refused(&SET, (Options){.name = "-1"}, 8, "no camera \"-1\"");
    assert_refused(&BARE, (Options){.name = "0"}, 8, "has none");
}

static void eye_or_target_alone_keeps_the_other(void **state) {
    (void)state;
    SceneCamera moved = resolve(&SET, (Options){.has_eye = true, .eye = {6, 2, 3}}, 8, 8).camera;
    assert_point(moved.forward, -1, 0, 0);
    assert_point(moved.right, 0, 0, -1);
    assert_near(moved.focus, 5, 1e-9);
    SceneCamera panned = resolve(&SET, (Options){.has_look_at = true, .look_at = {4, 2, 13}}, 8, 8).camera;
    assert_point(panned.eye, 1, 2, 13);
    assert_point(panned.forward, 1, 0, 0);
    assert_point(panned.up, 0, 1, 0);
}

static void aiming_keeps_the_vertical_and_the_mirror(void **state) {
    (void)state;
    assert_point(resolve(&SET, (Options){"lens", .has_look_at = true, .look_at = {1, 0, 0}}, 8, 8).camera.up, 0, 0, 1);
    assert_point(resolve(&SET, (Options){"0", .has_look_at = true, .look_at = {1, 2, 0}}, 8, 8).camera.right, 1, 0, 0);
}

static void straight_down_has_x_to_the_right(void **state) {
    (void)state;
    SceneCamera camera = resolve(&BARE, (Options){.has_eye = true, .eye = {1, 9, 3}}, 8, 8).camera;
    assert_point(camera.forward, 0, -1, 0);
    assert_point(camera.right, 1, 0, 0);
    assert_point(camera.up, 0, 0, -1);
}

static void only_a_thin_lens_has_an_aperture(void **state) {
    (void)state;
    assert_near(resolve(&SET, (Options){.aperture = 1}, 8, 8).camera.aperture, 0, 0);
    assert_near(resolve(&SET, (Options){.lens = FLUENCE_LENS_THIN, .aperture = 1}, 8, 8).camera.aperture, 1, 0);
    assert_near(resolve(&SET, (Options){.name = "lens"}, 8, 8).camera.aperture, 0.25, 0);
    assert_near(resolve(&SET, (Options){"lens", .lens = FLUENCE_LENS_PINHOLE}, 8, 8).camera.aperture, 0, 0);
    assert_string_equal(resolve(&SET, (Options){.name = "real"}, 8, 8).camera.lens_file, "gauss.json");
    assert_true(resolve(&SET, (Options){"real", .lens = FLUENCE_LENS_THIN}, 8, 8).camera.thin_lens);
}

static void focus_defaults_to_the_subject(void **state) {
    (void)state;
    assert_near(resolve(&SET, (Options){0}, 8, 8).camera.focus, 10, 1e-9);
    assert_near(resolve(&SET, (Options){.name = "0"}, 8, 8).camera.focus, 3, 1e-9); /* The centre is behind it. */
    assert_near(resolve(&SET, (Options){.name = "lens"}, 8, 8).camera.focus, 4, 0);
    assert_near(resolve(&SET, (Options){.focus = 7}, 8, 8).camera.focus, 7, 0);
}

static void bad_values_are_refused(void **state) {
    (void)state;
    assert_refused(&SET, (Options){0}, FLUENCE_MAX_IMAGE_SIDE + 1, "size");
    assert_refused(&SET, (Options){.fovy = 180}, 8, "field of view");
    assert_refused(&SET, (Options){.fovy = NAN}, 8, "field of view");
    assert_refused(&SET, (Options){.aperture = -1}, 8, "aperture");
    assert_refused(&SET, (Options){.focus = INFINITY}, 8, "focus");
    assert_refused(&SET, (Options){.has_eye = true, .eye = {0, NAN, 0}}, 8, "finite");
    assert_refused(&SET, (Options){.has_eye = true, .has_look_at = true}, 8, "apart");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(framing_fits_the_narrower_side),
        cmocka_unit_test(size_follows_the_scene_then_the_aspect),
        cmocka_unit_test(a_name_wins_over_an_index),
        cmocka_unit_test(eye_or_target_alone_keeps_the_other),
        cmocka_unit_test(aiming_keeps_the_vertical_and_the_mirror),
        cmocka_unit_test(straight_down_has_x_to_the_right),
        cmocka_unit_test(only_a_thin_lens_has_an_aperture),
        cmocka_unit_test(focus_defaults_to_the_subject),
        cmocka_unit_test(bad_values_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
