/* Everything that kernels read of a scene. A device makes its own copy, with pointers into its own memory. */
#pragma once

#include "kernel/albedo.h"
#include "kernel/environment.h"
#include "kernel/geometry.h"
#include "kernel/material.h"

typedef enum LightKind {
    LIGHT_TRIANGLE,
    LIGHT_SHAPE,
    LIGHT_POINT, /* Spots too. */
    LIGHT_DIRECTIONAL,
} LightKind;

/* A light's flags: its kind in the low bits, these, and its group from LIGHT_GROUP_SHIFT up. */
enum {
    LIGHT_KIND_MASK = 3,
    LIGHT_DOUBLE_SIDED = 1 << 2,
    LIGHT_VARIES = 1 << 3, /* Over a triangle, by an emissive map or by alpha. */
    LIGHT_SMOOTHSTEP = 1 << 4,
    LIGHT_GROUP_SHIFT = 8,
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
    Vec3 strength; /* Radiance, intensity or irradiance, by kind. */
} Light;
static_assert(sizeof(Light) == 64, "four wide loads");

typedef struct KernelScene {
    Geometry geometry;
    const Material *materials;
    const AlbedoTables *albedo;
    const Light *lights;
    Distribution light_powers;
    Environment environment;  /* No texels for a black sky. */
    float environment_chance; /* That a light sample goes to the sky. */
    float film_scale;         /* Film units in one unit of radiance; a power of two. */
    uint32_t material_count;
    uint32_t features;
} KernelScene;
