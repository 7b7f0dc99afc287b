/* Renders of a white floor at the origin, whose light is known on paper. */
#include "support/rendering.h"

static const Point UP = {0, 0, 1}, DOWN = {0, 0, -1};

/* The camera sees a small patch of the floor, from below anything that a test adds. */
static Scene *floor_scene(uint32_t light_mask) {
    Scene *scene = new_scene();
    add_instance(scene, add_quad_mesh(scene), add_material(scene, matte(1)), placed((Point){0}, 0.02))->light_mask =
        light_mask;
    set_camera(scene, (Point){0, 0, 0.5}, (Point){0}, 1);
    return scene;
}

static SceneInstance *add_panel(Scene *scene, SceneMaterial material, double height, double size) {
    return add_instance(scene, add_quad_mesh(scene), add_material(scene, material),
                        facing((Point){0, 0, height}, DOWN, size));
}

static SceneMaterial pane(Vec3 tint) {
    SceneMaterial material = glass(1.5f, 0);
    material.solid = false;
    material.base_color = tint;
    return material;
}

/* Of a square that is centred over the point and parallel to its surface. */
static double form_factor(double height, double size) {
    double x = 0.5 * size / sqrt(height * height + 0.25 * size * size);
    return 4 / M_PI * x * atan(x);
}

static void assert_with_and_without_light_sampling(Scene *scene, double expected) {
    assert_near(render_mean(scene, (fluence_frame_options){.samples = 256}), expected, 0.005 * expected);
    assert_near(render_mean(scene, (fluence_frame_options){.samples = 256, .no_light_sampling = true}), expected,
                0.01 * expected);
    fluence_scene_destroy(scene);
}

static void lamps_add_up_without_hiding_each_other_or_the_sky(void **state) {
    (void)state;
    Scene *scene = floor_scene(~0u);
    add_panel(scene, glowing(2, 0), 1, 2)->light_only = true;
    add_panel(scene, glowing(3, 0), 2, 3)->light_only = true;
    set_sky(scene, vec3_all(0.5f));
    assert_with_and_without_light_sampling(scene, 2 * form_factor(1, 2) + 3 * form_factor(2, 3) + 0.5);
}

static void the_camera_sees_through_a_lamp(void **state) {
    (void)state;
    Scene *scene = new_scene();
    add_panel(scene, glowing(2, 0), 1, 9)->light_only = true;
    set_sky(scene, vec3_all(0.5f));
    set_camera(scene, (Point){0}, UP, 30);
    assert_near(render_mean(scene, (fluence_frame_options){.samples = 4}), 0.5, 1e-6);
    fluence_scene_destroy(scene);
}

static void an_unlinked_emitter_gives_nothing_and_still_casts_a_shadow(void **state) {
    (void)state;
    Scene *scene = floor_scene(1 | 1 << 2);
    add_panel(scene, glowing(1e4f, 0), 1, 0.5)->light_group = 1;
    add_panel(scene, glowing(1, 0), 2, 4)->light_group = 2;
    assert_with_and_without_light_sampling(scene, form_factor(2, 4) - form_factor(1, 0.5));
}

static void a_point_light_far_from_a_small_model_keeps_its_strength(void **state) {
    (void)state;
    for (int exponent = 0; exponent <= 6; exponent++) {
        Scene *scene = floor_scene(~0u);
        float height = powf(10, (float)exponent);
        add_light(scene, (SceneLight){PUNCTUAL_POINT, {0, 0, height}, DOWN, vec3_all(square(height)), .range = 0});
        assert_near(render_mean(scene, (fluence_frame_options){.samples = 4}), 1 / M_PI, 1e-4);
        fluence_scene_destroy(scene);
    }
}

static void a_point_light_shines_through_two_tinted_panes(void **state) {
    (void)state;
    Scene *scene = floor_scene(~0u);
    add_panel(scene, pane(vec3(1, 0.8f, 0.5f)), 1, 9);
    add_panel(scene, pane(vec3(0.9f, 0.5f, 0)), 1.5, 9);
    add_light(scene, (SceneLight){PUNCTUAL_POINT, {0, 0, 2}, DOWN, vec3_all(4 * PI), .range = 0});
    Vec3 mean = render_scene(scene, (fluence_frame_options){.samples = 1024, .depth = 2}).mean;
    assert_near(mean.x, 0.9 * 0.96 * 0.96, 0.003);
    assert_near(mean.y, 0.4 * 0.96 * 0.96, 0.003);
    assert_near(mean.z, 0, 0);
    fluence_scene_destroy(scene);
}

/* The dim point light makes the pane one that some shadow rays cross. */
static void an_emitter_behind_a_pane_is_counted_once(void **state) {
    (void)state;
    Scene *scene = floor_scene(~0u);
    add_panel(scene, pane(vec3_all(1)), 1, 9);
    add_panel(scene, glowing(1, 0), 2, 2);
    add_light(scene, (SceneLight){PUNCTUAL_POINT, {0, 0, 1.5}, DOWN, vec3_all(1e-6f), .range = 0});
    double expected = 0.96 * form_factor(2, 2);
    assert_near(render_mean(scene, (fluence_frame_options){.samples = 1024}), expected, 0.01 * expected);
    fluence_scene_destroy(scene);
}

static void lights_of_no_power_leave_the_sky_alone(void **state) {
    (void)state;
    Scene *scene = floor_scene(~0u);
    add_light(scene, (SceneLight){PUNCTUAL_POINT, {0, 0, 2}, DOWN, vec3_all(0), .range = 0});
    add_light(scene, (SceneLight){PUNCTUAL_DIRECTIONAL, {0, 0, 2}, DOWN, vec3_all(0), .range = 0});
    assert_near(render_mean(scene, (fluence_frame_options){.samples = 4}), 0, 0);
    set_sky(scene, vec3_all(0.5f));
    assert_with_and_without_light_sampling(scene, 0.5);
}

int main(int argc, char **argv) {
    choose_device_under_test(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lamps_add_up_without_hiding_each_other_or_the_sky),
        cmocka_unit_test(the_camera_sees_through_a_lamp),
        cmocka_unit_test(an_unlinked_emitter_gives_nothing_and_still_casts_a_shadow),
        cmocka_unit_test(a_point_light_far_from_a_small_model_keeps_its_strength),
        cmocka_unit_test(a_point_light_shines_through_two_tinted_panes),
        cmocka_unit_test(an_emitter_behind_a_pane_is_counted_once),
        cmocka_unit_test(lights_of_no_power_leave_the_sky_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
