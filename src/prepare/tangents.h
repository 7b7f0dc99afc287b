/* Tangents for meshes that have a normal map and bring none. */
#pragma once

#include "scene/scene.h"

/* `result` is `mesh` with MikkTSpace-compatible tangents for `uv_set`, which the mesh must have. Vertices are split
 * where their corners' tangents differ, a flat mesh gains its faces' normals, and triangles keep their order. New
 * arrays live in `arena`. */
bool tangents_generate(const SceneMesh *mesh, uint32_t uv_set, uint32_t threads, Arena *arena, SceneMesh *result,
                       Report *report);
