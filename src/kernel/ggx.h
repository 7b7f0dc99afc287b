/* The isotropic GGX microfacet distribution with height-correlated Smith masking (Heitz 2014), and what happens at one
 * facet. The surface normal is +z; directions point away from the surface, `wo` toward the viewer. */
#pragma once

#include "kernel/direction.h"

/* Under this roughness a lobe is a perfect mirror. */
#define SMOOTH_ROUGHNESS 0.01f

KERNEL float ggx_alpha(float roughness) {
    return roughness < SMOOTH_ROUGHNESS ? 0.0f : square(roughness);
}

/* |w.z| (1 + 2 Lambda(w)), which is finite at the horizon. */
KERNEL float ggx_stretched_length(float alpha, Vec3 w) {
    return sqrtf(square(alpha) * (square(w.x) + square(w.y)) + square(w.z));
}

/* The density of the facet normals that `wo` sees, over wo . facet. */
KERNEL float ggx_visible_density_over_cosine(float alpha, Vec3 wo, Vec3 facet) {
    float spread = (square(facet.x) + square(facet.y)) / alpha + alpha * square(facet.z);
    return 2.0f * INV_PI / (square(spread) * (wo.z + ggx_stretched_length(alpha, wo)));
}

/* G2 / G1: of the facets that `wo` sees, the share that `wi` sees too. */
KERNEL float ggx_unshadowed(float alpha, Vec3 wo, Vec3 wi) {
    float out = ggx_stretched_length(alpha, wo), in = ggx_stretched_length(alpha, wi);
    return fabsf(wi.z) * (wo.z + out) / (wo.z * in + fabsf(wi.z) * out);
}

/* Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with Spherical Caps". */
KERNEL Vec3 ggx_sample_visible(float alpha, Vec3 wo, Vec2 u) {
    Vec3 stretched = vec3_normalize(vec3(alpha * wo.x, alpha * wo.y, wo.z));
    Vec3 half = vec3_add(stretched, cap_sample(1.0f + stretched.z, u));
    return vec3_normalize(vec3(alpha * half.x, alpha * half.y, float_max(half.z, 1e-7f)));
}

/* Schlick's Fresnel term is f0 + (f90 - f0) times this. */
KERNEL float schlick_weight(float cosine) {
    float rest = saturate(1.0f - cosine);
    return square(square(rest)) * rest;
}

/* `eta` is the index beyond the facet over the index before it. 0 means total internal reflection. */
KERNEL float refracted_cosine(float cosine, float eta) {
    return safe_sqrt(1.0f - (1.0f - square(cosine)) / square(eta));
}

KERNEL Vec3 refract(Vec3 wo, Vec3 facet, float eta) {
    float cosine = vec3_dot(wo, facet);
    return vec3_add_scaled(vec3_scale(wo, -1.0f / eta), facet, cosine / eta - refracted_cosine(cosine, eta));
}

/* Schlick's weight at a boundary of glass, which holds for the cosine in the thinner medium. */
KERNEL float glass_schlick_weight(float cosine, float eta) {
    return schlick_weight(float_min(cosine, refracted_cosine(cosine, eta)));
}
