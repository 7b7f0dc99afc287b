#include "render/footprint.h"

#include "base/memory.h"
#include "kernel/geometry.h"

/* Making tangents renumbers the vertices, and leaves out those that no triangle has. */
static double mesh_bytes(const SceneMesh *mesh) {
    bool may_get_tangents = !mesh->tangents && (mesh->uvs[0] || mesh->uvs[1]);
    return (double)mesh->triangle_count * sizeof(Triangle) +
           (may_get_tangents ? 0 : (double)mesh->vertex_count * sizeof(Vertex));
}

bool footprint_check(const Scene *scene, double memory, Report *report) {
    Arena scratch = {0};
    bool *is_counted = ARENA_NEW(&scratch, bool, scene->mesh_count, report);
    if (!is_counted)
        return false;
    double bytes = (double)scene->instance_count * (sizeof(SceneInstance) + sizeof(Instance));
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const SceneInstance *instance = &scene->instances[i];
        if (instance->shape != SHAPE_MESH || is_counted[instance->mesh])
            continue;
        is_counted[instance->mesh] = true;
        bytes += mesh_bytes(&scene->meshes[instance->mesh]);
    }
    arena_release(&scratch);
    return memory_check(bytes, memory, scene->path, report);
}
