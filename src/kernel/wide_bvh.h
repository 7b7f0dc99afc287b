/* The layout of the compressed 8-wide BVH, after Ylitie, Karras and Laine 2017. Ours differs in two ways that make a
 * node cheaper to decode: grid steps are floats, and a leaf's primitives are found by counting bits. */
#pragma once

#include "kernel/geometry.h"

enum {
    WIDE_SLOTS = 8,
    WIDE_LEAF_SIZE = 2,
    WIDE_MAX_DEPTH = 24, /* Levels of nodes in one tree. The traversal stack is sized for two trees. */
};

/* One axis of the eight child boxes: slot s is byte s % 4 of word s / 4. A plane lies at origin + byte x step, and
 * those exact values enclose the child. An empty slot is in neither mask, so its bytes are ignored. */
typedef struct WidePlanes {
    uint32_t low[2], high[2];
} WidePlanes;

/* Slot s holds the inner child that lies toward +x if s & 1, +y if s & 2 and +z if s & 4, as nearly as can be arranged.
 * Rays then visit slots in the order of s XOR their octant. Leaves take the slots left over. */
typedef struct WideNode {
    alignas(16) Vec3 origin;
    uint32_t first_child;     /* Inner children are consecutive, in slot order. */
    uint32_t first_primitive; /* Primitives are consecutive, in the order of their bits in the primitive mask. */
    /* Grid steps as float bits. The masks ride in the low ends, and count as part of the values. */
    uint32_t step_x_and_inner_mask;     /* Bit s of the low 8: slot s is a node. */
    uint32_t step_y_and_primitive_mask; /* Bits s and s + 8 of the low 16: slot s has a first and a second primitive. */
    uint32_t step_z;
    WidePlanes x, y, z;
} WideNode;
static_assert(sizeof(WideNode) == 80, "five wide loads");

KERNEL uint32_t wide_inner_mask(const WideNode *node) {
    return node->step_x_and_inner_mask & 0xffu;
}

KERNEL uint32_t wide_primitive_mask(const WideNode *node) {
    return node->step_y_and_primitive_mask & 0xffffu;
}

/* How far the child or primitive of a mask's `bit` lies after the first. */
KERNEL uint32_t wide_rank(uint32_t mask, uint32_t bit) {
    return count_bits(mask & ((1u << bit) - 1));
}

/* What the flags make it:
 * - INSTANCE_BAKED: a triangle, with its instance and that instance's flags.
 * - no flags: a triangle of a shared mesh. The instance and flags are those that the ray entered the mesh through.
 * - INSTANCE_SHARED: a whole instance. `index` is the root node of its mesh; `a` and `b` are its box.
 * - INSTANCE_SPHERE, INSTANCE_CUBE: that instance; `a` and `b` are its box. */
typedef struct WidePrimitive {
    alignas(16) Vec3 a;
    uint32_t index; /* Into Geometry.triangles. */
    Vec3 b;
    uint32_t instance;
    Vec3 c;
    uint32_t flags;
} WidePrimitive;
static_assert(sizeof(WidePrimitive) == 48, "three wide loads");

/* The world's tree, with its root at node 0, and one tree for each shared mesh. There is always a node 0. A triangle
 * may be in several leaves. */
typedef struct WideBvh {
    const WideNode *nodes;
    const WidePrimitive *primitives;
    uint32_t node_count, primitive_count;
} WideBvh;
