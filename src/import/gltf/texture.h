/* Textures and their images. Materials ask for them first; only those asked for are then decoded. */
#pragma once

#include "import/gltf/document.h"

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

/* By the header that `head` holds, or 0 if that is damaged. A side past the limit fails the document. */
uint64_t count_texels(Json image, Bytes head, size_t file_size);
/* Finds the wanted images, and holds the sizes that they declare against the limits. A missing one is a warning. */
bool images_open(Images *images);
/* Then decodes one of them. One that is damaged is a warning. Safe to call from many threads. */
bool images_decode(Images *images, uint32_t job);

/* One magenta texel, to show where a base colour is missing. */
const SceneImage *images_stand_in(Images *images);
