/* One glTF primitive to one posed triangle mesh. */
#pragma once

#include "import/gltf/material.h"
#include "import/gltf/skin.h"

typedef enum Mode {
    MODE_POINTS = 0,
    MODE_TRIANGLES = 4,
    MODE_STRIP = 5,
    MODE_FAN = 6
} Mode;

/* A primitive that no pose reshapes, so that it is decoded only once. Zero until then. */
typedef struct RigidMesh {
    SceneMesh mesh;
    MaterialUse material;
} RigidMesh;

typedef struct Primitive {
    Json json;
    Json morph_weights;
    const Skin *skin;            /* NULL if it is not skinned. */
    const MaterialUse *material; /* Decides which attributes are worth reading. NULL if it is skipped. */
    RigidMesh *rigid;            /* NULL if a pose may reshape it. */
} Primitive;

/* Warns if it is not. */
bool primitive_is_surface(Json json);
/* Leaves a zeroed mesh without triangles if there are none. Safe to call from many threads. */
bool primitive_decode(Document *document, const Primitive *primitive, SceneMesh *mesh);
