#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Losslessly. Positions get the id 0 and colours the id 1. Returns the size, or 0 on failure. */
size_t draco_encode_triangle(const float positions[9], const uint8_t colors[9], uint8_t *out, size_t capacity);

#ifdef __cplusplus
}
#endif
