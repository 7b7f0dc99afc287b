/* Lights, and the tree that they are picked from. */
#pragma once

#include "kernel/distribution.h"

typedef enum LightKind {
    LIGHT_TRIANGLE,
    LIGHT_SHAPE,
    LIGHT_POINT, /* Spots too. */
    LIGHT_DIRECTIONAL,
} LightKind;

/* A light's flags: its kind in the low bits, and these. */
enum {
    LIGHT_KIND_MASK = 3,
    LIGHT_DOUBLE_SIDED = 1 << 2,
    LIGHT_VARIES = 1 << 3, /* Over a triangle, by an emissive map or by alpha. */
    LIGHT_SMOOTHSTEP = 1 << 4,
};

/* What a, b and c hold:
 * - a triangle: its corners in world space, anticlockwise from the front.
 * - a point: its position; its axis; the scale and offset from a cosine to its cone's ramp, and 1 / range^2.
 * - a directional light: `b` is the way it shines. */
typedef struct Light {
    alignas(16) Vec3 a;
    uint32_t flags;
    Vec3 b;
    uint32_t instance;
    Vec3 c;
    uint32_t triangle;
    Vec3 strength;   /* Radiance, intensity or irradiance, by kind. */
    uint32_t parent; /* Where it hangs in the tree. NO_INDEX for a light with no power. */
} Light;
static_assert(sizeof(Light) == 64, "four wide loads");

enum {
    LIGHT_TREE_WIDTH = 4
};

/* In a link downward, marks the index of a light; otherwise it is a node's. */
#define LIGHT_LEAF 0x80000000u
/* In a link upward, marks the index of a root; otherwise it is a node's index times the width, plus the child's. */
#define LIGHT_ROOT 0x80000000u

/* Some lights, summed up. Toward a unit vector w they send about `intensity` times the mean positive part of
 * normal . w, which light_tree.h estimates from the mean and the variance of their normals. */
typedef struct LightCluster {
    alignas(16) Vec3 centre; /* For a distant light, the direction to it. */
    float radius;
    float intensity; /* 0 in an empty child. For a distant light, its irradiance. */
    uint32_t link;
    uint32_t facing_xy, facing_z_variance; /* The top halves of four floats. */
} LightCluster;

typedef struct LightNode {
    LightCluster children[LIGHT_TREE_WIDTH];
} LightNode;
static_assert(sizeof(LightNode) == 128, "one cache line");

typedef enum LightRootKind {
    ROOT_NEARBY, /* All of one group's lights that have a place. */
    ROOT_DIRECTIONAL,
    ROOT_SKY /* If there is one, it is the last root. */
} LightRootKind;

typedef struct LightRoot {
    LightCluster cluster;
    uint32_t kind, group;
} LightRoot;

/* Each link group has its own tree, so a surface never spends a sample on a light that does not reach it. */
typedef struct LightTree {
    const Light *lights;
    const LightRoot *roots;
    const LightNode *nodes;
    const uint32_t *parents; /* Of each node. */
    uint32_t light_count, root_count, node_count;
    /* To measure the tree against: the first so many roots pick by power alone, each from its row of `powers`. */
    uint32_t power_root_count;
    Distribution powers;
} LightTree;

/* An instance that only scattered rays and light samples see. No tracer holds its triangles. */
typedef struct Lamp {
    alignas(16) Vec3 centre;
    float radius;
    uint32_t first_light, light_count, group;
} Lamp;
