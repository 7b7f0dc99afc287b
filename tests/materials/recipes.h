/* BSDFs for the tests to take apart. */
#pragma once

#include "kernel/bsdf.h"

/* A material that absorbs nothing. */
typedef struct Kind {
    const char *name;
    float metallic, specular, transmission;
    float eta; /* Of a solid, as seen by the viewer. 0 for a thin wall. */
    uint32_t flags;
    Layers layers; /* Their roughnesses are set with the material's. */
} Kind;

/* `azimuth` is in radians from +x. */
Vec3 direction_at(float cosine, float azimuth);
BsdfRecipe recipe_of(const Kind *kind, float roughness, Vec3 wo);

/* The kernel's functions with every feature, compiled once. */
Bsdf make_bsdf(const BsdfRecipe *recipe);
BsdfValue evaluate(const Bsdf *bsdf, Vec3 wi);
BsdfSample draw(const Bsdf *bsdf, Vec2 u);

/* The mean weight of evenly spread samples. */
Vec3 sampled_albedo(const BsdfRecipe *recipe, uint32_t samples);
