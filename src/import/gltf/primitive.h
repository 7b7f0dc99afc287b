/* One glTF primitive to one posed triangle mesh. */
#pragma once

#include "import/gltf/material.h"
#include "import/gltf/skin.h"

typedef struct Primitive {
    Json json;
    Json morph_weights;
    const Skin *skin;            /* NULL if it is not skinned. */
    const MaterialUse *material; /* Decides which attributes are worth reading. NULL if it is skipped. */
} Primitive;

/* Warns if it is not. */
bool primitive_is_surface(Json json);
/* Leaves a zeroed mesh without triangles if there are none. Safe to call from many threads. */
bool primitive_decode(Document *document, const Primitive *primitive, SceneMesh *mesh);
