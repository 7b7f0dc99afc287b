/* Whole renders whose answers are known. */
#include "support/random.h"
#include "support/rendering.h"
#include "support/vectors.h"

static const Point ORIGIN = {0}, UP = {0, 1, 0}, DOWN = {0, -1, 0};

/* Looks straight down on a patch about the origin. Pixel (x, y) of 16 x 16 sees the point that floor_point gives. */
static void look_down(Scene *scene, double half_width) {
    set_camera(scene, (Point){0, 0.5, 0}, ORIGIN, 0)->half_height = half_width;
}

static Point floor_point(uint32_t x, uint32_t y, double half_width) {
    return (Point){(x - 7.5) / 8 * half_width, 0, (y - 7.5) / 8 * half_width};
}

static Scene *floor_scene(SceneMaterial material, double half_width_seen) {
    Scene *scene = new_scene();
    add_instance(scene, add_quad_mesh(scene), add_material(scene, material), facing(ORIGIN, UP, 10));
    look_down(scene, half_width_seen);
    return scene;
}

static void assert_every_pixel(Rendering rendering, Vec3 expected, double tolerance) {
    for (uint32_t y = 0; y < rendering.height; y++)
        for (uint32_t x = 0; x < rendering.width; x++)
            assert_vec3_near(rendering_pixel(&rendering, x, y), expected, tolerance);
}

/* ---- Skies ---- */

static void an_empty_scene_shows_its_sky(void **state) {
    (void)state;
    Scene *scene = new_scene();
    assert_every_pixel(render_scene(scene, (fluence_frame_options){.samples = 3}), vec3_all(0), 0);
    for (int exponent = -20; exponent <= 20; exponent += 10) {
        Vec3 sky = vec3_scale(vec3(1, 0.3f, 0.01f), powf(10, (float)exponent));
        set_sky(scene, sky);
        assert_every_pixel(render_scene(scene, (fluence_frame_options){.samples = 3}), sky, 1e-7 * sky.x);
    }
    fluence_scene_destroy(scene);
}

/* The body fills the view. */
static Scene *furnace(ShapeKind shape, SceneMaterial material, double size) {
    Scene *scene = new_scene();
    add_shape(scene, shape, add_material(scene, material), facing(ORIGIN, (Point){1, 2, 3}, size))->mesh =
        add_sphere_mesh(scene, 6, 8);
    set_sky(scene, vec3_all(1));
    set_camera(scene, (Point){0, 0, 2 * size}, ORIGIN, 0)->half_height = 0.3 * size;
    return scene;
}

/* No ray returns to a convex body, so every sample gives the albedo. */
static void a_convex_body_in_a_furnace_shows_its_albedo(void **state) {
    (void)state;
    for (ShapeKind shape = SHAPE_MESH; shape <= SHAPE_CUBE; shape++)
        for (int exponent = -4; exponent <= 4; exponent += 4) {
            Scene *scene = furnace(shape, matte(0.6f), pow(10, exponent));
            fluence_frame_options options = {.samples = 16, .no_roulette = true};
            assert_every_pixel(render_scene(scene, options), vec3_all(0.6f), 1e-5);
            fluence_scene_destroy(scene);
        }
}

static void what_absorbs_nothing_vanishes_in_a_furnace(void **state) {
    (void)state;
    SceneMaterial materials[] = {matte(1), metal(1, 0), glass(1.5f, 0)};
    for (int i = 0; i < 3; i++) {
        Scene *scene = furnace(SHAPE_SPHERE, materials[i], 1);
        add_shape(scene, SHAPE_CUBE, add_material(scene, matte(1)), placed((Point){1.1, 0, 0}, 1));
        assert_near(render_mean(scene, (fluence_frame_options){.samples = 64, .depth = 200}), 1, 3e-3);
        fluence_scene_destroy(scene);
    }
}

/* By symmetry, a wall takes half of its light from above the horizon. */
static void a_wall_under_half_a_sky_is_half_lit(void **state) {
    (void)state;
    Scene *scene = new_scene();
    Vec3 *texels = set_sky_map(scene, 8, 16);
    for (int i = 0; i < 8 * 8; i++)
        texels[i] = vec3_all(3);
    add_instance(scene, add_quad_mesh(scene), add_material(scene, matte(0.5f)), placed(ORIGIN, 10));
    set_camera(scene, (Point){0, 0, 1}, ORIGIN, 0);
    for (int unsampled = 0; unsampled < 2; unsampled++) {
        fluence_frame_options options = {.samples = 256, .no_environment_sampling = unsampled};
        assert_near(render_mean(scene, options), 0.5 * 3 / 2, 3e-3);
    }
    fluence_scene_destroy(scene);
}

/* ---- Emitters ---- */

static void a_closed_box_sums_a_series_by_depth(void **state) {
    (void)state;
    static const uint32_t depths[] = {1, 2, 3, 5, 40};
    for (ShapeKind shape = SHAPE_MESH; shape <= SHAPE_CUBE; shape++) {
        Scene *scene = new_scene();
        add_shape(scene, shape, add_material(scene, glowing(1, 0.5f)), placed(ORIGIN, 2))->mesh = add_box_mesh(scene);
        set_camera(scene, (Point){0.1, 0.2, 0.3}, ORIGIN, 90);
        for (int i = 0; i < 5; i++) {
            double series = 2 - pow(0.5, depths[i] - 1);
            fluence_frame_options plain = {.samples = 2, depths[i], .no_roulette = true, .no_light_sampling = true};
            assert_near(render_mean(scene, plain), series, 1e-5);
            assert_near(render_mean(scene, (fluence_frame_options){.samples = 64, depths[i]}), series, 5e-3 * series);
        }
        fluence_scene_destroy(scene);
    }
}

