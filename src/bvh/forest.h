/* The binary trees of a whole scene. */
#pragma once

#include "bvh/binary.h"

/* The result lives in `arena`. */
bool forest_build(const Geometry *geometry, uint32_t threads, Arena *arena, Forest *forest, Report *report);
