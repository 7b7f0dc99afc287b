#include "bvh/encode.h"

enum {
    LAST_PLANE = 255,
    SLOT_SETS = 1 << WIDE_SLOTS,
};

/* Far more than the rounding of a few operations on doubles, and far less than a float can tell. */
#define DOUBLE_SLACK 0x1p-44

/* Maximises the sum of how far each child lies toward its slot's corner, over the sets of slots taken so far. */
static void assign_slots(const Box *boxes, uint32_t count, Box bounds, uint32_t places[WIDE_SLOTS]) {
    float scores[WIDE_SLOTS][WIDE_SLOTS];
    for (uint32_t i = 0; i < count; i++) {
        Lanes offset = box_center(boxes[i]) * 0x1p-6f - box_center(bounds) * 0x1p-6f; /* No sum can overflow. */
        for (uint32_t slot = 0; slot < WIDE_SLOTS; slot++)
            scores[i][slot] = (slot & 1 ? offset[0] : -offset[0]) + (slot & 2 ? offset[1] : -offset[1]) +
                              (slot & 4 ? offset[2] : -offset[2]);
    }
    for (uint32_t i = count; i < WIDE_SLOTS; i++)
        memset(scores[i], 0, sizeof scores[i]);

    float best[SLOT_SETS] = {0};
    uint8_t sizes[SLOT_SETS] = {0};
    for (uint32_t taken = 1; taken < SLOT_SETS; taken++) {
        uint8_t child = sizes[taken & (taken - 1)];
        float most = -INFINITY;
        for (uint32_t rest = taken; rest; rest &= rest - 1)
            most = float_max(best[taken ^ (rest & -rest)] + scores[child][__builtin_ctz(rest)], most);
        best[taken] = most;
        sizes[taken] = child + 1;
    }
    for (uint32_t taken = SLOT_SETS - 1, child = WIDE_SLOTS; child-- > 0;) {
        uint32_t slot = 0;
        while (!(taken >> slot & 1) || best[taken ^ 1u << slot] + scores[child][slot] < best[taken])
            slot++;
        places[child] = slot;
        taken ^= 1u << slot;
    }
}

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
    assign_slots(boxes, count, bounds, places);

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
