/* Decodes a wide BVH from its documented layout alone, and fails the test unless it is sound. */
#pragma once

#include "kernel/wide_bvh.h"

/* Checks that each node and primitive is reached once, that the depth is bounded, that records match the geometry, and
 * that points all over each primitive lie, with their margin, in every box on the way to one of its leaves. */
void inspect_bvh(const Geometry *geometry, const WideBvh *bvh);
