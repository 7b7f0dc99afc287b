/* The vertex attributes of one primitive, whether they lie in accessors or in a Draco stream. */
#pragma once

#include "import/gltf/accessor.h"
#include "import/gltf/draco.h"

#define KHR_DRACO "KHR_draco_mesh_compression"

typedef struct Vertices {
    Document *document;
    Arena *arena; /* For what the mesh will point to. */
    Json primitive;
    Json morph_weights;
    DracoMesh *draco;
    uint32_t stored_count; /* In the file. */
    uint32_t count;        /* Of every attribute that is read. */
    const uint32_t *picks; /* Unless NULL, the stored vertex that each vertex is. */
} Vertices;

/* Close them whatever the outcome. */
bool vertices_open(Vertices *vertices, Document *document, Arena *arena, Json primitive, Json morph_weights);
void vertices_close(Vertices *vertices);

/* The primitive's indices, all in range; NULL if it has none. */
bool vertices_read_indices(const Vertices *vertices, Elements *indices);
/* An attribute with its morph targets applied; NULL if the primitive lacks it. */
bool vertices_read(const Vertices *vertices, const char *name, Form form, Arena *arena, Elements *elements);
/* Gives `elements` a copy of its values in the vertices' arena, which may be changed. */
bool vertices_unshare(const Vertices *vertices, Elements *elements);

Json vertices_attribute(const Vertices *vertices, const char *name);
