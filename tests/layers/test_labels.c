/* Labels and guides, against geometry that can be worked out by hand. */
#include "render/renderer.h"
#include "render/session.h"

enum {
    SIDE = 16,
    MIDDLE = 8 * SIDE + 8
};

static const float *floats(Session session, fluence_layer layer) {
    return fluence_renderer_layer(session.renderer, layer);
}

static const uint32_t *ids(Session session, fluence_layer layer) {
    return fluence_renderer_layer(session.renderer, layer);
}

static Session labelled(Scene *scene, fluence_frame_options options) {
    finish_scene(scene);
    Session session = session_open(device_under_test(), scene);
    options.layers = FLUENCE_LAYERS_ALL;
    test_free(session_render(session, options));
    return session;
}

static void assert_triple(const float *found, double x, double y, double z, double tolerance) {
    assert_near(found[0], x, tolerance);
    assert_near(found[1], y, tolerance);
    assert_near(found[2], z, tolerance);
}

/* A card 4 wide, at depth 4 in a view that is 8 wide there, far from the origin and seen from behind. */
static void a_card_has_its_values_at_pixel_centres_whatever_the_lens(void **state) {
    (void)state;
    Scene *scene = new_scene();
    SceneMaterial material = metal(0.75f, 0.25f);
    material.id = 5;
    add_instance(scene, add_quad_mesh(scene), add_material(scene, material), placed((Point){100, 0, 0}, 4))->node_id =
        9;
    set_camera(scene, (Point){100, 0, -4}, (Point){100, 0, 0}, 90);
    Session session = labelled(
        scene, (fluence_frame_options){.samples = 1, .camera = {.lens = FLUENCE_LENS_THIN, .aperture = 1, .focus = 1}});
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        size_t row = i / SIDE;
        double x = (7.5 - (double)(i % SIDE)) / 2, y = (7.5 - (double)row) / 2, on = fabs(x) < 2 && fabs(y) < 2;
        assert_near(floats(session, FLUENCE_LAYER_DEPTH)[i], on * 4, 1e-5);
        assert_near(floats(session, FLUENCE_LAYER_DISTANCE)[i], on * sqrt(16 + x * x + y * y), 1e-5);
        assert_triple(floats(session, FLUENCE_LAYER_POSITION) + 3 * i, on * (100 + x), on * y, 0, 2e-5);
        assert_triple(floats(session, FLUENCE_LAYER_GEOMETRIC_NORMAL) + 3 * i, 0, 0, -on, 1e-6);
        assert_triple(floats(session, FLUENCE_LAYER_NORMAL) + 3 * i, 0, 0, -on, 1e-6);
        assert_triple(floats(session, FLUENCE_LAYER_BASE_COLOR) + 3 * i, on * 0.75, on * 0.75, on * 0.75, 0);
        assert_near(floats(session, FLUENCE_LAYER_ROUGHNESS)[i], on * 0.25, 0);
        assert_near(floats(session, FLUENCE_LAYER_METALNESS)[i], on, 0);
        assert_near(floats(session, FLUENCE_LAYER_UV)[2 * i], on * (0.5 + x / 4), 1e-5);
        assert_near(floats(session, FLUENCE_LAYER_UV)[2 * i + 1], on * (0.5 - y / 4), 1e-5);
        assert_near(ids(session, FLUENCE_LAYER_INSTANCE)[i], on, 0);
        assert_near(ids(session, FLUENCE_LAYER_NODE)[i], on * 9, 0);
        assert_near(ids(session, FLUENCE_LAYER_MATERIAL)[i], on * 5, 0);
    }
    session_close(session);
    fluence_scene_destroy(scene);
}

/* Instance 1 is a screen of that material, and instance 2 a wall behind it. */
static Scene *screened_wall(SceneMaterial screen) {
    Scene *scene = new_scene();
    uint32_t quad = add_quad_mesh(scene);
    add_instance(scene, quad, add_material(scene, screen), placed((Point){0, 0, 1}, 5));
    add_instance(scene, quad, add_material(scene, matte(0.5f)), placed((Point){0}, 5));
    set_camera(scene, (Point){0.01, 0, 4}, (Point){0.01, 0, 0}, 0);
    return scene;
}

