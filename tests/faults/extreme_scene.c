#include "faults/extreme_scene.h"

#include "support/random.h"

#include <float.h>

enum {
    MATERIALS = 5,
    MESHES = 4,
    SOUP_VERTICES = 24,
};

typedef struct Maker {
    Rng rng;
    Scene *scene;
    double size; /* Of most things in it. */
    Point centre;
} Maker;

/* ---- Numbers ---- */

static uint32_t below(Maker *maker, uint32_t count) {
    return rng_bits(&maker->rng) % count;
}

static bool one_in(Maker *maker, uint32_t count) {
    return below(maker, count) == 0;
}

#define ONE_OF(maker, ...)                                                                                             \
    ((const double[]){__VA_ARGS__})[below(maker, sizeof((const double[]){__VA_ARGS__}) / sizeof(double))]

/* From 0 to 1. */
static float share(Maker *maker) {
    double any = rng_between(&maker->rng, 0, 1), tiny = rng_magnitude(&maker->rng, 1e-45, 1e-3);
    return (float)ONE_OF(maker, 0, 0, 1, 1, 1, any, any, tiny, FLT_MIN, 0.01, 0.0100001, BELOW_ONE);
}

static float up_to(Maker *maker, double limit) {
    double any = rng_magnitude(&maker->rng, 1e-45, limit), usual = rng_magnitude(&maker->rng, 0.1, 100);
    return (float)ONE_OF(maker, 0, 1, usual, usual, any, any, limit);
}

static float either_sign(Maker *maker, float value) {
    return one_in(maker, 2) ? value : -value;
}

static Vec3 color(Maker *maker) {
    float red = share(maker), green = share(maker);
    return one_in(maker, 3) ? vec3_all(red) : vec3(red, green, share(maker));
}

static Vec3 color_up_to(Maker *maker, double limit) {
    Vec3 hue = color(maker);
    return vec3_scale(hue, up_to(maker, limit));
}

static float index_up_to(Maker *maker, double limit) {
    double any = rng_magnitude(&maker->rng, 1, limit);
    return (float)ONE_OF(maker, 1, 1.0000001, 1.001, 1.5, 1.5, 4, any, limit);
}

