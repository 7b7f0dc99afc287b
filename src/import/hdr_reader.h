/* Radiance .hdr pictures, with flat or run-length rows. */
#pragma once

#include "base/file.h"
#include "kernel/vec.h"

typedef struct HdrFile {
    const char *path; /* For messages. */
    int width, height;
    const uint8_t **rows; /* Where each begins. */
    const uint8_t *end;
} HdrFile;

bool hdr_check_header(Bytes bytes, const char *path, Report *report);

/* Reads the header and checks every row, so that a damaged file is refused before its texels are allocated. The result
 * points into `bytes` and `scratch`. */
bool hdr_open(Bytes bytes, const char *path, HdrFile *file, Arena *scratch, Report *report);

/* Top row first. Fails only for want of memory. */
bool hdr_decode(const HdrFile *file, uint32_t threads, Vec3 *texels, Arena *scratch, Report *report);
