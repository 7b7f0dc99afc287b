/* One wide node from the boxes of its children. */
#pragma once

#include "bvh/collapse.h"

/* Fills all of `node` but its two links. Child i goes to slot `places[i]`. */
void encode_node(const Slot *children, uint32_t count, WideNode *node, uint32_t places[WIDE_SLOTS]);
