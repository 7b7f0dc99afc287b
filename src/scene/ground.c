#include "scene/ground.h"

#include "scene/bounds.h"

/* Both in diagonals of the model's bounds. The gap lets a model's own flat base win over the ground. */
#define GROUND_REACH 50.0
#define GROUND_GAP 1e-4

static const Vec3 CORNERS[] = {{-1, 0, -1}, {-1, 0, 1}, {1, 0, 1}, {1, 0, -1}};
static const uint32_t INDICES[] = {0, 1, 2, 0, 2, 3};

/* A copy with room for one more. */
static void *grown(Arena *arena, const void *items, size_t count, size_t size, Report *report) {
    void *copy = arena_allocate(arena, count + 1, size, report);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

/* Matte grey, and one-sided, so that a camera below it sees the model. */
static SceneMaterial ground_material(void) {
    SceneMaterial material = scene_default_material();
    material.base_color = vec3_all(0.5f);
    material.metallic = material.specular = 0;
    return material;
}

static Transform ground_transform(Bounds model) {
    Point centre = bounds_center(model);
    double diagonal = 2 * bounds_radius(model), reach = GROUND_REACH * diagonal;
    centre.y = model.min.y - GROUND_GAP * diagonal;
    return transform_from_columns((Point){reach, 0, 0}, (Point){0, reach, 0}, (Point){0, 0, reach}, centre);
}

bool scene_add_ground(Scene *scene, Bounds model, Report *report) {
    Arena *arena = &scene->arena;
    scene->meshes = grown(arena, scene->meshes, scene->mesh_count, sizeof(SceneMesh), report);
    scene->materials = grown(arena, scene->materials, scene->material_count, sizeof(SceneMaterial), report);
    scene->instances = grown(arena, scene->instances, scene->instance_count, sizeof(SceneInstance), report);
    if (!scene->meshes || !scene->materials || !scene->instances)
        return false;
    scene->instances[scene->instance_count++] = (SceneInstance){.to_world = ground_transform(model),
                                                                .shape = SHAPE_MESH,
                                                                .mesh = scene->mesh_count,
                                                                .material = scene->material_count,
                                                                .light_mask = UINT32_MAX,
                                                                .ground = true};
    scene->meshes[scene->mesh_count++] =
        (SceneMesh){.vertex_count = 4, .triangle_count = 2, .indices = INDICES, .positions = CORNERS};
    scene->materials[scene->material_count++] = ground_material();
    return true;
}
