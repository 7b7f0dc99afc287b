/* Traversal of the wide BVH, as steps that a CPU runs in a plain loop and a GPU schedules across a warp. */
#pragma once

#include "kernel/shadow.h"
#include "kernel/wide_bvh.h"

/* Children of one node that remain to be visited.
 * - Nodes: bits 8 to 15 are the pending slots, permuted into the ray's order; bits 0 to 7 are the inner mask.
 * - Primitives: bits 16 to 31 are the pending ones; bits 0 to 15 are the primitive mask. */
typedef struct WideGroup {
    alignas(8) uint32_t first;
    uint32_t bits;
} WideGroup;

enum {
    WIDE_PENDING_NODE = 1 << 8,
    WIDE_PENDING_PRIMITIVE = 1 << 16,
    WIDE_STACK_SIZE = 2 * WIDE_MAX_DEPTH + 2,
    WIDE_FAST_STACK_SIZE = 8,
};

/* The first entries, which nearly all rays stay within, may live in faster memory than the rest. */
typedef struct WideStack {
    WideGroup *fast;
    uint32_t fast_stride;
    WideGroup *rest;
} WideStack;

typedef struct WideWalk {
    Ray ray;
    Hit hit;
    LocalRay local;
    uint32_t octant; /* Bit k: the ray runs toward + on axis k. */
    WideGroup nodes, primitives;
    uint32_t stack_size;
    uint32_t instance, instance_flags; /* The shared mesh that the ray is in; NO_INDEX in the world's tree. */
    uint32_t instance_stack_size;      /* Entries below this belong to the world's tree. */
} WideWalk;

KERNEL WideGroup wide_group(uint32_t first, uint32_t bits) {
    WideGroup group = {first, bits};
    return group;
}

KERNEL bool wide_has_nodes(const WideWalk *walk) {
    return walk->nodes.bits >= WIDE_PENDING_NODE;
}

KERNEL bool wide_has_primitives(const WideWalk *walk) {
    return walk->primitives.bits >= WIDE_PENDING_PRIMITIVE;
}

KERNEL void wide_push(WideWalk *walk, WideStack stack, WideGroup group) {
    if (walk->stack_size < WIDE_FAST_STACK_SIZE)
        stack.fast[(size_t)(walk->stack_size * stack.fast_stride)] = group;
    else
        stack.rest[walk->stack_size - WIDE_FAST_STACK_SIZE] = group;
    walk->stack_size++;
}

KERNEL WideGroup wide_pop(WideWalk *walk, WideStack stack) {
    walk->stack_size--;
    if (walk->stack_size < WIDE_FAST_STACK_SIZE)
        return stack.fast[(size_t)(walk->stack_size * stack.fast_stride)];
    return stack.rest[walk->stack_size - WIDE_FAST_STACK_SIZE];
}

KERNEL void wide_set_space(WideWalk *walk, LocalRay local, uint32_t instance) {
    Vec3 inverse = local.inverse_direction;
    walk->local = local;
    walk->octant = (inverse.x > 0.0f ? 1u : 0u) | (inverse.y > 0.0f ? 2u : 0u) | (inverse.z > 0.0f ? 4u : 0u);
    walk->instance = instance;
}

KERNEL void wide_enter_tree(WideWalk *walk, uint32_t root) {
    walk->nodes = wide_group(root, WIDE_PENDING_NODE);
    walk->primitives = wide_group(0, 0);
}

KERNEL void wide_begin(WideWalk *walk, Ray ray) {
    walk->ray = ray;
    walk->hit = hit_none();
    walk->stack_size = walk->instance_stack_size = walk->instance_flags = 0;
    wide_set_space(walk, local_ray(ray.origin, ray.direction), NO_INDEX);
    wide_enter_tree(walk, 0);
}

/* One axis of a node as a ray sees it: it meets a plane at biased_byte x slope + offset. */
typedef struct WideSlab {
    uint32_t near[2], far[2];
    float slope, near_offset, far_offset;
    bool doubled;
} WideSlab;

