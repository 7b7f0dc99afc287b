/* The inputs that mutation starts from: small, valid, and between them using every feature. */
#pragma once

#include "base/file.h"

/* Fills the working folder: TARGET/NAME for each seed, and beside those folders the files that seeds name. */
void seeds_write(void);

/* For the files of seeds. Creates missing folders. */
void seed_write(const char *path, const void *data, size_t size);
void gltf_seeds_write(void);
