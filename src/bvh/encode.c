#include "bvh/encode.h"

#include "bvh/slot_order.h"

enum {
    LAST_PLANE = 255
};

/* Far more than the rounding of a few operations on doubles, and far less than a float can tell. */
#define DOUBLE_SLACK 0x1p-44

/* The smallest normal float that spans `low` to `high` in the grid and has `mask` in its low `mask_bits`. */
static uint32_t step_with_mask(float low, float high, uint32_t mask, uint32_t mask_bits) {
    double needed = ((double)high - low) / LAST_PLANE * (1 + 4 * DOUBLE_SLACK);
    float step = float_max((float)needed, FLT_MIN);
    uint32_t least = float_to_bits(step) + (step < needed);
    uint32_t bits = least >> mask_bits << mask_bits | mask;
    return bits < least ? bits + (1u << mask_bits) : bits;
}

static WidePlanes quantise(const Box *boxes, const uint32_t *places, uint32_t count, int axis, double origin,
                           uint32_t step_bits) {
    double per_unit = 1.0 / bits_to_float(step_bits);
    WidePlanes planes = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t low = (uint32_t)((boxes[i].low[axis] - origin) * per_unit * (1 - DOUBLE_SLACK));
        uint32_t high = (uint32_t)((boxes[i].high[axis] - origin) * per_unit * (1 + DOUBLE_SLACK)) + 1;
        planes.low[places[i] / 4] |= low << places[i] % 4 * 8;
        planes.high[places[i] / 4] |= high << places[i] % 4 * 8;
    }
    return planes;
}

void encode_node(const Slot *children, uint32_t count, WideNode *node, uint32_t places[WIDE_SLOTS]) {
    Box boxes[WIDE_SLOTS], bounds = count ? box_empty() : (Box){0};
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] = binary_box(children[i].node);
        bounds = box_union(bounds, boxes[i]);
    }
    slots_assign(children, count, places);

    uint32_t inner_mask = 0, primitive_mask = 0;
    for (uint32_t i = 0; i < count; i++) {
        inner_mask |= (uint32_t)(children[i].primitive_count == 0) << places[i];
        for (uint32_t k = 0; k < children[i].primitive_count; k++)
            primitive_mask |= 1u << (places[i] + k * WIDE_SLOTS);
    }
    node->origin = lanes_to_vec3(bounds.low);
    node->step_x_and_inner_mask = step_with_mask(bounds.low[0], bounds.high[0], inner_mask, WIDE_SLOTS);
    node->step_y_and_primitive_mask =
        step_with_mask(bounds.low[1], bounds.high[1], primitive_mask, WIDE_SLOTS * WIDE_LEAF_SIZE);
    node->step_z = step_with_mask(bounds.low[2], bounds.high[2], 0, 0);
    node->x = quantise(boxes, places, count, 0, bounds.low[0], node->step_x_and_inner_mask);
    node->y = quantise(boxes, places, count, 1, bounds.low[1], node->step_y_and_primitive_mask);
    node->z = quantise(boxes, places, count, 2, bounds.low[2], node->step_z);
}
