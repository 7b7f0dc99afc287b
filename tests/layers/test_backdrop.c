/* Transparency, the ground and the clamp. */
#include "render/session.h"
#include "scene/ground.h"

#include <stdlib.h>

enum {
    SIDE = 16
};

/* Red, and alpha. */
typedef struct Shot {
    float light[SIDE][SIDE], alpha[SIDE][SIDE];
} Shot;

/* Frees the scene. */
static Shot shoot(Scene *scene, bool ground, fluence_frame_options options) {
    finish_scene(scene);
    Report *report = fluence_report_create(true);
    assert_succeeds(!ground || scene_add_ground(scene, (Bounds){{-1, 0, -1}, {1, 1, 1}}, report), report);
    fluence_report_destroy(report);
    Session session = session_open(device_under_test(), scene);
    float *pixels = session_render(session, options);
    const float *alpha = fluence_renderer_alpha(session.renderer);
    Shot shot;
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        shot.light[i / SIDE][i % SIDE] = pixels[3 * i];
        shot.alpha[i / SIDE][i % SIDE] = alpha ? alpha[i] : NAN;
    }
    test_free(pixels);
    session_close(session);
    fluence_scene_destroy(scene);
    return shot;
}

static void a_half_covered_pixel_has_half_the_light_and_none_of_the_sky(void **state) {
    (void)state;
    Scene *scene = new_scene();
    add_instance(scene, add_quad_mesh(scene), add_material(scene, glowing(1, 0)),
                 placed((Point){-2 + 1.0 / 16, 0, 0}, 4));
    set_sky(scene, vec3(5, 0, 0));
    set_camera(scene, (Point){0, 0, 4}, (Point){0}, 0);
    Shot shot = shoot(scene, false, (fluence_frame_options){.samples = 256, .transparent = true});
    for (int x = 0; x < SIDE; x++) {
        assert_near(shot.alpha[3][x], x < 8 ? 1 : x == 8 ? 0.5 : 0, x == 8 ? 1.0 / 256 : 0);
        assert_near(shot.light[3][x], shot.alpha[3][x], 1e-6);
    }
}

static void rays_that_a_lens_blocks_leave_the_sky_clear(void **state) {
    (void)state;
    Scene *scene = new_scene();
    add_shape(scene, SHAPE_SPHERE, add_material(scene, matte(1)), placed((Point){0, 0, 9}, 1));
    set_sky(scene, vec3_all(1));
    set_camera(scene, (Point){0, 0, 4}, (Point){0}, 40);
    fluence_camera_options lens = {.lens = FLUENCE_LENS_REAL, .lens_file = "gauss.50mm", .no_exit_pupil = true};
    Shot shot = shoot(scene, false, (fluence_frame_options){.samples = 32, .transparent = true, .camera = lens});
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_true(shot.alpha[i / SIDE][i % SIDE] == 0);
}

/* A ball of radius 0.5 with its centre 1 above the ground, over the centre of pixel (8, 8), seen from just below it. */
static Scene *under_a_ball(SceneMaterial ball) {
    Scene *scene = new_scene();
    add_shape(scene, SHAPE_SPHERE, add_material(scene, ball), placed((Point){0, 1, 0}, 1));
    SceneCamera *camera = set_camera(scene, (Point){0, 0, 1}, (Point){0}, 0);
    *camera = (SceneCamera){"", {-0.25, 0.25, -0.25}, {1, 0, 0}, {0, 0, -1}, {0, -1, 0}, .half_height = 4};
    return scene;
}

static void the_shadow_is_the_share_of_the_sky_that_is_hidden(void **state) {
    (void)state;
    Scene *scene = under_a_ball(matte(0));
    set_sky(scene, vec3(1, 2, 3));
    Shot shot = shoot(scene, true, (fluence_frame_options){.samples = 1024, .no_antialiasing = true});
    /* A sphere's form factor is r^2 h / d^3. */
    for (int x = 0; x < SIDE; x++) {
        assert_near(shot.alpha[8][x], 0.25 / pow(1 + 0.25 * (x - 8) * (x - 8), 1.5), 0.012);
        assert_true(shot.light[8][x] == 0);
    }
}

