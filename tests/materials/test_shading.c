/* Shading normals, and layers as a whole render shows them. */
#include "support/rendering.h"

static const fluence_frame_options CONVERGED = {.samples = 256};

/* Of radius 1, with few faces and the true sphere's normals. */
static void add_coarse_ball(Scene *scene, SceneMaterial material, uint32_t rings) {
    uint32_t mesh = add_sphere_mesh(scene, rings, rings * 3 / 2);
    scene->meshes[mesh].normals = scene->meshes[mesh].positions;
    add_instance(scene, mesh, add_material(scene, material), placed((Point){0}, 2));
}

static void add_plate(Scene *scene, SceneMaterial material) {
    add_instance(scene, add_quad_mesh(scene), add_material(scene, material), placed((Point){0}, 100));
}

/* A white surface that faces it shows 1. */
static void add_sun(Scene *scene, Point direction) {
    add_light(scene, (SceneLight){.kind = PUNCTUAL_DIRECTIONAL,
                                  .direction = point_normalize_or(direction, direction),
                                  .intensity = vec3_all(PI)});
}

static Scene *stage(Point eye) {
    Scene *scene = new_scene();
    set_camera(scene, eye, (Point){0}, 0);
    return scene;
}

static double finish_with_mean(Scene *scene, fluence_frame_options options) {
    double mean = render_mean(scene, options);
    fluence_scene_destroy(scene);
    return mean;
}

static SceneTexture one_texel(Scene *scene, uint8_t red, uint8_t green, uint8_t blue, uint8_t alpha) {
    return new_texture(scene, 1, 1, (const uint8_t[]){red, green, blue, alpha});
}

/* A sphere would show the cosine. The flat faces lie up to 6 % inside it, which only makes them brighter. */
static void a_coarse_ball_has_a_smooth_shadow_edge(void **state) {
    (void)state;
    Scene *scene = stage((Point){0, 0, 5});
    scene->width = scene->height = 64;
    add_coarse_ball(scene, matte(1), 8);
    add_sun(scene, (Point){-0.8, -0.6, 0});
    Rendering image = render_scene(scene, (fluence_frame_options){.samples = 1, .no_antialiasing = true});
    for (uint32_t i = 0; i < 64 * 64; i++) {
        uint32_t column = i % 64, row = i / 64;
        double x = (column + 0.5) / 32 - 1, y = 1 - (row + 0.5) / 32;
        if (hypot(x, y) < 0.8)
            assert_near(rendering_pixel(&image, column, row).x, 1.03 * fmax(0.8 * x + 0.6 * y, 0), 0.03);
    }
    fluence_scene_destroy(scene);
}

static void bent_normals_lose_no_light(void **state) {
    (void)state;
    SceneMaterial plastic = metal(1, 0.3f), coated = matte(1), pane = glass(1.5f, 0.4f);
    plastic.metallic = 0;
    coated.layers = (Layers){.coat = 1, .coat_roughness = 0.2f, .coat_normal_scale = 1};
    pane.solid = false;
    const SceneMaterial materials[] = {matte(1), metal(1, 0), metal(1, 0.5f), plastic, coated, pane, glass(1.5f, 0)};
    for (size_t i = 0; i < 2 * sizeof materials / sizeof *materials; i++) {
        Scene *scene = stage((Point){4, 0, 3});
        scene->depth = 64;
        set_sky(scene, vec3_all(1));
        SceneMaterial material = materials[i / 2];
        if (i % 2) {
            material.textures[SLOT_NORMAL] = one_texel(scene, 50, 160, 220, 255);
            material.textures[SLOT_COAT_NORMAL] = one_texel(scene, 200, 100, 230, 255);
            add_plate(scene, material);
        } else {
            /* A glass ball of 8 rings traps 1 % of the rays for good, as docs/materials.md says. */
            add_coarse_ball(scene, material, material.solid ? 16 : 8);
        }
        double mean = finish_with_mean(scene, CONVERGED);
        if (!(fabs(mean - 1) <= 0.01))
            fail_msg("material %zu on the %s returns %.4f", i / 2, i % 2 ? "plate" : "ball", mean);
    }
}

static void no_light_leaks_through_a_normal_map(void **state) {
    (void)state;
    Scene *scene = stage((Point){0, 0, 5});
    SceneMaterial material = matte(1);
    material.textures[SLOT_NORMAL] = one_texel(scene, 250, 128, 160, 255);
    add_plate(scene, material);
    add_sun(scene, (Point){-1, 0, 0.2});
    assert_near(finish_with_mean(scene, CONVERGED), 0, 0);
}

/* A grey floor below an endless plane that glows under a coat of weight c shows albedo (1 - c (F0 + (1 - F0) / 21)). */
static void a_coat_dims_emission_for_light_samples_too(void **state) {
    (void)state;
    for (int sampled = 0; sampled < 2; sampled++) {
        Scene *scene = stage((Point){0, 0, 0.5});
        scene->depth = 2;
        add_plate(scene, matte(0.5f));
        SceneMaterial lamp = glowing(1, 0);
        lamp.layers.coat = 1;
        lamp.textures[SLOT_COAT] = one_texel(scene, 204, 0, 0, 0);
        add_instance(scene, add_quad_mesh(scene), add_material(scene, lamp), placed((Point){0, 0, 1}, 200));
        double found = finish_with_mean(scene, (fluence_frame_options){.samples = 256, .no_light_sampling = !sampled});
        assert_near(found, 0.5 * (1 - 0.8 * (0.04 + 0.96 / 21)), 2e-3);
    }
}

