/* Solids inside and against each other. The camera looks down -z through slabs, at a glowing wall. */
#include "kernel/media.h"
#include "support/rendering.h"

typedef struct Slab {
    double near, far; /* Its faces, in z. */
    double width;
    float ior, absorption;
} Slab;

static Scene *stage(void) {
    Scene *scene = new_scene();
    scene->width = scene->height = 4;
    scene->depth = 32;
    set_camera(scene, (Point){0, 0, 20}, (Point){0}, 0)->half_height = 0.1;
    return scene;
}

static void add_wall(Scene *scene, Point centre, double size) {
    add_instance(scene, add_quad_mesh(scene), add_material(scene, glowing(1, 0)), placed(centre, size));
}

/* Without a specular layer, so that only absorption dims the view. */
static uint32_t add_medium(Scene *scene, float ior, float absorption) {
    SceneMaterial material = glass(ior, 0);
    material.absorption = vec3_all(absorption);
    material.specular = 0;
    return add_material(scene, material);
}

static void add_slab(Scene *scene, ShapeKind shape, Slab slab) {
    Transform to_world =
        transform_from_columns((Point){slab.width, 0, 0}, (Point){0, slab.width, 0},
                               (Point){0, 0, slab.near - slab.far}, (Point){0, 0, (slab.near + slab.far) / 2});
    uint32_t material = add_medium(scene, slab.ior, slab.absorption);
    if (shape == SHAPE_MESH)
        add_instance(scene, add_box_mesh(scene), material, to_world);
    else
        add_shape(scene, shape, material, to_world);
}

static double finish_with_mean(Scene *scene, uint32_t samples) {
    double mean = render_mean(scene, (fluence_frame_options){.samples = samples, .no_roulette = true});
    fluence_scene_destroy(scene);
    return mean;
}

static void assert_optical_depth(const Slab *slabs, int count, double depth) {
    const ShapeKind shapes[] = {SHAPE_MESH, SHAPE_CUBE};
    for (int k = 0; k < 2; k++) {
        Scene *scene = stage();
        add_wall(scene, (Point){0, 0, -5}, 4);
        for (int i = 0; i < count; i++)
            add_slab(scene, shapes[k], slabs[i]);
        assert_near(finish_with_mean(scene, 4), exp(-depth), 1e-3 * exp(-depth));
    }
}

static void ice_in_water_in_glass(void **state) {
    (void)state;
    const Slab slabs[] = {{3, -3, 6, 1.5f, 0.1f}, {2, -2, 4, 1.33f, 0.3f}, {0.5, -0.5, 2, 1.31f, 0.7f}};
    assert_optical_depth(slabs, 3, 2 * 0.1 + 3 * 0.3 + 0.7);
}

static void touching_solids_are_left_behind(void **state) {
    (void)state;
    const Slab slabs[] = {{3, 2, 6, 1.5f, 0.1f}, {2, 0, 4, 1.33f, 0.3f}, {0, -1, 5, 1.5f, 0.2f}};
    assert_optical_depth(slabs, 2, 0.1 + 2 * 0.3);
    assert_optical_depth(slabs, 3, 0.1 + 2 * 0.3 + 0.2);
}

static void ice_in_water_that_touches_glass(void **state) {
    (void)state;
    const Slab slabs[] = {{3, 2, 6, 1.5f, 0.1f}, {2, -2, 4, 1.33f, 0.3f}, {0.5, -0.5, 2, 1.31f, 0.7f}};
    assert_optical_depth(slabs, 3, 0.1 + 3 * 0.3 + 0.7);
}

static void the_later_of_two_fills_their_overlap(void **state) {
    (void)state;
    const Slab slabs[] = {{3, 1, 6, 1.5f, 0.1f}, {2, -1, 4, 1.33f, 0.3f}};
    assert_optical_depth(slabs, 2, 0.1 + 3 * 0.3);
}

static void the_next_solid_ends_an_open_one(void **state) {
    (void)state;
    Scene *scene = stage();
    add_wall(scene, (Point){0, 0, -5}, 4);
    add_instance(scene, add_quad_mesh(scene), add_medium(scene, 1.5f, 0.5f), placed((Point){0, 0, 3}, 4));
    add_slab(scene, SHAPE_MESH, (Slab){2, 0, 4, 1.33f, 0.25f});
    assert_near(finish_with_mean(scene, 4), exp(-1), 1e-3);
}

