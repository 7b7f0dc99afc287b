/* Which primitives the scene draws, and where. Planning and placing are serial; the decoding between is not. */
#pragma once

#include "import/gltf/primitive.h"

typedef struct Geometry {
    Document *document;
    struct Placement *placements; /* One for each visible node with a mesh. */
    Primitive *primitives;        /* Each becomes the scene's mesh of the same index, until empty ones are dropped. */
    uint32_t placement_count, primitive_count;
} Geometry;

/* Nodes share a mesh's primitives unless a skin or morph weights of their own reshape them. */
bool node_reshapes_mesh(Json node);

/* Once for the file. */
bool rigid_meshes_create(Document *document);

/* Finds the primitives to decode, and asks for their materials. The tree has passed demand_check_memory. */
bool geometry_plan(Geometry *geometry, Document *document, const NodeTree *tree, Materials *materials);
/* Decodes one of them. Safe to call from many threads. */
bool geometry_decode(Geometry *geometry, uint32_t job);
/* Fills the scene's instances. */
bool geometry_place(Geometry *geometry);
