#include "scene/changes.h"

/* Whole structs are compared, so that no new field can be forgotten. Padding that differs would only cost time. */
static bool same_bytes(const void *a, const void *b, size_t size) {
    return a == b || size == 0 || (a && b && memcmp(a, b, size) == 0);
}

#define SAME_ARRAY(a, b, member, count)                                                                                \
    ((a)->count == (b)->count && same_bytes((a)->member, (b)->member, (a)->count * sizeof *(a)->member))

static bool same_mesh(const SceneMesh *a, const SceneMesh *b) {
    bool same = a->triangle_count == b->triangle_count &&
                same_bytes(a->indices, b->indices, sizeof(uint32_t[3]) * a->triangle_count) &&
                SAME_ARRAY(a, b, positions, vertex_count) && SAME_ARRAY(a, b, normals, vertex_count) &&
                SAME_ARRAY(a, b, tangents, vertex_count) && SAME_ARRAY(a, b, colors, vertex_count);
    for (int set = 0; set < SCENE_UV_SETS; set++)
        same = same && SAME_ARRAY(a, b, uvs[set], vertex_count);
    return same;
}

static bool same_geometry(const Scene *a, const Scene *b) {
    /* Panes are marked in the geometry, and only when there are lights to shine through them. */
    bool same = !a->light_count == !b->light_count && a->mesh_count == b->mesh_count &&
                SAME_ARRAY(a, b, instances, instance_count);
    for (uint32_t i = 0; same && i < a->mesh_count; i++)
        same = same_mesh(&a->meshes[i], &b->meshes[i]);
    return same;
}

SceneLayer scene_first_change(const Scene *before, const Scene *after) {
    if (!SAME_ARRAY(before, after, materials, material_count))
        return LAYER_LOOK;
    if (!same_geometry(before, after))
        return LAYER_GEOMETRY;
    return SAME_ARRAY(before, after, lights, light_count) ? LAYER_COUNT : LAYER_LIGHTS;
}
