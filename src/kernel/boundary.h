/* A solid's surface as the boundary between two media. */
#pragma once

#include "kernel/bsdf.h"
#include "kernel/dispersion.h"
#include "kernel/path_state.h"

/* A surface within a solid that was entered later bounds nothing. */
KERNEL void boundary_vanish(MaterialValues *values) {
    values->flags &= ~(uint32_t)FEATURES_OF_LAYERS;
    values->base_color = vec3_all(1.0f);
    values->specular = values->metallic = values->roughness = 0.0f;
    values->transmission = values->ior = 1.0f;
}

/* Changes the reflectance that holds against air to that of the relative index `ior`. Schlick's rise at grazing angles
 * must fade as two media become alike, as the true one does. It is whole from a contrast of 1/7. */
KERNEL void boundary_set_index(MaterialValues *values, float ior, bool immersed) {
    ior = fabsf(ior - 1.0f) < LEAST_SOLID_IOR - 1.0f ? LEAST_SOLID_IOR : ior;
    float contrast = index_contrast(ior), rise = immersed ? saturate(7.0f * fabsf(contrast)) : 1.0f;
    values->specular *= rise;
    values->dielectric_f0 = vec3_scale(values->dielectric_f0, square(contrast / index_contrast(values->ior)) / rise);
    values->ior = ior;
}

/* Returns the path's wavelength, which is the same at every bounce, and colours it if this is the first time. */
KERNEL float boundary_disperse(const Frame *frame, const Path *path, BsdfRecipe *recipe, Media *beyond) {
    Sampler sampler = path_sampler(frame, path, 0);
    float place = sampler_float(sampler, DIMENSION_WAVELENGTH);
    if (!(beyond->bits & MEDIA_COLORED))
        recipe->spectrum = spectrum_color(place);
    beyond->bits |= MEDIA_COLORED;
    return spectrum_nanometres(place);
}

/* Makes the recipe's index relative to the medium outside `material`, and returns the media beyond the surface. */
KERNEL Media boundary_between_media(const KernelScene *scene, const Frame *frame, const Path *path, uint32_t material,
                                    bool front, BsdfRecipe *recipe, uint32_t features) {
    Media media = path->history.media;
    uint32_t level = front ? 0 : media_level(media, material);
    Media beyond = front ? media_entered(scene->materials, media, material) : media_left(media, level);
    if (level > 0) {
        boundary_vanish(&recipe->values);
        return beyond;
    }

    uint32_t outside = media_material(front ? media : beyond, 0);
    bool immersed = outside != NO_INDEX;
    float inner = recipe->values.ior, outer = immersed ? scene->materials[outside].values.ior : 1.0f;
    uint32_t flags = recipe->values.flags | (immersed ? scene->materials[outside].values.flags : 0);
    if (flags & features & FEATURE_DISPERSION) {
        float nanometres = boundary_disperse(frame, path, recipe, &beyond);
        inner = dispersed_ior(inner, scene->materials[material].dispersion, nanometres);
        outer = immersed ? dispersed_ior(outer, scene->materials[outside].dispersion, nanometres) : outer;
    }
    boundary_set_index(&recipe->values, inner / outer, immersed);
    return beyond;
}

/* Fits the recipe of a solid to the side that the path meets it from. Returns the media on the other side. */
KERNEL Media boundary_meet(const KernelScene *scene, const Frame *frame, const Path *path, uint32_t material,
                           bool front, BsdfRecipe *recipe, uint32_t features) {
    Media beyond = path->history.media;
    if (features & scene->features & FEATURE_HISTORY)
        beyond = boundary_between_media(scene, frame, path, material, front, recipe, features);
    if (!front) {
        recipe->values.ior = 1.0f / recipe->values.ior;
        recipe->values.flags &= ~(uint32_t)(FEATURE_COAT | FEATURE_SHEEN); /* They lie on the outside. */
    }
    /* The albedo of refraction is known for round lobes only. */
    recipe->layers.anisotropy *= 1.0f - recipe->values.transmission * (1.0f - recipe->values.metallic);
    return beyond;
}
