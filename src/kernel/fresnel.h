/* What happens at one smooth boundary. `eta` is the index beyond it over the index before it. */
#pragma once

#include "kernel/vec.h"

/* Schlick's reflectance, square on and at grazing. */
typedef struct Fresnel {
    Vec3 f0, f90;
} Fresnel;

KERNEL Fresnel fresnel_between(Vec3 f0, Vec3 f90) {
    Fresnel fresnel = {f0, f90};
    return fresnel;
}

KERNEL Fresnel fresnel_mul(Fresnel fresnel, Vec3 factor) {
    return fresnel_between(vec3_mul(fresnel.f0, factor), vec3_mul(fresnel.f90, factor));
}

KERNEL Fresnel fresnel_add(Fresnel a, Fresnel b) {
    return fresnel_between(vec3_add(a.f0, b.f0), vec3_add(a.f90, b.f90));
}

/* The reflectance is f0 + (f90 - f0) times this. */
KERNEL float schlick_weight(float cosine) {
    float rest = saturate(1.0f - cosine);
    return square(square(rest)) * rest;
}

KERNEL Vec3 fresnel_at(Fresnel fresnel, float weight) {
    return vec3_mix(fresnel.f0, fresnel.f90, weight);
}

/* The amplitude reflected square on, whose square is f0. It is negative toward a thinner medium. */
KERNEL float index_contrast(float eta) {
    return (eta - 1.0f) / (eta + 1.0f);
}

/* 0 means total internal reflection. */
KERNEL float refracted_cosine(float cosine, float eta) {
    return safe_sqrt(1.0f - (1.0f - square(cosine)) / square(eta));
}

KERNEL Vec3 refract(Vec3 wo, Vec3 facet, float eta) {
    float cosine = vec3_dot(wo, facet);
    return vec3_add_scaled(vec3_scale(wo, -1.0f / eta), facet, cosine / eta - refracted_cosine(cosine, eta));
}

/* Schlick's formula holds for the cosine in the thinner medium. */
KERNEL float thinner_side_cosine(float cosine, float eta) {
    return float_min(cosine, refracted_cosine(cosine, eta));
}