KERNEL WideSlab wide_slab(WidePlanes planes, uint32_t step, float distance, float inverse_direction, bool doubled) {
    bool rising = inverse_direction > 0.0f;
    float slope = bits_to_float(step) * inverse_direction * (doubled ? 0.5f : 1.0f),
          base = distance * inverse_direction;
    float offset = fmaf(slope, -BYTE_FLOAT_BIAS, base);
    /* Widens the box by all that rounding could take from it, here and in the triangle test. */
    float error = fmaf(fabsf(base), 0x1p-20f, fabsf(slope) * 0x1p-6f);
    WideSlab slab = {{rising ? planes.low[0] : planes.high[0], rising ? planes.low[1] : planes.high[1]},
                     {rising ? planes.high[0] : planes.low[0], rising ? planes.high[1] : planes.low[1]},
                     slope,
                     offset - error,
                     offset + error,
                     doubled};
    return slab;
}

KERNEL float wide_plane(const WideSlab *slab, uint32_t word, uint32_t byte, float offset) {
    return fmaf(slab->doubled ? biased_doubled_byte(word, byte) : biased_byte(word, byte), slab->slope, offset);
}

KERNEL float wide_entry(const WideSlab *slab, uint32_t slot) {
    return wide_plane(slab, slab->near[slot / 4], slot % 4, slab->near_offset);
}

KERNEL float wide_exit(const WideSlab *slab, uint32_t slot) {
    return wide_plane(slab, slab->far[slot / 4], slot % 4, slab->far_offset);
}

/* Bit s: the ray meets the box in slot s. */
KERNEL uint32_t wide_node_hits(const WideNode *node, const LocalRay *ray, float t_max) {
    Vec3 distance = vec3_sub(node->origin, ray->origin);
    WideSlab x = wide_slab(node->x, node->step_x_and_inner_mask, distance.x, ray->inverse_direction.x, false);
    WideSlab y = wide_slab(node->y, node->step_y_and_primitive_mask, distance.y, ray->inverse_direction.y, false);
    WideSlab z = wide_slab(node->z, node->step_z, distance.z, ray->inverse_direction.z, true);
    uint32_t misses = 0;
    UNROLL
    for (uint32_t slot = WIDE_SLOTS; slot-- > 0;) {
        float entry = max3_or_zero(wide_entry(&x, slot), wide_entry(&y, slot), wide_entry(&z, slot));
        float exit = min3_or_negative(wide_exit(&x, slot), wide_exit(&y, slot), wide_exit(&z, slot));
        misses = append_sign(misses, float_min(exit, t_max) - entry);
    }
    return misses ^ 0xffu;
}

/* Moves bit s to bit s XOR `octant`, so that the highest is the nearest. */
KERNEL uint32_t wide_order_slots(uint32_t slots, uint32_t octant) {
    slots = (slots << (octant & 1) & 0xaau) | (slots >> (octant & 1) & 0x55u);
    slots = (slots << (octant & 2) & 0xccu) | (slots >> (octant & 2) & 0x33u);
    return (slots << (octant & 4) & 0xf0u) | (slots >> (octant & 4) & 0x0fu);
}

/* Visits the nearest pending node. No primitive may be pending. Shadow rays gain less from the order than it costs. */
KERNEL void wide_visit_node(const WideBvh *bvh, WideWalk *walk, WideStack stack, bool shadow) {
    uint32_t octant = shadow ? 0 : walk->octant;
    uint32_t bit = highest_bit(walk->nodes.bits), slot = (bit & 7) ^ octant;
    WideNode node = LOAD(&bvh->nodes[walk->nodes.first + wide_rank(walk->nodes.bits, slot)]);
    walk->nodes.bits ^= 1u << bit;
    if (wide_has_nodes(walk))
        wide_push(walk, stack, walk->nodes);

    uint32_t hits = wide_node_hits(&node, &walk->local, walk->ray.t_max);
    uint32_t inner = wide_inner_mask(&node), present = wide_primitive_mask(&node);
    walk->nodes = wide_group(node.first_child, wide_order_slots(hits & inner, octant) << 8 | inner);
    walk->primitives = wide_group(node.first_primitive, (hits * 0x101u & present) << 16 | present);
}

