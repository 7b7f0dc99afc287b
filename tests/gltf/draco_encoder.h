#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Colours get the id 0. Positions get the id 1, and are quantized unless `bits` is 0. Returns the size, or 0 on
 * failure. */
size_t draco_encode_triangle(const float positions[9], const uint8_t colors[9], int bits, uint8_t *out,
                             size_t capacity);

#ifdef __cplusplus
}
#endif
