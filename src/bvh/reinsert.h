/* Improves finished trees by moving subtrees to where they add least area (Meister and Bittner 2018). */
#pragma once

#include "bvh/binary.h"

/* Works on the largest nodes of trees [first, first + count), so its time does not grow with the scene. */
bool reinsert_nodes(const Forest *forest, uint32_t first, uint32_t count, uint32_t threads, Report *report);
