/* Texture files to texels. */
#pragma once

#include "base/file.h"
#include "scene/scene.h"

enum {
    IMAGE_PROBLEM_SIZE = 256
};

/* Decodes PNG, JPEG, WebP or, if FLUENCE_HAS_KTX, KTX2, going by the bytes, into `arena`. On failure `problem` says
 * why, for the caller to word as a warning; only a lack of memory is also reported as an error. Safe to call from many
 * threads. */
bool image_decode(Bytes file, SceneImage *image, char problem[IMAGE_PROBLEM_SIZE], Arena *arena, Report *report);

/* From the header alone, which `head` holds of a file of `file_size` bytes. A damaged header counts as 0. False, with
 * `problem` set, if a side is past the limit. */
bool image_measure(Bytes head, size_t file_size, uint64_t *texel_count, char problem[IMAGE_PROBLEM_SIZE]);
