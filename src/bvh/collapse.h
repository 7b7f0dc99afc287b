/* Which binary nodes become the slots of each wide node, for the least expected cost of a ray (the dynamic programme
 * of Ylitie, Karras and Laine 2017). */
#pragma once

#include "bvh/binary.h"

/* The time of a primitive test on the GPU, in node visits. */
#define PRIMITIVE_COST 0.6f
/* An estimate of the same for a shape or a shared mesh, which a ray must first be carried into. */
#define INSTANCE_COST 3.0f

typedef struct Collapse {
    const Forest *forest;
    uint32_t *plans; /* One for each inner node, by its link. */
} Collapse;

typedef struct Slot {
    const BinaryNode *node;
    uint32_t primitive_count; /* 0 if it is a wide node itself. */
} Slot;

bool collapse_plan(const Forest *forest, uint32_t threads, Arena *arena, Collapse *collapse, Report *report);
/* The slots of the wide node for `node`, which has `depth` wide nodes above it. Returns their number. */
uint32_t collapse_slots(const Collapse *collapse, const BinaryNode *node, uint32_t depth, Slot slots[WIDE_SLOTS]);