static void open_ground_is_clear_and_the_models_own_glow_casts_no_shadow(void **state) {
    (void)state;
    Scene *scene = under_a_ball(matte(0));
    add_shape(scene, SHAPE_SPHERE, add_material(scene, glowing(100, 0)), placed((Point){0, 1, 0}, 0.5));
    add_light(scene, (SceneLight){PUNCTUAL_DIRECTIONAL, .direction = {0, -1, 0}, .intensity = {1, 1, 1}});
    Shot shot = shoot(scene, true, (fluence_frame_options){.samples = 256, .no_antialiasing = true});
    assert_near(shot.alpha[8][8], 1, 0);
    for (int x = 0; x < SIDE; x++)
        assert_near(shot.alpha[5][x], 0, 1e-6);
}

static void the_exposure_is_metered_on_the_ground_too(void **state) {
    (void)state;
    Scene *scene = under_a_ball(matte(0));
    scene->meter_exposure = true;
    scene->instances[0].to_world = placed((Point){0, 1, 0}, 0.01);
    set_sky(scene, vec3_all(4));
    finish_scene(scene);
    Report *report = fluence_report_create(true);
    assert_succeeds(scene_add_ground(scene, (Bounds){{-1, 0, -1}, {1, 1, 1}}, report), report);
    Session session = session_open(device_under_test(), scene);
    test_free(session_render(session, (fluence_frame_options){.samples = 1}));
    assert_succeeds(fluence_write_image(session.renderer, "/dev/null", NULL, report), report);
    const char *note = fluence_report_message(report, 0).text;
    assert_near(strtod(strpbrk(note, "0123456789"), NULL), 0.18 / (0.5 * 4), 0.002);
    fluence_report_destroy(report);
    session_close(session);
    fluence_scene_destroy(scene);
}

static void a_mirror_shows_the_ground(void **state) {
    (void)state;
    Scene *scene = new_scene();
    add_instance(scene, add_quad_mesh(scene), add_material(scene, metal(1, 0)),
                 facing((Point){0, 2, 0}, (Point){0, -1, 1}, 4));
    add_light(scene, (SceneLight){PUNCTUAL_DIRECTIONAL, .direction = {0, -0.6, -0.8}, .intensity = {PI, PI, PI}});
    set_camera(scene, (Point){0, 2, 4}, (Point){0, 2, 0}, 0);
    Shot shot = shoot(scene, true, (fluence_frame_options){.samples = 4, .depth = 3});
    assert_near(shot.alpha[8][8], 1, 0);
    assert_near(shot.light[8][8], 0.5 * 0.6, 1e-4);
}

/* The left half is an emitter, and the right half a mirror under a bright sky. */
static void the_clamp_limits_scattered_light_alone(void **state) {
    (void)state;
    Scene *scene = new_scene();
    uint32_t quad = add_quad_mesh(scene);
    add_instance(scene, quad, add_material(scene, glowing(9, 0)), placed((Point){-2, 0, 0}, 4));
    add_instance(scene, quad, add_material(scene, metal(1, 0)), placed((Point){2, 0, 0}, 4));
    set_sky(scene, vec3(4, 8, 2));
    set_camera(scene, (Point){0, 0, 4}, (Point){0}, 0);
    Shot shot = shoot(scene, false, (fluence_frame_options){.samples = 4, .clamp = 3});
    assert_near(shot.light[8][2], 9, 1e-5);
    assert_near(shot.light[8][12], 1.5, 1e-5);
}

int main(int argc, char **argv) {
    choose_device_under_test(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_half_covered_pixel_has_half_the_light_and_none_of_the_sky),
        cmocka_unit_test(rays_that_a_lens_blocks_leave_the_sky_clear),
        cmocka_unit_test(the_shadow_is_the_share_of_the_sky_that_is_hidden),
        cmocka_unit_test(open_ground_is_clear_and_the_models_own_glow_casts_no_shadow),
        cmocka_unit_test(the_exposure_is_metered_on_the_ground_too),
        cmocka_unit_test(a_mirror_shows_the_ground),
        cmocka_unit_test(the_clamp_limits_scattered_light_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
