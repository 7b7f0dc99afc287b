/* What all lobes of the BSDF share.
 *
 * Directions are in the shading frame, with the normal +z on the viewer's side, and point away from the surface: `wo`
 * to the viewer and `wi` to the light. Values include the cosine of `wi`, and densities are over solid angle. */
#pragma once

#include "kernel/vec.h"

typedef struct BsdfValue {
    Vec3 value;
    float pdf;
} BsdfValue;

typedef struct BsdfSample {
    Vec3 wi;
    Vec3 weight; /* Value over density. Black if the sample failed. */
    float pdf;   /* 0 from a smooth lobe. */
} BsdfSample;

/* A direction that one lobe has drawn. */
typedef struct LobeSample {
    Vec3 wi;
    Vec3 weight; /* Of a smooth lobe. */
    bool spread; /* Otherwise it is smooth, or failed and is black. */
} LobeSample;

KERNEL BsdfValue bsdf_value(Vec3 value, float pdf) {
    BsdfValue result = {value, pdf};
    return result;
}

KERNEL BsdfValue bsdf_value_none(void) {
    return bsdf_value(vec3_all(0.0f), 0.0f);
}

/* The sum of two parts, of which `lobe` is sampled with that chance. */
KERNEL BsdfValue bsdf_value_add(BsdfValue rest, BsdfValue lobe, float chance) {
    return bsdf_value(vec3_add(rest.value, lobe.value), float_mix(rest.pdf, lobe.pdf, chance));
}

KERNEL LobeSample lobe_sample_spread(Vec3 wi) {
    LobeSample sample = {wi, vec3_all(0.0f), true};
    return sample;
}

KERNEL LobeSample lobe_sample_smooth(Vec3 wi, Vec3 weight) {
    LobeSample sample = {wi, weight, false};
    return sample;
}

KERNEL LobeSample lobe_sample_failed(void) {
    return lobe_sample_smooth(vec3(0.0f, 0.0f, 1.0f), vec3_all(0.0f));
}

/* The chance of sampling a lobe, from the light that it and the others are expected to return. */
KERNEL float lobe_chance(float own, float others) {
    if (!(own > 0.0f))
        return 0.0f;
    return others > 0.0f ? own / (own + others) : 1.0f;
}

KERNEL Vec3 mirror_in_surface(Vec3 w) {
    return vec3(w.x, w.y, -w.z);
}
