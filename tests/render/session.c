#include "render/session.h"

#include "support/random.h"

static void add_materials(Scene *scene) {
    static const uint8_t texels[4][4] = {{250, 30, 30, 255}, {30, 250, 30, 0}, {30, 30, 250, 140}, {99, 99, 99, 255}};
    SceneMaterial veil = matte(0.9f), tinted = glass(1.5f, 0.2f);
    veil.textures[SLOT_BASE_COLOR] = new_texture(scene, 2, 2, texels[0]);
    veil.alpha_mode = ALPHA_BLEND;
    tinted.absorption = vec3(0.1f, 0.5f, 2);
    SceneMaterial materials[] = {matte(0.7f), veil, tinted, metal(0.9f, 0.3f), glowing(2, 0.2f)};
    for (int i = 0; i < 5; i++)
        add_material(scene, materials[i]);
}

Scene *busy_scene(void) {
    Scene *scene = new_scene();
    scene->width = 45;
    scene->height = 37;
    add_materials(scene);
    uint32_t quad = add_quad_mesh(scene), ball = add_sphere_mesh(scene, 5, 8);
    scene->meshes[ball].normals = scene->meshes[ball].positions;
    /* Tilted, since the frame about a normal with z = 0 turns over with the sign of that zero. */
    add_instance(scene, quad, 0, facing((Point){0, -0.6, 0}, (Point){0, 1, 0.01}, 8));

    Rng rng = {0};
    for (uint32_t i = 0; i < 15; i++) {
        uint32_t row = i / 4, material = i % 5;
        Transform place = facing((Point){i % 4 - 1.5, 0, row - 1.5}, rng_direction(&rng), 0.6);
        Transform stretch =
            transform_from_columns((Point){i % 2 ? -1 : 1, 0, 0}, (Point){0, 1.4, 0}, (Point){0, 0, 0.8}, (Point){0});
        ShapeKind shape = i % 3 || material == 1 ? SHAPE_MESH : i % 2 ? SHAPE_SPHERE : SHAPE_CUBE;
        add_shape(scene, shape, material, transform_compose(&place, &stretch))->mesh = material == 1 ? quad : ball;
    }
    add_light(scene, (SceneLight){PUNCTUAL_POINT, {1, 3, 2}, {0, -1, 0}, .intensity = {9, 7, 5}});
    set_sky_map(scene, 4, 4)[5] = vec3(2, 3, 4);
    set_camera(scene, (Point){1, 3, 4}, (Point){0}, 45);
    finish_scene(scene);
    return scene;
}

Session session_open(fluence_renderer_options options, const Scene *scene) {
    fluence_report *report = fluence_report_create(true);
    fluence_renderer *renderer = fluence_renderer_create(&options, report);
    assert_succeeds(renderer && fluence_renderer_set_scene(renderer, scene, report), report);
    return (Session){report, renderer};
}

void session_close(Session session) {
    fluence_renderer_destroy(session.renderer);
    fluence_report_destroy(session.report);
}

size_t session_bytes(Session session) {
    fluence_stats stats = fluence_renderer_stats(session.renderer);
    return 3 * sizeof(float) * stats.width * stats.height;
}

float *session_render(Session session, fluence_frame_options options) {
    assert_succeeds(fluence_render(session.renderer, &options, session.report), session.report);
    size_t bytes = session_bytes(session);
    return memcpy(test_malloc(bytes), fluence_renderer_pixels(session.renderer), bytes);
}

void assert_renders(Session session, fluence_frame_options options, const float *expected) {
    float *pixels = session_render(session, options);
    assert_memory_equal(pixels, expected, session_bytes(session));
    test_free(pixels);
}
