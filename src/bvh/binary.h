/* The binary trees that the wide ones are collapsed from. */
#pragma once

#include "base/arena.h"
#include "bvh/split.h"
#include "kernel/wide_bvh.h"

enum {
    /* A wide node can always take in three binary levels, which is what bounds the wide depth. */
    BINARY_LEVELS_A_NODE = 3,
    BINARY_MAX_HEIGHT = BINARY_LEVELS_A_NODE * WIDE_MAX_DEPTH,
    /* Passes over a finished tree hand subtrees no higher than this to one thread each. */
    BINARY_TASK_HEIGHT = 16,
};

typedef struct BinaryNode {
    alignas(16) Vec3 low;
    uint32_t link; /* A leaf's Reference.primitive. Otherwise the children are nodes 2 x link and 2 x link + 1. */
    Vec3 high;
    uint32_t height; /* 0 for a leaf. */
} BinaryNode;

/* A tree owns places [begin, end): that many references, and as many pairs of nodes. Its references start at `begin`,
 * and the places beyond them are room for spatial splits. The last pair holds the root. */
typedef struct BinaryTree {
    uint32_t begin, end;
    Group group;
} BinaryTree;

/* Tree 0 is the world's, and tree 1 + m that of shared mesh m. */
typedef struct Forest {
    const Geometry *geometry;
    BinaryNode *nodes;
    BinaryTree *trees;
    uint32_t tree_count, place_count;
} Forest;

static inline Box binary_box(const BinaryNode *node) {
    return (Box){lanes_load(&node->low), lanes_load(&node->high)};
}

static inline uint32_t binary_root(const BinaryTree *tree) {
    return 2 * (tree->end - 1);
}

static inline const BinaryNode *binary_children(const BinaryNode *nodes, const BinaryNode *parent) {
    return &nodes[2 * (size_t)parent->link];
}

/* The parent of a pair. */
static inline BinaryNode binary_join(const BinaryNode *nodes, uint32_t pair) {
    const BinaryNode *children = &nodes[2 * (size_t)pair];
    Box box = box_union(binary_box(&children[0]), binary_box(&children[1]));
    return (BinaryNode){lanes_to_vec3(box.low), pair, lanes_to_vec3(box.high),
                        1 + uint_max(children[0].height, children[1].height)};
}

/* Builds trees [first, first + count) and uses up their references. */
bool binary_build(Forest *forest, uint32_t first, uint32_t count, Reference *references, uint32_t threads,
                  Report *report);
