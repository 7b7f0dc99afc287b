/* glTF's materials to the scene's. Only those that are drawn are read. */
#pragma once

#include "import/gltf/texture.h"

/* What a primitive must know of its material. */
typedef struct MaterialUse {
    bool read;
    uint32_t index;                  /* In the scene. */
    uint32_t uv_sets[SCENE_UV_SETS]; /* The n of the TEXCOORD_n that each of the mesh's sets must hold. */
    uint32_t uv_set_count;
    bool needs_tangents;
} MaterialUse;

typedef struct Materials {
    Document *document;
    Images images;
    MaterialUse *uses; /* One for each of the file's, then one for the default. */
    uint32_t count;
    uint32_t variant; /* NO_INDEX if none is chosen. */
} Materials;

bool materials_create(Materials *materials, Document *document);
/* Adds the material of a primitive in the chosen variant, or the default, to the scene on its first use. */
const MaterialUse *materials_use(Materials *materials, Json primitive);
/* Call once the images are decoded. */
void materials_finish(Materials *materials);