/* A ball bends the view off a small target, unless it lies in a medium of its own index. */
static void refraction_follows_the_relative_index(void **state) {
    (void)state;
    for (int matched = 0; matched < 2; matched++) {
        Scene *scene = stage();
        add_wall(scene, (Point){0, 0, -8}, 0.3);
        add_slab(scene, SHAPE_MESH, (Slab){2, -2, 6, matched ? 1.5f : 1.1f, 0});
        add_shape(scene, SHAPE_SPHERE, add_medium(scene, 1.5f, 0), placed((Point){0.6, 0, 0}, 2));
        assert_near(finish_with_mean(scene, 16), matched, 1e-3);
    }
}

/* Lossless faces in a row pass 1 / (1 + the sum of R / (1 - R)). */
static void reflection_follows_the_relative_index(void **state) {
    (void)state;
    Scene *scene = stage();
    add_wall(scene, (Point){0, 0, -5}, 4);
    add_slab(scene, SHAPE_MESH, (Slab){2, -2, 6, 1.5f, 0});
    add_slab(scene, SHAPE_MESH, (Slab){1, -1, 4, 1.8f, 0});
    scene->materials[1].specular = scene->materials[2].specular = 1;
    double inner = pow(0.3 / 3.3, 2);
    assert_near(finish_with_mean(scene, 4096), 1 / (1 + 2 * 0.04 / 0.96 + 2 * inner / (1 - inner)), 3e-3);
}

static Rendering render_through_dispersive_ball(Scene *scene) {
    SceneMaterial material = glass(1.5f, 0);
    material.dispersion = 5;
    add_shape(scene, SHAPE_SPHERE, add_material(scene, material), placed((Point){0.5, 0, 0}, 2));
    return render_scene(scene, (fluence_frame_options){.samples = 1024});
}

static void dispersion_keeps_a_white_sky_white(void **state) {
    (void)state;
    Scene *scene = stage();
    set_sky(scene, vec3_all(1));
    Vec3 mean = render_through_dispersive_ball(scene).mean;
    assert_near(vec3_largest(vec3_abs(vec3_sub(mean, vec3_all(1)))), 0, 0.01);
    fluence_scene_destroy(scene);
}

/* At an index of 1.5 the ball turns the view by 21.06 degrees. The wall starts where that ray meets it. */
static void blue_bends_more_than_red(void **state) {
    (void)state;
    Scene *scene = stage();
    scene->cameras[0].half_height = 1e-3;
    double turn = 2 * (asin(0.5) - asin(0.5 / 1.5)), edge = 0.5 + 10 * tan(turn) - 0.5 / cos(turn);
    add_wall(scene, (Point){edge + 2, 0, -10}, 4);
    Vec3 mean = render_through_dispersive_ball(scene).mean;
    /* All of blue gets there, less two reflections at 465 nm; of red, only the 14 % below 587.6 nm. */
    assert_near(mean.z, square(1 - square(index_contrast(1.613f))), 0.01);
    assert_near(mean.x, 0.14 * 0.96 * 0.96, 0.01);
    fluence_scene_destroy(scene);
}

static void a_full_stack_forgets_the_outermost(void **state) {
    (void)state;
    Media media = {MEDIA_COLORED};
    for (uint32_t i = 0; i <= MOST_MEDIA; i++)
        media = media_pushed(media, MEDIUM_MASK - 1 - i);
    media = media_left(media, 1);
    assert_int_equal(media_material(media, 0), MEDIUM_MASK - 4);
    assert_int_equal(media_material(media, 1), MEDIUM_MASK - 2);
    assert_int_equal(media_material(media, 2), NO_INDEX);
    assert_true(media.bits & MEDIA_COLORED);
}

int main(int argc, char **argv) {
    choose_device_under_test(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ice_in_water_in_glass),
        cmocka_unit_test(touching_solids_are_left_behind),
        cmocka_unit_test(ice_in_water_that_touches_glass),
        cmocka_unit_test(the_later_of_two_fills_their_overlap),
        cmocka_unit_test(the_next_solid_ends_an_open_one),
        cmocka_unit_test(refraction_follows_the_relative_index),
        cmocka_unit_test(reflection_follows_the_relative_index),
        cmocka_unit_test(dispersion_keeps_a_white_sky_white),
        cmocka_unit_test(blue_bends_more_than_red),
        cmocka_unit_test(a_full_stack_forgets_the_outermost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
