/* KHR_materials_clearcoat: colourless GGX reflection at an index of 1.5, about a normal of its own. */
#pragma once

#include "kernel/albedo.h"
#include "kernel/lobe.h"

#define COAT_F0 0.04f

typedef struct Coat {
    Vec3 normal;
    Vec2 alpha;
    float f0, f90; /* With the coat's weight. */
    float albedo;  /* What the layers below do not get. */
} Coat;

KERNEL float coat_fresnel(float weight, float cosine) {
    return weight * float_mix(COAT_F0, 1.0f, schlick_weight(cosine));
}

KERNEL Coat coat_none(void) {
    Coat coat = {vec3(0.0f, 0.0f, 1.0f), ggx_alpha(0.0f), 0.0f, 0.0f, 0.0f};
    return coat;
}

/* The extension mixes coat and base by the Fresnel term at the viewing angle. `conserving` takes it at each facet. */
KERNEL Coat coat_create(float weight, float roughness, Vec3 normal, const AlbedoTables *tables, Vec3 wo,
                        bool conserving) {
    float cosine = saturate(vec3_dot(wo, normal)), mix = coat_fresnel(weight, cosine);
    Coat coat = {normal, ggx_alpha(roughness), mix, mix, mix};
    if (conserving) {
        Vec2 albedo = albedo_of_reflection(tables, cosine, roughness);
        coat.f90 = weight * multiple_scattering_gain(COAT_F0, albedo.x);
        coat.f0 = coat.f90 * COAT_F0;
        coat.albedo = coat.f0 * albedo.x + (coat.f90 - coat.f0) * albedo.y;
    }
    return coat;
}

KERNEL Vec3 coat_view(Basis frame, Vec3 wo) {
    Vec3 view = basis_to_local(frame, wo);
    return vec3(view.x, view.y, float_max(view.z, 1e-6f));
}

KERNEL BsdfValue coat_eval(const Coat *coat, Vec3 wo, Vec3 wi) {
    if (ggx_is_smooth(coat->alpha) || !(vec3_dot(wi, coat->normal) > 0.0f))
        return bsdf_value_none();
    Basis frame = basis_about(coat->normal);
    Vec3 view = coat_view(frame, wo), light = basis_to_local(frame, wi), facet = vec3_normalize(vec3_add(view, light));
    float density = 0.25f * ggx_visible_density_over_cosine(coat->alpha, view, facet);
    float fresnel = float_mix(coat->f0, coat->f90, schlick_weight(vec3_dot(view, facet)));
    return bsdf_value(vec3_all(fresnel * density * ggx_unshadowed(coat->alpha, view, light)), density);
}

KERNEL LobeSample coat_sample(const Coat *coat, Vec3 wo, Vec2 u) {
    if (ggx_is_smooth(coat->alpha))
        return lobe_sample_smooth(vec3_reflect(wo, coat->normal), vec3_all(coat->albedo));
    Basis frame = basis_about(coat->normal);
    Vec3 view = coat_view(frame, wo), light = vec3_reflect(view, ggx_sample_visible(coat->alpha, view, u));
    return light.z > 0.0f ? lobe_sample_spread(basis_to_world(frame, light)) : lobe_sample_failed();
}