/* The sun stands where only an untilted surface mirrors it. */
static double coat_highlight(TextureSlot mapped) {
    Scene *scene = stage((Point){0, 0, 5});
    SceneMaterial material = matte(0);
    material.layers = (Layers){.coat = 1, .coat_roughness = 0.3f, .coat_normal_scale = 1};
    material.textures[mapped] = one_texel(scene, 190, 128, 240, 255);
    add_plate(scene, material);
    add_sun(scene, (Point){0, 0, -1});
    scene->depth = 2;
    return finish_with_mean(scene, (fluence_frame_options){.samples = 1});
}

static void a_coat_follows_only_its_own_normal_map(void **state) {
    (void)state;
    assert_near(coat_highlight(SLOT_NORMAL), 0.04 / (4 * pow(0.3, 4)), 0.01);
    assert_near(coat_highlight(SLOT_COAT_NORMAL), 0, 0.01);
}

/* The sun is 45 degrees off, toward +x and +y alike. */
static double streak(float degrees, bool mapped_along_bitangent) {
    Scene *scene = stage((Point){0, 0, 5});
    SceneMaterial material = metal(1, 0.2f);
    material.layers =
        (Layers){.anisotropy = 0.8f, .anisotropy_direction = {cosf(degrees * PI / 180), sinf(degrees * PI / 180)}};
    if (mapped_along_bitangent)
        material.textures[SLOT_ANISOTROPY] = one_texel(scene, 128, 255, 255, 255);
    add_plate(scene, material);
    add_sun(scene, (Point){-1, -1, -sqrt(2)});
    return finish_with_mean(scene, (fluence_frame_options){.samples = 1});
}

static void streaks_turn_anticlockwise_from_the_tangent(void **state) {
    (void)state;
    double along = streak(45, false);
    assert_true(along > 100 * streak(-45, false));
    assert_near(streak(-45, true), along, 0.02 * along);
}

static void a_translucent_plate_is_lit_from_behind(void **state) {
    (void)state;
    Scene *scene = stage((Point){0, 0, 5});
    SceneMaterial material = matte(0.9f);
    material.layers = (Layers){.translucency = 0.5f, .translucent_color = {0.8f, 0.8f, 0.8f}};
    material.textures[SLOT_TRANSLUCENCY] = one_texel(scene, 0, 0, 0, 153);
    material.textures[SLOT_TRANSLUCENT_COLOR] = one_texel(scene, 128, 128, 128, 0);
    add_plate(scene, material);
    add_sun(scene, (Point){0, 0.6, 0.8});
    assert_near(finish_with_mean(scene, (fluence_frame_options){.samples = 1}), 0.5 * 0.6 * 0.8 * 0.21586 * 0.8, 3e-4);
}

/* A black plate in a white sky. */
static double reflectance(Layers layers, TextureSlot slot, const uint8_t texel[4]) {
    Scene *scene = stage((Point){4, 0, 3});
    set_sky(scene, vec3_all(1));
    SceneMaterial material = metal(0, 0.2f);
    material.metallic = 0;
    material.layers = layers;
    if (texel)
        material.textures[slot] = new_texture(scene, 1, 1, texel);
    add_plate(scene, material);
    return finish_with_mean(scene, (fluence_frame_options){.samples = 64});
}

static void maps_scale_their_factors_by_the_right_channel(void **state) {
    (void)state;
    const Layers whole = {.coat = 1,
                          .coat_roughness = 1,
                          .sheen_color = {1, 1, 1},
                          .sheen_roughness = 1,
                          .film = 1,
                          .film_ior = 2,
                          .film_thinnest = 50,
                          .film_thickness = 150};
    const uint8_t texel[4] = {51, 102, 153, 204};
    const TextureSlot slots[] = {SLOT_COAT, SLOT_COAT_ROUGHNESS, SLOT_SHEEN_COLOR, SLOT_SHEEN_ROUGHNESS,
                                 SLOT_FILM, SLOT_FILM_THICKNESS};
    Layers scaled[] = {whole, whole, whole, whole, whole, whole};
    scaled[0].coat = 0.2f;
    scaled[1].coat_roughness = 0.4f;
    scaled[2].sheen_color = vec3(0.033105f, 0.132868f, 0.318547f);
    scaled[3].sheen_roughness = 0.8f;
    scaled[4].film = 0.2f;
    scaled[5].film_thickness = 90;
    for (int i = 0; i < 6; i++)
        assert_near(reflectance(whole, slots[i], texel), reflectance(scaled[i], slots[i], NULL), 3e-4);
}

int main(int argc, char **argv) {
    choose_device_under_test(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_coarse_ball_has_a_smooth_shadow_edge),
        cmocka_unit_test(bent_normals_lose_no_light),
        cmocka_unit_test(no_light_leaks_through_a_normal_map),
        cmocka_unit_test(a_coat_dims_emission_for_light_samples_too),
        cmocka_unit_test(a_coat_follows_only_its_own_normal_map),
        cmocka_unit_test(streaks_turn_anticlockwise_from_the_tangent),
        cmocka_unit_test(a_translucent_plate_is_lit_from_behind),
        cmocka_unit_test(maps_scale_their_factors_by_the_right_channel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
