#include "support/scenes.h"

#include "scene/bounds.h"
#include "scene/view.h"

#include <stdlib.h>

/* Of each kind. The arrays never move, so pointers into them stay good. */
enum {
    MOST_ITEMS = 8192
};

static void *allocate(Scene *scene, size_t count, size_t size) {
    Report *report = fluence_report_create(false);
    void *memory = arena_allocate(&scene->arena, count, size, report);
    assert_succeeds(memory, report);
    fluence_report_destroy(report);
    return memory;
}

static void *copy_of(Scene *scene, const void *source, size_t count, size_t size) {
    return memcpy(allocate(scene, count, size), source, count * size);
}

static uint32_t next_index(uint32_t *count) {
    assert_true(*count < MOST_ITEMS);
    return (*count)++;
}

Scene *new_scene(void) {
    Scene *scene = malloc(sizeof *scene);
    if (!scene)
        abort();
    *scene = (Scene){.path = "test", .name = "test", .width = 16, .height = 16, .depth = 8};
    scene->meshes = allocate(scene, MOST_ITEMS, sizeof *scene->meshes);
    scene->instances = allocate(scene, MOST_ITEMS, sizeof *scene->instances);
    scene->materials = allocate(scene, MOST_ITEMS, sizeof *scene->materials);
    scene->lights = allocate(scene, MOST_ITEMS, sizeof *scene->lights);
    scene->cameras = allocate(scene, 1, sizeof *scene->cameras);
    return scene;
}

/* ---- Materials ---- */

SceneMaterial metal(float color, float roughness) {
    SceneMaterial material = scene_default_material();
    material.base_color = vec3_all(color);
    material.roughness = roughness;
    material.double_sided = true;
    return material;
}

SceneMaterial matte(float albedo) {
    SceneMaterial material = metal(albedo, 1);
    material.metallic = material.specular = 0;
    return material;
}

SceneMaterial glowing(float radiance, float albedo) {
    SceneMaterial material = matte(albedo);
    material.emission = vec3_all(radiance);
    return material;
}

SceneMaterial glass(float ior, float roughness) {
    SceneMaterial material = metal(1, roughness);
    material.metallic = 0;
    material.transmission = 1;
    material.ior = ior;
    material.solid = true;
    return material;
}

SceneTexture new_texture(Scene *scene, uint32_t width, uint32_t height, const uint8_t *texels) {
    SceneImage image = {width, height, .texels = copy_of(scene, texels, (size_t)width * height, 4)};
    scene->image_count++;
    return (SceneTexture){copy_of(scene, &image, 1, sizeof image), .uv_transform = {{1, 0, 0}, {0, 1, 0}}};
}

uint32_t add_material(Scene *scene, SceneMaterial material) {
    uint32_t index = next_index(&scene->material_count);
    scene->materials[index] = material;
    return index;
}

/* ---- Meshes ---- */

uint32_t add_mesh(Scene *scene, const Vec3 *positions, uint32_t vertex_count, const uint32_t *indices,
                  uint32_t triangle_count) {
    uint32_t *corners = allocate(scene, triangle_count, 3 * sizeof *corners);
    for (uint32_t i = 0; i < 3 * triangle_count; i++)
        corners[i] = indices ? indices[i] : i;
    uint32_t index = next_index(&scene->mesh_count);
    scene->meshes[index] = (SceneMesh){vertex_count, triangle_count, corners,
                                       .positions = copy_of(scene, positions, vertex_count, sizeof *positions)};
    return index;
}

uint32_t add_quad_mesh(Scene *scene) {
    static const Vec3 positions[] = {{-0.5f, -0.5f, 0}, {0.5f, -0.5f, 0}, {0.5f, 0.5f, 0}, {-0.5f, 0.5f, 0}};
    static const Vec2 uvs[] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    uint32_t index = add_mesh(scene, positions, 4, (const uint32_t[]){0, 1, 2, 0, 2, 3}, 2);
    scene->meshes[index].uvs[0] = uvs;
    return index;
}

