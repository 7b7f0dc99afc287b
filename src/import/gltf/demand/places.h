/* Where the bytes of each of a glTF's images lie. */
#pragma once

#include "import/gltf/demand/outline.h"

typedef struct ImagePlace {
    Bytes uri; /* Its own or its buffer's, as written. Empty for a GLB's chunk. */
    size_t offset, size;
    uint32_t image;
    uint32_t pending; /* The view, and then the buffer, that is still to be looked up. */
} ImagePlace;

/* One for each image, with those of one URI together and in the order of their offsets. A wrong one has no size. */
void places_find(Outline *outline, ImagePlace *places);
