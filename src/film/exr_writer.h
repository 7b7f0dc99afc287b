/* The C face of OpenEXR's writer. */
#pragma once

#include "film/film.h"

#ifdef __cplusplus
extern "C" {
#endif

size_t exr_size_bound(const Picture *picture);

/* 32-bit RGB, alpha and layers, PIZ-compressed. Returns the size of the file, or 0 with the cause in `problem`. */
size_t exr_write(const Picture *picture, uint32_t threads, uint8_t *file, size_t capacity, char *problem,
                 size_t problem_size);

#ifdef __cplusplus
}
#endif
