/* A C face on Draco's decoder. */
#pragma once

#include "import/gltf/layout.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    DRACO_PROBLEM_SIZE = 256
};

typedef struct DracoMesh DracoMesh;

/* NULL, with `problem` set, on failure, or if the stream declares over `most` triangles or vertices. Without
 * `keep_types` it is faster, but integers may be widened to 32 bits. */
DracoMesh *draco_decode(const uint8_t *data, size_t size, uint64_t most, bool keep_types,
                        char problem[DRACO_PROBLEM_SIZE]);
void draco_destroy(DracoMesh *mesh);

/* The layouts point into the mesh. Three indices a triangle, which nothing has checked. */
Layout draco_indices(const DracoMesh *mesh);
uint32_t draco_vertex_count(const DracoMesh *mesh);
/* The layout lasts until the next call. False, with `problem` set, on failure. */
bool draco_attribute(DracoMesh *mesh, uint32_t id, Layout *layout, char problem[DRACO_PROBLEM_SIZE]);

#ifdef __cplusplus
}
#endif