/* Often along an axis, so that things are met square on and edge on. */
static Point direction(Maker *maker) {
    static const Point axes[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    return one_in(maker, 2) ? axes[below(maker, 6)] : rng_direction(&maker->rng);
}

/* Often in the very place, or the very plane, of something else. */
static Point place(Maker *maker) {
    double distance = maker->size * ONE_OF(maker, 0, 1e-20, 1e-7, 0.25, 0.5, 0.5, 1, 1, 2);
    return point_add_scaled(maker->centre, direction(maker), distance);
}

/* ---- Materials ---- */

static SceneTexture texture(Maker *maker) {
    uint8_t texels[3 * 2 * 4];
    for (size_t i = 0; i < sizeof texels; i++)
        texels[i] = (uint8_t)ONE_OF(maker, 0, 0, 1, 127, 128, 255, 255);
    SceneTexture map =
        one_in(maker, 3) ? new_texture(maker->scene, 1, 1, texels) : new_texture(maker->scene, 3, 2, texels);
    map.wrap_u = map.wrap_v = (TextureWrap)below(maker, 3);
    map.nearest = one_in(maker, 2);
    map.uv_set = one_in(maker, 8);
    for (int i = 0; i < 6; i++)
        if (one_in(maker, 24))
            map.uv_transform[i / 3][i % 3] = either_sign(maker, up_to(maker, FLT_MAX));
    return map;
}

static Layers layers(Maker *maker) {
    Layers layers = {.coat_roughness = share(maker)};
    layers.coat = one_in(maker, 2) ? share(maker) : 0;
    layers.coat_normal_scale = either_sign(maker, up_to(maker, 1e6));
    layers.sheen_color = one_in(maker, 2) ? color(maker) : vec3_all(0);
    layers.sheen_roughness = share(maker);
    layers.anisotropy = one_in(maker, 2) ? share(maker) : 0;
    layers.anisotropy_direction = circle_point(1, share(maker));
    layers.film = one_in(maker, 2) ? share(maker) : 0;
    layers.film_ior = index_up_to(maker, 1e3);
    layers.film_thickness = up_to(maker, 1e6);
    layers.film_thinnest = up_to(maker, 1e6);
    layers.translucency = one_in(maker, 2) ? share(maker) : 0;
    layers.translucent_color = color(maker);
    return layers;
}

static void add_interior(Maker *maker, SceneMaterial *material) {
    material->transmission = share(maker);
    material->solid = one_in(maker, 2);
    material->absorption = one_in(maker, 2) ? color_up_to(maker, FLT_MAX) : vec3_all(0);
    material->dispersion = one_in(maker, 2) ? up_to(maker, 1e6) : 0;
}

/* A plain scene has no layers and few textures, so that the kernels for such scenes are run too. */
static SceneMaterial material(Maker *maker, bool plain) {
    SceneMaterial material = scene_default_material();
    material.base_color = color(maker);
    material.metallic = one_in(maker, 2) ? share(maker) : 0;
    material.roughness = share(maker);
    material.specular = share(maker);
    material.specular_color = one_in(maker, 2) ? color_up_to(maker, FLT_MAX) : vec3_all(1);
    material.ior = one_in(maker, 8) ? 0 : index_up_to(maker, 1e6);
    material.normal_scale = either_sign(maker, up_to(maker, 1e6));
    material.emission = one_in(maker, 3) ? color_up_to(maker, FLT_MAX) : vec3_all(0);
    if (one_in(maker, plain ? 12 : 2))
        add_interior(maker, &material);
    material.double_sided = material.solid || !one_in(maker, 4);
    for (int slot = 0; slot < (plain ? SLOT_EMISSION + 1 : SLOT_COUNT); slot++)
        if (one_in(maker, plain ? 16 : 4))
            material.textures[slot] = texture(maker);
    if (plain)
        return material;
    material.layers = layers(maker);
    material.alpha_mode = one_in(maker, 2) ? (AlphaMode)below(maker, 3) : ALPHA_OPAQUE;
    material.alpha = share(maker);
    material.alpha_cutoff = share(maker);
    material.unlit = one_in(maker, 16);
    return material;
}

/* ---- Geometry ---- */

/* Points, needles, slivers and doubles, among whole triangles. */
static uint32_t add_soup(Maker *maker) {
    Vec3 corners[SOUP_VERTICES];
    for (uint32_t i = 0; i < SOUP_VERTICES; i++) {
        Vec3 any = point_to_vec3(rng_point(&maker->rng, 0.5));
        Vec3 line = i < 2 ? any : vec3_mix(corners[i - 1], corners[i - 2], share(maker));
        Vec3 sliver = vec3_add_scaled(line, any, (float)ONE_OF(maker, 0, 1e-30, 1e-7, 1e-4));
        corners[i] = i >= 3 && one_in(maker, 8) ? corners[i - 3] : one_in(maker, 3) ? sliver : any;
    }
    return add_mesh(maker->scene, corners, SOUP_VERTICES, NULL, SOUP_VERTICES / 3);
}

/* `width` numbers for each vertex. */
static void *attribute(Maker *maker, const SceneMesh *mesh, uint32_t width) {
    size_t count = (size_t)mesh->vertex_count * width;
    Report *report = fluence_report_create(false);
    float *values = ARENA_NEW(&maker->scene->arena, float, count, report);
    assert_succeeds(values, report);
    fluence_report_destroy(report);
    double limit = ONE_OF(maker, 1, 1, 1e6, FLT_MAX);
    for (size_t i = 0; i < count; i++)
        values[i] = either_sign(maker, limit > 1 ? up_to(maker, limit) : share(maker));
    return values;
}

static void add_any_mesh(Maker *maker, bool plain) {
    Scene *scene = maker->scene;
    uint32_t kind = below(maker, 4);
    SceneMesh *mesh = &scene->meshes[kind == 0   ? add_quad_mesh(scene)
                                     : kind == 1 ? add_box_mesh(scene)
                                     : kind == 2 ? add_sphere_mesh(scene, 3, 4)
                                                 : add_soup(maker)];
    mesh->normals = one_in(maker, 3) ? NULL : one_in(maker, 2) ? mesh->positions : attribute(maker, mesh, 3);
    mesh->tangents = mesh->normals && one_in(maker, 2) ? attribute(maker, mesh, 4) : NULL;
    mesh->uvs[0] = one_in(maker, 2) ? attribute(maker, mesh, 2) : mesh->uvs[0];
    mesh->uvs[1] = !plain && one_in(maker, 4) ? attribute(maker, mesh, 2) : NULL;
    mesh->colors = !plain && one_in(maker, 4) ? attribute(maker, mesh, 4) : NULL;
}

/* Uneven, mirrored, sheared or singular. */
static Transform transform(Maker *maker) {
    double size =
        one_in(maker, 8) ? rng_magnitude(&maker->rng, 1e-12, 1e12) : maker->size * ONE_OF(maker, 1, 1, 4, 0.3);
    Point centre = place(maker), axes[3];
    Transform even = facing(centre, direction(maker), size);
    for (int i = 0; i < 3; i++) {
        double squeeze = rng_magnitude(&maker->rng, 1e-24, 1);
        axes[i] = one_in(maker, 12) ? point_add_scaled((Point){0}, direction(maker), size) : transform_column(&even, i);
        axes[i] =
            point_add_scaled((Point){0}, axes[i], one_in(maker, 4) ? ONE_OF(maker, -1, -1, 0, squeeze, squeeze) : 1);
    }
    return transform_from_columns(axes[0], axes[1], axes[2], centre);
}

static void add_any_instance(Maker *maker, bool plain) {
    ShapeKind shape = one_in(maker, plain ? 8 : 3) ? SHAPE_SPHERE + below(maker, 2) : SHAPE_MESH;
    uint32_t material = below(maker, MATERIALS);
    SceneInstance *instance = add_shape(maker->scene, shape, material, transform(maker));
    instance->mesh = below(maker, MESHES);
    if (plain)
        return;
    instance->light_group = below(maker, 2);
    instance->light_mask = one_in(maker, 8) ? 1 : ~0u;
    instance->light_only = shape == SHAPE_MESH && one_in(maker, 8);
}

/* ---- Light and view ---- */

static void add_any_light(Maker *maker) {
    SceneLight light = {.kind = (PunctualKind)below(maker, 3)};
    light.position = place(maker);
    if (one_in(maker, 8))
        light.position = point_add_scaled(light.position, direction(maker), up_to(maker, FLT_MAX));
    light.direction = direction(maker);
    light.intensity = color_up_to(maker, FLT_MAX);
    light.range = one_in(maker, 2) ? up_to(maker, FLT_MAX) : 0;
    light.outer_angle = share(maker) * PI / 2;
    light.inner_angle = share(maker) * light.outer_angle;
    light.smoothstep_edge = one_in(maker, 2);
    light.light_group = below(maker, 2);
    add_light(maker->scene, light);
}

static void add_sky(Maker *maker) {
    uint32_t width = 1 + below(maker, 4), height = 1 + below(maker, 3);
    Vec3 *texels = set_sky_map(maker->scene, width, height);
    double limit = ONE_OF(maker, 100, FLT_MAX);
    for (uint32_t i = 0; i < width * height; i++)
        texels[i] = color_up_to(maker, limit);
    maker->scene->environment.strength = one_in(maker, 4) ? up_to(maker, FLT_MAX) : 1;
    maker->scene->environment.rotation = either_sign(maker, up_to(maker, 1e36));
}

static void add_camera(Maker *maker, fluence_camera_options *options) {
    Point forward = direction(maker);
    double distance = maker->size * ONE_OF(maker, 0, 0.5, 1, 1, 1.5, 1.5, 2, 2, 2, 3, 10, 1e3);
    SceneCamera *camera =
        set_camera(maker->scene, (Point){0}, forward, ONE_OF(maker, 0, 30, 45, 45, 45, 45, 45, 90, 1e-30, 179.9999999));
    camera->eye = point_add_scaled(maker->centre, forward, -distance);
    camera->target_distance = distance;
    camera->half_height = one_in(maker, 4) ? fmax(maker->size * up_to(maker, 1e3), 1e-45) : maker->size;
    if (one_in(maker, 6)) {
        options->lens = FLUENCE_LENS_THIN;
        options->aperture = one_in(maker, 2) ? maker->size * up_to(maker, 1e3) : maker->size * share(maker);
        options->focus = one_in(maker, 2) ? up_to(maker, FLT_MAX) : 0;
    } else if (camera->fovy > 0 && one_in(maker, 40)) {
        options->lens = FLUENCE_LENS_REAL;
        options->lens_file = fluence_shipped_lens(below(maker, 2));
        options->units_per_meter = maker->size * ONE_OF(maker, 1e-9, 1e-3, 0.1);
        options->f_stop = ONE_OF(maker, 0, 256);
        options->weight = (fluence_camera_weight)below(maker, 2);
        options->no_exit_pupil = true;
        options->focus = 10 * maker->size;
    }
}

static fluence_frame_options frame_options(Maker *maker) {
    fluence_frame_options frame = {.seed = rng_bits(&maker->rng)};
    frame.depth = (uint32_t)ONE_OF(maker, 2, 8, 8, 8, 40);
    frame.brdf = one_in(maker, 6) ? FLUENCE_BRDF_GLTF : FLUENCE_BRDF_CONSERVING;
    frame.transparent = one_in(maker, 4);
    frame.clamp = one_in(maker, 8) ? up_to(maker, FLT_MAX) : 0;
    frame.no_antialiasing = one_in(maker, 4);
    frame.no_roulette = one_in(maker, 4);
    frame.no_light_sampling = one_in(maker, 12);
    return frame;
}

Scene *extreme_scene(uint32_t seed, fluence_frame_options *frame) {
    Maker maker = {{seed}, .scene = new_scene()};
    maker.size = one_in(&maker, 2)   ? 1
                 : one_in(&maker, 4) ? ONE_OF(&maker, 1e-12, 1e12)
                                     : rng_magnitude(&maker.rng, 1e-12, 1e12);
    maker.centre = one_in(&maker, 4) ? rng_point(&maker.rng, maker.size) : (Point){0};
    bool plain = one_in(&maker, 3);
    for (int i = 0; i < MATERIALS; i++)
        add_material(maker.scene, material(&maker, plain));
    for (int i = 0; i < MESHES; i++)
        add_any_mesh(&maker, plain);
    for (uint32_t i = 1 + below(&maker, 10); i > 0; i--)
        add_any_instance(&maker, plain);
    maker.scene->instances->ground = !plain && one_in(&maker, 8);
    for (uint32_t i = one_in(&maker, plain ? 6 : 2) ? 1 + below(&maker, 5) : 0; i > 0; i--)
        add_any_light(&maker);
    if (!one_in(&maker, 3))
        add_sky(&maker);
    *frame = frame_options(&maker);
    add_camera(&maker, &frame->camera);
    finish_scene(maker.scene);
    return maker.scene;
}
