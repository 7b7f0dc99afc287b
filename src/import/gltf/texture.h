/* Textures and their images. Materials ask for them first; only those asked for are then decoded. */
#pragma once

#include "import/gltf/document.h"

typedef struct RoughnessImage RoughnessImage;

typedef struct Images {
    Document *document;
    SceneImage *slots;     /* One for each of the file's, and a last one that stays empty. No texels until decoded. */
    struct ImageUse *uses; /* Beside the slots. */
    uint32_t *wanted;      /* Indices of those to decode. */
    uint32_t count, wanted_count;
    const SceneImage *stand_in;
} Images;

/* Once for the file, so that each pose finds what earlier ones decoded. */
bool image_slots_create(Document *document);
bool images_create(Images *images, Document *document);

/* Reads a textureInfo that is present, and returns the number n of the TEXCOORD_n that it uses. */
uint32_t texture_read(Images *images, Json info, SceneTexture *texture);

/* For a requested image with glossiness in alpha: asks for one with the roughness, 1 - factor x glossiness. */
RoughnessImage *images_request_roughness(Images *images, const SceneImage *glossiness, float factor);

/* Finds the wanted images, and holds the sizes that they declare against the limit. One that is missing is a warning.
 */
bool images_open(Images *images);
/* Then decodes one of them. One that is damaged is a warning. Safe to call from many threads. */
bool images_decode(Images *images, uint32_t job);

/* One magenta texel, to show where a base colour is missing. */
const SceneImage *images_stand_in(Images *images);
/* Once the glossiness is decoded: the roughness that was asked for, in every channel. */
const SceneImage *images_roughness(Images *images, RoughnessImage *roughness);
