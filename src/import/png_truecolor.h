/* Nearly every texture is an 8-bit RGB or RGBA PNG without interlacing. Those are decoded here, since libspng inflates
 * with zlib and undoes filters a byte at a time, which together take several times as long. */
#pragma once

#include "base/file.h"

enum {
    PNG_SPARE_BYTES = 1 /* For each row, decoding needs this much room after the last texel. */
};

/* `file` has a header of that form, with 3 or 4 `channels`. Fills RGBA `texels`, which have that room. False if the
 * file has a transparent colour or anything is amiss, which is left for libspng to read or to put into words. */
bool png_read_truecolor(Bytes file, uint32_t width, uint32_t height, uint32_t channels, uint8_t *texels);
