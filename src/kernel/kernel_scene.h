/* Everything that kernels read of a scene. A device makes its own copy, with pointers into its own memory. */
#pragma once

#include "kernel/albedo.h"
#include "kernel/environment.h"
#include "kernel/geometry.h"
#include "kernel/light_data.h"
#include "kernel/material.h"

typedef struct KernelScene {
    Geometry geometry;
    const Material *materials;
    const AlbedoTables *albedo;
    LightTree light_tree;
    const Lamp *lamps;
    Environment environment; /* No texels for a black sky. */
    float film_scale;        /* Film units in one unit of radiance; a power of two. */
    uint32_t material_count, lamp_count;
    uint32_t features;
} KernelScene;
