/* A C face on OpenEXR's C++ reader. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    EXR_PROBLEM_SIZE = 512
};

/* Room for three zeroed floats a pixel, or NULL to refuse the size. */
typedef float *ExrAllocate(void *context, int64_t width, int64_t height);

/* Holds the header against the limits. Fills `problem` if it fails. */
bool exr_check_header(const char *path, char problem[EXR_PROBLEM_SIZE]);

/* The display window as RGB, top row first, in memory from `allocate`. NULL, with `problem` filled, on failure. */
float *exr_read_rgb(const char *path, uint32_t threads, ExrAllocate *allocate, void *context,
                    char problem[EXR_PROBLEM_SIZE]);

#ifdef __cplusplus
}
#endif
