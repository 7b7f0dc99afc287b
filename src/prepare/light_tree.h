/* Builds the tree of kernel/light_tree.h. */
#pragma once

#include "prepare/stages.h"

/* A light, or some lights, as the builder sees them. */
typedef struct LightSummary {
    Vec3 centre;
    float radius;
    Vec3 facing;     /* The mean normal. Zero where light goes all ways alike. */
    float intensity; /* Radiance times area, or what amounts to that. 0 for a light that is never picked. */
    uint32_t group;
} LightSummary;

/* Fills the roots and nodes of the result's tree, whose lights are set, and each light's parent. `summaries`
 * go with the lights; for a directional light, the centre is the way to it and the intensity its irradiance. */
bool light_tree_build(Preparation *preparation, Light *lights, const LightSummary *summaries);
