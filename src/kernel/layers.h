/* The factors that glTF's material extensions add to the metallic-roughness model, as scenes and kernels share them.
 * Textures multiply them. All zero adds nothing. */
#pragma once

#include "kernel/vec.h"

typedef struct Layers {
    float coat, coat_roughness, coat_normal_scale;
    Vec3 sheen_color;
    float sheen_roughness;
    float anisotropy;
    Vec2 anisotropy_direction; /* Along the tangent and the bitangent. */
    float film, film_ior;      /* Iridescence. */
    float film_thickness;      /* Nanometres. */
    float film_thinnest;       /* Where its thickness map is 0. */
    float translucency;        /* Diffuse transmission. */
    Vec3 translucent_color;
} Layers;
