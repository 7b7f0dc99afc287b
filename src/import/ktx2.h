/* KTX2 images, through Khronos's libktx. */
#pragma once

#include "base/file.h"

typedef struct ktxTexture2 Ktx2;

/* These return NULL, or the cause of a failure. */

/* Reads the header alone. `file` must stay until the image is closed, which is due even after a failure. */
const char *ktx2_open(Bytes file, Ktx2 **image, uint32_t *width, uint32_t *height);
/* The largest level, as 8-bit RGBA. */
const char *ktx2_read(Ktx2 *image, uint8_t *texels);
void ktx2_close(Ktx2 *image);
