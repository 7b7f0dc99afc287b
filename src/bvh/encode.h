/* One wide node from the boxes of its children. */
#pragma once

#include "bvh/collapse.h"

/* Fills all of `node` but its two links. Child i goes to slot `places[i]`. */
void encode_node(const Slot *children, uint32_t count, WideNode *node, uint32_t places[WIDE_SLOTS]);

static inline uint32_t encoded_inner_mask(const WideNode *node) {
    return node->step_x_and_inner_mask & 0xffu;
}

static inline uint32_t encoded_primitive_mask(const WideNode *node) {
    return node->step_y_and_primitive_mask & 0xffffu;
}
