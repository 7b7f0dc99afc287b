/* Builds the wide BVH that kernel/wide_bvh.h describes. */
#pragma once

#include "base/arena.h"
#include "kernel/wide_bvh.h"

/* The result lives in `arena`. */
bool bvh_build(const Geometry *geometry, uint32_t threads, Arena *arena, WideBvh *bvh, Report *report);
