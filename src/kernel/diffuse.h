/* The Lambertian lobe, on both sides of the surface with KHR_materials_diffuse_transmission. */
#pragma once

#include "kernel/direction.h"
#include "kernel/feature.h"
#include "kernel/lobe.h"
#include "kernel/sampler.h"

typedef struct Diffuse {
    Vec3 reflected, transmitted;
    float transmit_chance;
} Diffuse;

KERNEL Diffuse diffuse_create(Vec3 reflected, Vec3 transmitted, uint32_t features) {
    Diffuse diffuse = {reflected, transmitted, 0.0f};
    if (features & FEATURE_TRANSLUCENCY)
        diffuse.transmit_chance = lobe_chance(vec3_sum(transmitted), vec3_sum(reflected));
    return diffuse;
}

/* Summed over the channels. */
KERNEL float diffuse_albedo(const Diffuse *diffuse, uint32_t features) {
    return vec3_sum(features & FEATURE_TRANSLUCENCY ? vec3_add(diffuse->reflected, diffuse->transmitted)
                                                    : diffuse->reflected);
}

KERNEL BsdfValue diffuse_eval(const Diffuse *diffuse, Vec3 wi, uint32_t features) {
    bool transmits = (features & FEATURE_TRANSLUCENCY) && wi.z < 0.0f;
    float density = (transmits ? -wi.z : float_max(wi.z, 0.0f)) * INV_PI;
    return bsdf_value(vec3_scale(transmits ? diffuse->transmitted : diffuse->reflected, density),
                      density * (transmits ? diffuse->transmit_chance : 1.0f - diffuse->transmit_chance));
}

KERNEL LobeSample diffuse_sample(const Diffuse *diffuse, Vec2 u, uint32_t features) {
    bool transmits =
        (features & FEATURE_TRANSLUCENCY) && diffuse->transmit_chance > 0.0f && choose(diffuse->transmit_chance, &u.x);
    Vec3 wi = cosine_sample(u);
    return lobe_sample_spread(transmits ? mirror_in_surface(wi) : wi);
}