uint32_t add_box_mesh(Scene *scene) {
    static const uint32_t indices[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                       2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    Vec3 positions[8];
    for (int i = 0; i < 8; i++)
        positions[i] = vec3(i & 1 ? 0.5f : -0.5f, i & 2 ? 0.5f : -0.5f, i & 4 ? 0.5f : -0.5f);
    return add_mesh(scene, positions, 8, indices, 12);
}

/* Each pole is one vertex. */
static uint32_t sphere_vertex(uint32_t rings, uint32_t sectors, uint32_t ring, uint32_t sector) {
    return ring == 0 ? 0 : ring == rings ? 1 : 2 + (ring - 1) * sectors + sector % sectors;
}

uint32_t add_sphere_mesh(Scene *scene, uint32_t rings, uint32_t sectors) {
    uint32_t vertex_count = 2 + (rings - 1) * sectors, triangle_count = 2 * (rings - 1) * sectors;
    Vec3 *positions = allocate(scene, vertex_count, sizeof *positions);
    uint32_t *indices = allocate(scene, triangle_count, 3 * sizeof *indices), *next = indices;
    positions[0] = vec3(0, 0, 0.5f);
    positions[1] = vec3(0, 0, -0.5f);
    for (uint32_t ring = 1; ring < rings; ring++)
        for (uint32_t sector = 0; sector < sectors; sector++, next += 6) {
            double polar = M_PI * ring / rings, angle = 2 * M_PI * sector / sectors, radius = sin(polar) / 2;
            uint32_t own = sphere_vertex(rings, sectors, ring, sector);
            uint32_t beside = sphere_vertex(rings, sectors, ring, sector + 1);
            uint32_t above = sphere_vertex(rings, sectors, ring - 1, sector);
            uint32_t below = sphere_vertex(rings, sectors, ring + 1, sector + 1);
            positions[own] = point_to_vec3((Point){radius * cos(angle), radius * sin(angle), cos(polar) / 2});
            memcpy(next, (uint32_t[]){own, beside, above, own, below, beside}, 6 * sizeof *next);
        }
    return add_mesh(scene, positions, vertex_count, indices, triangle_count);
}

/* ---- Placing things ---- */

Transform placed(Point centre, double size) {
    return transform_from_columns((Point){size, 0, 0}, (Point){0, size, 0}, (Point){0, 0, size}, centre);
}

Transform facing(Point centre, Point front, double size) {
    Point z = point_normalize_or(front, front);
    Point x = point_normalize_or(point_cross((Point){0, 1, 0}, z), (Point){1, 0, 0});
    Transform turned = transform_from_columns(x, point_cross(z, x), z, centre), scaled = placed((Point){0}, size);
    return transform_compose(&turned, &scaled);
}

SceneInstance *add_shape(Scene *scene, ShapeKind shape, uint32_t material, Transform to_world) {
    SceneInstance *instance = &scene->instances[next_index(&scene->instance_count)];
    *instance = (SceneInstance){to_world, shape, .material = material, .light_mask = ~0u};
    return instance;
}

SceneInstance *add_instance(Scene *scene, uint32_t mesh, uint32_t material, Transform to_world) {
    SceneInstance *instance = add_shape(scene, SHAPE_MESH, material, to_world);
    instance->mesh = mesh;
    return instance;
}

/* ---- Light and view ---- */

void add_light(Scene *scene, SceneLight light) {
    scene->lights[next_index(&scene->light_count)] = light;
}

Vec3 *set_sky_map(Scene *scene, uint32_t width, uint32_t height) {
    Vec3 *texels = allocate(scene, (size_t)width * height, sizeof *texels);
    scene->environment = (SceneEnvironment){width, height, texels, .strength = 1};
    return texels;
}

void set_sky(Scene *scene, Vec3 radiance) {
    *set_sky_map(scene, 1, 1) = radiance;
}

SceneCamera *set_camera(Scene *scene, Point eye, Point target, double fovy) {
    scene->camera_count = 1;
    *scene->cameras = (SceneCamera){.name = "", .eye = eye, .fovy = fovy * RADIANS_PER_DEGREE, .half_height = 1};
    assert_true(camera_aim(scene->cameras, target));
    return scene->cameras;
}

/* ---- Using a scene ---- */

void finish_scene(Scene *scene) {
    Report *report = fluence_report_create(false);
    assert_succeeds(scene_find_bounds(scene, 1, report), report);
    fluence_report_destroy(report);
}

PreparedScene prepare_for_test(Scene *scene, bool flatten) {
    finish_scene(scene);
    Report *report = fluence_report_create(false);
    PrepareOptions options = {.threads = 1, .flatten_budget = flatten ? UINT64_MAX : 0, .compensate_environment = true};
    PreparedScene prepared;
    assert_succeeds(prepare_scene(scene, &options, &prepared, report), report);
    fluence_report_destroy(report);
    return prepared;
}
