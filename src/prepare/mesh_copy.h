/* Meshes to the kernel's vertices and triangles. */
#pragma once

#include "prepare/stages.h"

/* One appearance of a mesh in those arrays: baked into the world for one instance, or shared as it is. */
typedef struct MeshCopy {
    const SceneMesh *mesh;
    uint32_t instance; /* NO_INDEX when shared. */
    uint32_t first_vertex, first_triangle;
} MeshCopy;

/* The instance's transform into the kernel's recentred world. */
Transform instance_to_world(const Preparation *preparation, uint32_t instance);

static inline bool mesh_has_extras(const SceneMesh *mesh) {
    return mesh->uvs[1] || mesh->colors;
}

/* Allocates and fills the result's arrays, whose counts are set. `copies` tile them in order. */
bool mesh_copies_write(Preparation *preparation, const MeshCopy *copies, size_t count);
