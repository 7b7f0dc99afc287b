/* The flat geometry that rays are traced against. */
#pragma once

#include "kernel/vec.h"

#define NO_INDEX 0xffffffffu

typedef struct Vertex {
    alignas(16) Vec3 position;
    uint32_t normal; /* Octahedral, as is the tangent. */
    Vec2 uv;
    uint32_t tangent;
    float bitangent_sign;
} Vertex;
static_assert(sizeof(Vertex) == 32, "two wide loads");

/* What few meshes have, kept apart so that the others do not pay for it. */
typedef struct VertexExtra {
    alignas(16) Vec2 second_uv;
    uint16_t color[4];
} VertexExtra;
static_assert(sizeof(VertexExtra) == 16, "one wide load");

/* Anticlockwise seen from the front, in the space of its vertices. */
typedef struct Triangle {
    alignas(16) uint32_t a;
    uint32_t b, c;
    uint32_t instance; /* The owner of a baked triangle. NO_INDEX in a shared mesh. */
} Triangle;
static_assert(sizeof(Triangle) == 16, "one wide load");

/* Flags of an instance. Exactly one of the first four is set, except on a lamp. */
enum {
    INSTANCE_BAKED = 1 << 0,     /* Its triangles are its own and already in world space. */
    INSTANCE_SHARED = 1 << 1,    /* Its triangles are those of a shared mesh, in object space. */
    INSTANCE_SPHERE = 1 << 2,    /* Radius 0.5 about the origin. */
    INSTANCE_CUBE = 1 << 3,      /* From -0.5 to 0.5. */
    INSTANCE_ALPHA = 1 << 4,     /* Hits must pass the material's alpha test. */
    INSTANCE_ONE_SIDED = 1 << 5, /* Camera rays pass through its back. */
    INSTANCE_MIRRORED = 1 << 6,  /* to_world has a negative determinant and is not baked. */
    INSTANCE_NORMALS = 1 << 7,
    INSTANCE_TANGENTS = 1 << 8,
    INSTANCE_EXTRAS = 1 << 9,       /* Its vertices have a VertexExtra. */
    INSTANCE_BACK_YIELDS = 1 << 10, /* Its back loses to another face in the same place. */
    INSTANCE_PANE = 1 << 11,        /* A smooth thin wall, in a scene with punctual lights. */
    INSTANCE_LAMP = 1 << 12,        /* Its triangles are in world space, after all others, and no tracer holds them. */
    INSTANCE_GROUND = 1 << 13,      /* Camera rays see only the shadows on it. */
    INSTANCE_SHAPE = INSTANCE_SPHERE | INSTANCE_CUBE,
    INSTANCE_SEE_THROUGH = INSTANCE_ALPHA | INSTANCE_PANE,
};

typedef struct Instance {
    alignas(16) uint32_t flags;
    uint32_t material;
    uint32_t first_triangle;
    uint32_t first_light; /* The light of its first triangle or of its sphere. NO_INDEX if it is not sampled. */
    uint32_t triangle_count;
    uint32_t shared_mesh; /* With INSTANCE_SHARED. */
    uint32_t light_mask;  /* Bit k: lit by group k. */
    uint32_t light_group;
    Affine to_world, to_object; /* The identity when baked. */
} Instance;
static_assert(sizeof(Instance) == 128, "one cache line");

typedef struct TriangleRange {
    uint32_t first, count;
} TriangleRange;

/* Baked triangles come first, in the order of their instances; shared meshes follow, and then lamps. */
typedef struct Geometry {
    const Vertex *vertices;
    const VertexExtra *extras; /* Beside `vertices`. NULL if no instance has them. */
    const Triangle *triangles;
    const Instance *instances;
    const TriangleRange *shared_meshes;
    uint32_t vertex_count, triangle_count, baked_triangle_count, instance_count, shared_mesh_count;
} Geometry;

/* On a triangle, u and v are the weights of its second and third corners. shape.h gives their meaning on shapes. */
typedef struct Hit {
    alignas(16) float u;
    float v;
    uint32_t triangle;
    uint32_t instance; /* NO_INDEX for a miss. */
} Hit;
static_assert(sizeof(Hit) == 16, "one wide load");

KERNEL Hit hit_at(uint32_t instance, uint32_t triangle, Vec2 uv) {
    Hit hit = {uv.x, uv.y, triangle, instance};
    return hit;
}

KERNEL Hit hit_none(void) {
    return hit_at(NO_INDEX, 0, vec2(0.0f, 0.0f));
}