static void glossiness_is_scaled_by_the_alpha_of_the_specular_map(void **state) {
    (void)state;
    SceneMaterial glossy = metal(1, 1 - 0.8f);
    glossy.mapped_glossiness = 0.8f;
    Scene *scene = screened_wall(glossy);
    scene->materials[0].textures[SLOT_SPECULAR_COLOR] = new_texture(scene, 1, 1, (const uint8_t[]){9, 9, 9, 102});
    Session session = labelled(scene, (fluence_frame_options){.samples = 1});
    assert_near(floats(session, FLUENCE_LAYER_ROUGHNESS)[MIDDLE], 1 - 0.8 * 0.4, 1e-5);
    session_close(session);
    fluence_scene_destroy(scene);
}

static void assert_labels_show(SceneMaterial screen, uint32_t instance) {
    Scene *scene = screened_wall(screen);
    Session session = labelled(scene, (fluence_frame_options){.samples = 1});
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_int_equal(ids(session, FLUENCE_LAYER_INSTANCE)[i], instance);
    session_close(session);
    fluence_scene_destroy(scene);
}

static SceneMaterial veil(AlphaMode mode, float alpha, float cutoff) {
    SceneMaterial material = matte(1);
    material.alpha_mode = mode;
    material.alpha = alpha;
    material.alpha_cutoff = cutoff;
    return material;
}

static void labels_show_the_first_surface_that_is_half_there(void **state) {
    (void)state;
    assert_labels_show(veil(ALPHA_BLEND, 0.5f, 0), 1);
    assert_labels_show(veil(ALPHA_BLEND, 0.49f, 0), 2);
    assert_labels_show(veil(ALPHA_MASK, 0.2f, 0.1f), 1);
    assert_labels_show(veil(ALPHA_MASK, 0.8f, 0.9f), 2);
    assert_labels_show(glass(1.5f, 0), 1);
}

static void labels_leave_the_light_as_it_is(void **state) {
    (void)state;
    Scene *scene = busy_scene();
    Session session = session_open(device_under_test(), scene);
    float *plain = session_render(session, (fluence_frame_options){.samples = 11});
    assert_null(floats(session, FLUENCE_LAYER_DEPTH));
    assert_renders(session, (fluence_frame_options){.samples = 11, .layers = FLUENCE_LAYERS_ALL}, plain);
    test_free(plain);
    session_close(session);
    fluence_scene_destroy(scene);
}

/* The camera looks down -z at a mirror, which shows a wall that faces -x. */
static void guides_follow_a_mirror(void **state) {
    (void)state;
    Scene *scene = new_scene();
    uint32_t quad = add_quad_mesh(scene);
    add_instance(scene, quad, add_material(scene, metal(1, 0)), facing((Point){0}, (Point){1, 0, 1}, 5));
    add_instance(scene, quad, add_material(scene, matte(0.25f)), facing((Point){4, 0, 0}, (Point){-1, 0, 0}, 5));
    set_camera(scene, (Point){0, 0, 4}, (Point){0}, 0);
    Session session = labelled(scene, (fluence_frame_options){.samples = 1});
    assert_int_equal(ids(session, FLUENCE_LAYER_INSTANCE)[MIDDLE], 1);

    Arena arena = {0};
    GuideImages guides;
    assert_succeeds(render_guides(session.renderer, 4, &arena, &guides, session.report), session.report);
    for (int i = 0; i < SIDE * SIDE; i++) {
        assert_triple((const float *)&guides.albedo[i], 0.25, 0.25, 0.25, 1e-4);
        assert_triple((const float *)&guides.normal[i], -1, 0, 0, 1e-4);
    }
    arena_release(&arena);
    session_close(session);
    fluence_scene_destroy(scene);
}

int main(int argc, char **argv) {
    choose_device_under_test(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_card_has_its_values_at_pixel_centres_whatever_the_lens),
        cmocka_unit_test(labels_show_the_first_surface_that_is_half_there),
        cmocka_unit_test(glossiness_is_scaled_by_the_alpha_of_the_specular_map),
        cmocka_unit_test(labels_leave_the_light_as_it_is),
        cmocka_unit_test(guides_follow_a_mirror),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
