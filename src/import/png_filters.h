/* Undoing PNG's filters on many rows at once. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    PNG_LAST_FILTER = 4,
    PNG_BAND_HEIGHT = 64
};

/* Up to PNG_BAND_HEIGHT rows of 8-bit RGB or RGBA. */
typedef struct PngBand {
    const uint8_t *filtered; /* Each row starts with a valid filter. One more byte may be read after the last. */
    const uint8_t *above;    /* The texels of the row before, or NULL at the top of the image. */
    uint8_t *texels;         /* RGBA. */
    size_t width, height, channels;
} PngBand;

void png_unfilter(PngBand band);
