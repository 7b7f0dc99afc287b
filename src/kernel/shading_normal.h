/* The directions that a material shades by, in place of the true surface's. */
#pragma once

#include "kernel/coat.h"
#include "kernel/surface.h"

/* The shading normal with the normal map in `slot` applied. */
KERNEL Vec3 mapped_normal(const Surface *surface, const Material *material, uint32_t flags, TextureSlot slot,
                          uint32_t features) {
    if (!material_has_texture(flags, slot, features))
        return surface->shading_normal;
    Vec4 texel = material_texel(material, flags, slot, &surface->inputs, features);
    Basis frame = {surface->tangent, surface->bitangent, surface->shading_normal};
    float scale = slot == SLOT_NORMAL ? material->normal_scale : material->layers.coat_normal_scale;
    Vec3 tilted = vec3((2.0f * texel.x - 1.0f) * scale, (2.0f * texel.y - 1.0f) * scale, fabsf(2.0f * texel.z - 1.0f));
    return vec3_normalize_or(basis_to_world(frame, tilted), surface->shading_normal);
}

/* Bends a shading normal just enough for its mirror direction to clear the true surface, which would otherwise show as
 * black patches (Keller et al. 2017, "The Iray Light Transport Simulation and Rendering System", A.3). Both normals
 * are on the side of `wo`. */
KERNEL Vec3 normal_for_reflection(Vec3 shading_normal, Vec3 true_normal, Vec3 wo) {
    Vec3 mirrored = vec3_reflect(wo, shading_normal);
    float least = float_min(0.5f * vec3_dot(wo, true_normal), 0.02f);
    float height = vec3_dot(mirrored, true_normal);
    if (height >= least && vec3_dot(wo, shading_normal) > 0.0f)
        return shading_normal;
    Vec3 lifted = vec3_normalize_or(vec3_add_scaled(mirrored, true_normal, least - height), true_normal);
    return vec3_normalize_or(vec3_add(wo, lifted), true_normal);
}

/* Turns a frame about its normal until x lies along `direction`, which is in terms of the surface's tangents. */
KERNEL Basis frame_along(Basis frame, const Surface *surface, Vec2 direction) {
    Vec3 along = vec3_add_scaled(vec3_scale(surface->tangent, direction.x), surface->bitangent, direction.y);
    frame.y = vec3_normalize_or(vec3_cross(frame.z, along), frame.y);
    frame.x = vec3_cross(frame.y, frame.z);
    return frame;
}

/* The share of a surface's own light that its coat lets out along `wo`, or along its opposite. */
KERNEL float emission_through_coat(const Surface *surface, const Material *material, uint32_t flags, Vec3 wo,
                                   uint32_t features) {
    if (!(flags & features & FEATURE_COAT))
        return 1.0f;
    float weight = material->layers.coat * material_texel(material, flags, SLOT_COAT, &surface->inputs, features).x;
    Vec3 normal = mapped_normal(surface, material, flags, SLOT_COAT_NORMAL, features);
    return 1.0f - coat_fresnel(weight, fabsf(vec3_dot(normal, wo)));
}

/* The same for a point that a light sample has chosen. */
KERNEL float hit_emission_through_coat(const KernelScene *scene, Hit hit, Vec3 wo, uint32_t features) {
    const Material *material = &scene->materials[scene->geometry.instances[hit.instance].material];
    if (!(material->values.flags & FEATURE_COAT))
        return 1.0f;
    Surface surface = surface_at(&scene->geometry, hit, features);
    return emission_through_coat(&surface, material, material->values.flags, wo, features);
}
