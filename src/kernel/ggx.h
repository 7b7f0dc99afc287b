/* The GGX microfacet distribution with height-correlated Smith masking (Heitz 2014). The surface normal is +z, and
 * `alpha` holds the widths along x and y. */
#pragma once

#include "kernel/direction.h"

/* Under this roughness a lobe is a perfect mirror. */
#define SMOOTH_ROUGHNESS 0.01f
/* A streak's least width, as a share of its length. */
#define NARROWEST_STREAK 0.002f

KERNEL Vec2 ggx_alpha(float roughness) {
    float alpha = roughness < SMOOTH_ROUGHNESS ? 0.0f : square(roughness);
    return vec2(alpha, alpha);
}

/* KHR_materials_anisotropy widens the lobe along x alone. It is never smooth. */
KERNEL Vec2 ggx_anisotropic_alpha(float roughness, float anisotropy) {
    float across = square(float_max(roughness, SMOOTH_ROUGHNESS)), along = float_mix(across, 1.0f, square(anisotropy));
    return vec2(along, float_max(across, NARROWEST_STREAK * along));
}

KERNEL bool ggx_is_smooth(Vec2 alpha) {
    return alpha.x == 0.0f;
}

/* |w.z| (1 + 2 Lambda(w)), which is finite at the horizon. */
KERNEL float ggx_stretched_length(Vec2 alpha, Vec3 w) {
    return sqrtf(square(alpha.x * w.x) + square(alpha.y * w.y) + square(w.z));
}

/* The density of the facet normals that `wo` sees, over wo . facet. */
KERNEL float ggx_visible_density_over_cosine(Vec2 alpha, Vec3 wo, Vec3 facet) {
    float spread = square(facet.x / alpha.x) + square(facet.y / alpha.y) + square(facet.z);
    return 2.0f * INV_PI / (alpha.x * alpha.y * square(spread) * (wo.z + ggx_stretched_length(alpha, wo)));
}

/* G2 / G1: of the facets that `wo` sees, the share that `wi` sees too. */
KERNEL float ggx_unshadowed(Vec2 alpha, Vec3 wo, Vec3 wi) {
    float out = ggx_stretched_length(alpha, wo), in = ggx_stretched_length(alpha, wi);
    return fabsf(wi.z) * (wo.z + out) / (wo.z * in + fabsf(wi.z) * out);
}

/* Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with Spherical Caps". */
KERNEL Vec3 ggx_sample_visible(Vec2 alpha, Vec3 wo, Vec2 u) {
    Vec3 stretched = vec3_normalize(vec3(alpha.x * wo.x, alpha.y * wo.y, wo.z));
    Vec3 half = vec3_add(stretched, cap_sample(1.0f + stretched.z, u));
    return vec3_normalize(vec3(alpha.x * half.x, alpha.y * half.y, float_max(half.z, 1e-7f)));
}