KERNEL void wide_enter_instance(const KernelScene *scene, WideWalk *walk, WideStack stack,
                                const WidePrimitive *primitive) {
    if (wide_has_nodes(walk))
        wide_push(walk, stack, walk->nodes);
    if (wide_has_primitives(walk))
        wide_push(walk, stack, walk->primitives);
    walk->instance_stack_size = walk->stack_size;
    walk->instance_flags = primitive->flags;
    wide_set_space(walk, local_ray_in(&scene->geometry.instances[primitive->instance], &walk->ray),
                   primitive->instance);
    wide_enter_tree(walk, primitive->index);
}

KERNEL void wide_test_primitive(const KernelScene *scene, const WideBvh *bvh, WideWalk *walk, WideStack stack,
                                bool shadow, uint32_t features) {
    uint32_t bit = highest_bit(walk->primitives.bits);
    uint32_t rank = wide_rank(walk->primitives.bits, bit - 16);
    WidePrimitive primitive = LOAD(&bvh->primitives[walk->primitives.first + rank]);
    walk->primitives.bits ^= 1u << bit;

    if ((features & FEATURE_INSTANCES) && (primitive.flags & INSTANCE_SHARED)) {
        wide_enter_instance(scene, walk, stack, &primitive);
        return;
    }
    Crossing crossing = (features & FEATURE_SHAPES) && (primitive.flags & INSTANCE_SHAPE)
                            ? shape_cross(&scene->geometry.instances[primitive.instance], primitive.flags,
                                          walk->ray.origin, walk->ray.direction)
                            : triangle_cross(&walk->local, primitive.a, primitive.b, primitive.c, primitive.index);
    bool in_instance = (features & FEATURE_INSTANCES) && walk->instance != NO_INDEX;
    crossing_offer(scene, &walk->ray, &walk->hit, crossing, in_instance ? walk->instance : primitive.instance,
                   in_instance ? walk->instance_flags : primitive.flags, shadow, features);
    if (shadow && !walk->ray.clear)
        walk->nodes.bits = walk->primitives.bits = walk->stack_size = 0;
}

/* Takes work from the stack if none is pending. False when the walk is over. */
KERNEL bool wide_continue(WideWalk *walk, WideStack stack, uint32_t features) {
    if (wide_has_nodes(walk) || wide_has_primitives(walk))
        return true;
    if (walk->stack_size == 0)
        return false;
    if ((features & FEATURE_INSTANCES) && walk->instance != NO_INDEX && walk->stack_size == walk->instance_stack_size)
        wide_set_space(walk, local_ray(walk->ray.origin, walk->ray.direction), NO_INDEX);
    WideGroup group = wide_pop(walk, stack);
    if ((features & FEATURE_INSTANCES) && group.bits >= WIDE_PENDING_PRIMITIVE)
        walk->primitives = group;
    else
        walk->nodes = group;
    return true;
}

/* The answer for a shadow ray is in ray->clear. */
KERNEL Hit wide_trace(const KernelScene *scene, const WideBvh *bvh, Ray *ray, bool shadow) {
    WideGroup entries[WIDE_STACK_SIZE];
    WideStack stack = {entries, 1, entries + WIDE_FAST_STACK_SIZE};
    WideWalk walk;
    wide_begin(&walk, *ray);
    while (wide_continue(&walk, stack, FEATURE_ALL)) {
        if (wide_has_primitives(&walk))
            wide_test_primitive(scene, bvh, &walk, stack, shadow, FEATURE_ALL);
        else
            wide_visit_node(bvh, &walk, stack, shadow);
    }
    *ray = walk.ray;
    return walk.hit;
}
