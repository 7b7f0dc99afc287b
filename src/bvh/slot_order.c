/* The order of two slots is set by the highest bit in which they differ, so by the ray's direction along that one
 * axis. Children are therefore parted into fours by z, twos by y and ones by x, in the way that best separates the
 * pairs that rays often meet both of. Leaves take the slots left over: all their primitives are tested before any node.
 */
#include "bvh/slot_order.h"

/* A set of inner children is a mask of their indices. */
typedef struct Ordering {
    Lanes merits[WIDE_SLOTS][WIDE_SLOTS]; /* Of putting the first below the second, on each axis. */
} Ordering;

typedef struct Parting {
    float merit;
    uint32_t lower;
} Parting;

static Lanes pair_merit(Box below, Box above) {
    Lanes reach = (below.high - below.low + above.high - above.low) * 0.5f;
    /* 1 where a plane across the axis lies between them, so that the order is right for every ray. */
    Lanes separation = lanes_clamp((box_center(above) - box_center(below)) / reach, lanes_all(-1), lanes_all(1));
    float both_met = box_area(below) / box_area(box_union(below, above)) * box_area(above);
    return separation * both_met;
}

static float merit_across(const Ordering *ordering, uint32_t lower, uint32_t upper, int axis) {
    float merit = 0;
    for (; lower; lower &= lower - 1)
        for (uint32_t rest = upper; rest; rest &= rest - 1)
            merit += ordering->merits[__builtin_ctz(lower)][__builtin_ctz(rest)][axis];
    return merit;
}

/* The best way to part `set` across `axis`, and the halves across the lower axes. */
static Parting best_parting(const Ordering *ordering, uint32_t set, int axis) {
    uint32_t size = count_bits(set), room = 1u << axis;
    Parting best = {0, set};
    bool found = false;
    /* Each way is tried once: turning it round only negates the merit across. */
    uint32_t others = set & (set - 1);
    for (uint32_t lower = others; size > 1; lower = (lower - 1) & others) {
        uint32_t upper = set ^ lower, lower_size = count_bits(lower);
        if (lower_size <= room && size - lower_size <= room) {
            float across = merit_across(ordering, lower, upper, axis), merit = fabsf(across);
            if (axis > 0)
                merit += best_parting(ordering, lower, axis - 1).merit + best_parting(ordering, upper, axis - 1).merit;
            if (!found || merit > best.merit)
                best = (Parting){merit, across < 0 ? upper : lower};
            found = true;
        }
        if (!lower)
            break;
    }
    return best;
}

static void place_set(const Ordering *ordering, uint32_t set, int axis, uint32_t slot, uint32_t places[WIDE_SLOTS]) {
    if (!set)
        return;
    if (axis < 0) {
        places[__builtin_ctz(set)] = slot;
        return;
    }
    uint32_t lower = best_parting(ordering, set, axis).lower;
    place_set(ordering, lower, axis - 1, slot, places);
    place_set(ordering, set ^ lower, axis - 1, slot | 1u << axis, places);
}

void slots_assign(const Slot *children, uint32_t count, uint32_t places[WIDE_SLOTS]) {
    /* Only pairs of inner children are read, so the rest is not cleared. GCC warns unless something is always set. */
    Ordering ordering;
    ordering.merits[0][0] = lanes_all(0);
    uint32_t inner = 0, taken = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (children[i].primitive_count)
            continue;
        for (uint32_t rest = inner; rest; rest &= rest - 1) {
            int other = __builtin_ctz(rest);
            ordering.merits[i][other] = pair_merit(binary_box(children[i].node), binary_box(children[other].node));
            ordering.merits[other][i] = -ordering.merits[i][other];
        }
        inner |= 1u << i;
    }
    memset(places, 0, WIDE_SLOTS * sizeof *places);
    place_set(&ordering, inner, 2, 0, places);
    for (uint32_t rest = inner; rest; rest &= rest - 1)
        taken |= 1u << places[__builtin_ctz(rest)];
    for (uint32_t i = 0; i < count; i++)
        if (children[i].primitive_count) {
            places[i] = (uint32_t)__builtin_ctz(~taken);
            taken |= 1u << places[i];
        }
}
