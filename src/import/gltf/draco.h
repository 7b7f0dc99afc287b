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

/* NULL, with `problem` set, on failure. */
DracoMesh *draco_decode(const uint8_t *data, size_t size, char problem[DRACO_PROBLEM_SIZE]);
void draco_destroy(DracoMesh *mesh);

/* The layouts point into the mesh. Three indices a triangle, which nothing has checked. */
Layout draco_indices(const DracoMesh *mesh);
uint32_t draco_vertex_count(const DracoMesh *mesh);
/* False if no attribute of a type that glTF knows has that id. */
bool draco_attribute(const DracoMesh *mesh, uint32_t id, Layout *layout);

#ifdef __cplusplus
}
#endif
