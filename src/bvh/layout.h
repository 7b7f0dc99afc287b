/* Writes the wide trees: the roots first, in the order of the forest, then the large nodes, then each small subtree
 * depth first, so that a ray finds what it needs next nearby. */
#pragma once

#include "bvh/collapse.h"

bool layout_write(const Collapse *collapse, uint32_t threads, Arena *arena, WideBvh *bvh, Report *report);
