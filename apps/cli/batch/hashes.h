/* What a batch knows a file by: its place, its size and time, or its content. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The same for every spelling of `path`. A link to a model is a model of its own. */
uint64_t input_id(const char *path);
/* Adds a file's size and time of change to `stamp`, which starts at 0. A missing file leaves it as it is. */
uint64_t input_stamp(const char *path, uint64_t stamp);
/* Of a file's content. Sets errno if it fails. */
bool input_hash(const char *path, uint64_t *hash);