/* Under the middle of a square whose side is twice its height. */
static void a_square_lamp_gives_its_form_factor(void **state) {
    (void)state;
    Scene *scene = floor_scene(matte(0.5f), 1e-3);
    add_instance(scene, 0, add_material(scene, glowing(7, 0)), facing(UP, DOWN, 2));
    double expected = 0.5 * 7 * 4 / M_PI * M_SQRT1_2 * atan(M_SQRT1_2);
    for (int unsampled = 0; unsampled < 2; unsampled++) {
        fluence_frame_options options = {.samples = 256, .no_light_sampling = unsampled};
        assert_near(render_mean(scene, options), expected, 3e-3 * expected);
    }
    fluence_scene_destroy(scene);
}

/* ---- Punctual lights ---- */

static const fluence_frame_options ONE_CENTRED_SAMPLE = {.samples = 1, .depth = 2, .no_antialiasing = true};

/* The shade hangs above the camera, and its shadow covers x > 0. */
static void a_point_light_falls_off_and_casts_a_shadow(void **state) {
    (void)state;
    Scene *scene = floor_scene(matte(0.5f), 2);
    Point lamp = {0, 2, 0.5};
    add_light(scene, (SceneLight){PUNCTUAL_POINT, lamp, DOWN, .intensity = {9, 9, 9}});
    add_instance(scene, 0, 0, facing((Point){5, 1, 0}, UP, 10));
    Rendering rendering = render_scene(scene, ONE_CENTRED_SAMPLE);
    for (uint32_t y = 0; y < 16; y++)
        for (uint32_t x = 0; x < 16; x++) {
            double distance = point_length(point_sub(lamp, floor_point(x, y, 2)));
            double expected = x < 8 ? 0.5 / M_PI * 9 * lamp.y / pow(distance, 3) : 0;
            assert_near(rendering_pixel(&rendering, x, y).x, expected, 1e-5 * expected);
        }
    fluence_scene_destroy(scene);
}

/* A triangle of three long edges, 1,500 times as long as it is wide, at no special angle. */
static void slivers_do_not_shadow_themselves(void **state) {
    (void)state;
    static const Vec3 corners[] = {{-0.5f, -0.5f, 0}, {0.5f, -0.5f, 0}, {0.1f, 1.5f, 0}};
    Rng rng = {0};
    for (int trial = 0; trial < 10; trial++) {
        Scene *scene = new_scene();
        Point normal = rng_direction(&rng), along = point_normalize_or(point_cross(normal, rng_direction(&rng)), UP);
        Point across = point_add_scaled(ORIGIN, point_cross(normal, along), 1.0 / 3000);
        add_instance(scene, add_mesh(scene, corners, 3, NULL, 1), add_material(scene, matte(1)),
                     transform_from_columns(along, across, normal, ORIGIN));
        add_light(scene,
                  (SceneLight){PUNCTUAL_DIRECTIONAL, ORIGIN, point_sub(ORIGIN, normal), .intensity = {PI, PI, PI}});
        set_camera(scene, point_add_scaled(ORIGIN, normal, 0.01), ORIGIN, 0)->half_height = 1e-4;
        assert_every_pixel(render_scene(scene, ONE_CENTRED_SAMPLE), vec3_all(1), 1e-4);
        fluence_scene_destroy(scene);
    }
}

/* ---- Textures ---- */

/* The view spans u from -0.5 to 1.5 over black and sRGB grey. A GPU filters with weights of 8 bits. */
static void textures_wrap_and_filter_in_linear_light(void **state) {
    (void)state;
    static const uint8_t texels[2][4] = {{0, 0, 0, 255}, {188, 188, 188, 255}};
    static const double eighths[3][16] = {[WRAP_REPEAT] = {5, 7, 7, 5, 3, 1, 1, 3, 5, 7, 7, 5, 3, 1, 1, 3},
                                          [WRAP_CLAMP] = {0, 0, 0, 0, 0, 0, 1, 3, 5, 7, 8, 8, 8, 8, 8, 8},
                                          [WRAP_MIRROR] = {3, 1, 0, 0, 0, 0, 1, 3, 5, 7, 8, 8, 8, 8, 7, 5}};
    for (TextureWrap wrap = WRAP_REPEAT; wrap <= WRAP_MIRROR; wrap++) {
        Scene *scene = floor_scene(glowing(1, 0), 5);
        SceneTexture *map = &scene->materials[0].textures[SLOT_EMISSION];
        *map = new_texture(scene, 2, 1, texels[0]);
        map->wrap_u = wrap;
        map->uv_transform[0][0] = 2;
        map->uv_transform[0][2] = -0.5f;
        Rendering rendering = render_scene(scene, ONE_CENTRED_SAMPLE);
        for (uint32_t x = 0; x < 16; x++)
            assert_near(rendering_pixel(&rendering, x, 3).y, 0.502886 * eighths[wrap][x] / 8, 1.0 / 256);
        fluence_scene_destroy(scene);
    }
}

int main(int argc, char **argv) {
    choose_device_under_test(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_scene_shows_its_sky),
        cmocka_unit_test(a_convex_body_in_a_furnace_shows_its_albedo),
        cmocka_unit_test(what_absorbs_nothing_vanishes_in_a_furnace),
        cmocka_unit_test(a_wall_under_half_a_sky_is_half_lit),
        cmocka_unit_test(a_closed_box_sums_a_series_by_depth),
        cmocka_unit_test(a_square_lamp_gives_its_form_factor),
        cmocka_unit_test(a_point_light_falls_off_and_casts_a_shadow),
        cmocka_unit_test(slivers_do_not_shadow_themselves),
        cmocka_unit_test(textures_wrap_and_filter_in_linear_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
