/* A path's meeting with a surface: the BSDF in world space, with the true surface kept watertight.
 *
 * A ray crosses the surface only if the material transmits and both the shading and the true normal say so. Any other
 * leaves from the near side, so no light leaks. If it points into the surface it meets it again, as it would a bump,
 * so none is lost. */
#pragma once

#include "kernel/boundary.h"
#include "kernel/shading_normal.h"

/* A surface as the arriving path sees it. */
typedef struct Arrival {
    Surface surface;
    MaterialValues values;
    Vec3 wo;
    bool front;
} Arrival;

/* Where a path is. */
typedef struct Site {
    SurfacePoint point; /* Its normal is turned to the side that the path came from. */
    float bulge;        /* How far the smooth surface stands out on that side. */
    Basis frame;
    Media media, media_beyond; /* On that side, and on the other. */
} Site;

/* All that has to be read from the scene to make a vertex. */
typedef struct VertexPlan {
    Site site;
    BsdfRecipe recipe;
    FacetAlbedo albedo;
} VertexPlan;

typedef struct PathVertex {
    Site site;
    Bsdf bsdf;
    bool transmits;
} PathVertex;

KERNEL Arrival arrival_on(const KernelScene *scene, const Surface *surface, Vec3 direction, uint32_t features) {
    Arrival arrival;
    arrival.surface = *surface;
    arrival.values = material_values(&scene->materials[arrival.surface.material], &arrival.surface.inputs, features);
    arrival.wo = vec3_negate(direction);
    arrival.front = vec3_dot(arrival.surface.point.normal, direction) < 0.0f;
    return arrival;
}

KERNEL Arrival arrival_at(const KernelScene *scene, Hit hit, Vec3 direction, uint32_t features) {
    Surface surface = surface_at(&scene->geometry, hit, features);
    return arrival_on(scene, &surface, direction, features);
}

/* The radiance that leaves toward the path, before light linking and MIS. */
KERNEL Vec3 arrival_emission(const KernelScene *scene, const Arrival *arrival, uint32_t features) {
    uint32_t flags = arrival->values.flags;
    if (!(features & FEATURE_EMITTERS) || !(flags & MATERIAL_EMITS) ||
        !(arrival->front || (flags & MATERIAL_DOUBLE_SIDED)))
        return vec3_all(0.0f);
    const Material *material = &scene->materials[arrival->surface.material];
    return vec3_scale(material_emission(material, flags, &arrival->surface.inputs, features),
                      emission_through_coat(&arrival->surface, material, flags, arrival->wo, features));
}

/* ---- Building ---- */

/* On the side of the path. */
KERNEL Vec3 arrival_normal(const Arrival *arrival, const Material *material, TextureSlot slot, bool reflects,
                           uint32_t features) {
    float side = arrival->front ? 1.0f : -1.0f;
    Vec3 normal = vec3_scale(mapped_normal(&arrival->surface, material, arrival->values.flags, slot, features), side);
    return reflects ? normal_for_reflection(normal, vec3_scale(arrival->surface.point.normal, side), arrival->wo)
                    : normal;
}

/* As the material would be between air and air. `shading` gets the frame that the recipe's directions are in. */
KERNEL BsdfRecipe arrival_recipe(const KernelScene *scene, bool conserving, const Arrival *arrival, Basis *shading,
                                 uint32_t features) {
    const Material *material = &scene->materials[arrival->surface.material];
    uint32_t used = arrival->values.flags & features;
    BsdfRecipe recipe;
    recipe.values = arrival->values;
    recipe.layers = material_layers(material, arrival->values.flags, &arrival->surface.inputs, features);
    recipe.spectrum = vec3_all(1.0f);
    recipe.conserving = conserving;

    bool reflects = !material_is_lambertian(&recipe.values) || (used & (FEATURE_SHEEN | FEATURE_TRANSLUCENCY));
    *shading = basis_about(arrival_normal(arrival, material, SLOT_NORMAL, reflects, features));
    if (used & FEATURE_ANISOTROPY)
        *shading = frame_along(*shading, &arrival->surface, recipe.layers.anisotropy_direction);
    recipe.wo = basis_to_local(*shading, arrival->wo);
    recipe.coat_normal = vec3(0.0f, 0.0f, 1.0f);
    if (used & FEATURE_COAT)
        recipe.coat_normal =
            basis_to_local(*shading, arrival_normal(arrival, material, SLOT_COAT_NORMAL, true, features));
    return recipe;
}

/* The share of light that a smooth thin wall passes undeviated: the mean weight of such samples. */
KERNEL Vec3 arrival_straight_through(const KernelScene *scene, const Arrival *arrival, uint32_t features) {
    if (!(arrival->values.flags & MATERIAL_PANE) || arrival->values.roughness >= SMOOTH_ROUGHNESS)
        return vec3_all(0.0f);
    Basis shading;
    /* The two models agree on a smooth pane, unless it is iridescent. */
    BsdfRecipe recipe = arrival_recipe(scene, true, arrival, &shading, features);
    recipe.values.flags &= ~(uint32_t)MATERIAL_SOLID; /* This and the next tell the compiler what it can leave out. */
    recipe.values.roughness = 0.0f;
    Bsdf bsdf = bsdf_create(&recipe, facet_albedo(&recipe, scene->albedo, features), scene->albedo, features);
    return ggx_is_smooth(bsdf.facets.alpha) ? facet_response(&bsdf.facets, bsdf.wo.z, features).transmitted
                                            : vec3_all(0.0f);
}

KERNEL void vertex_plan(const KernelScene *scene, const Frame *frame, const Path *path, const Arrival *arrival,
                        VertexPlan *plan, uint32_t features) {
    const Surface *surface = &arrival->surface;
    Site *site = &plan->site;
    float side = arrival->front ? 1.0f : -1.0f;
    site->point = surface->point;
    site->point.normal = vec3_scale(surface->point.normal, side);
    site->bulge = float_max(surface->bulge * side, 0.0f);

    plan->recipe = arrival_recipe(scene, frame->conserving, arrival, &site->frame, features);
    site->media = site->media_beyond = path->history.media;
    if ((features & FEATURE_TRANSMISSION) && (plan->recipe.values.flags & MATERIAL_SOLID))
        site->media_beyond =
            boundary_meet(scene, frame, path, surface->material, arrival->front, &plan->recipe, features);
    plan->albedo = facet_albedo(&plan->recipe, scene->albedo, features);
}

KERNEL PathVertex vertex_create(const KernelScene *scene, const VertexPlan *plan, uint32_t features) {
    PathVertex vertex;
    vertex.site = plan->site;
    vertex.bsdf = bsdf_create(&plan->recipe, plan->albedo, scene->albedo, features);
    vertex.transmits = bsdf_transmits(&vertex.bsdf, features);
    return vertex;
}

/* ---- Scattering ---- */

KERNEL bool vertex_dips(const PathVertex *vertex, Vec3 direction) {
    return vec3_dot(direction, vertex->site.point.normal) < 0.0f;
}

KERNEL bool vertex_crosses(const PathVertex *vertex, Vec3 direction) {
    return vertex->transmits && vertex_dips(vertex, direction) && vec3_dot(direction, vertex->site.frame.z) < 0.0f;
}

/* For a light sample. It is black where the surface is sure to shadow itself. */
KERNEL BsdfValue vertex_eval(const PathVertex *vertex, Vec3 direction, uint32_t features) {
    if (vertex->site.bulge == 0.0f && vertex_dips(vertex, direction) && !vertex_crosses(vertex, direction))
        return bsdf_value_none();
    return bsdf_eval(&vertex->bsdf, basis_to_local(vertex->site.frame, direction), features);
}

/* The sample's direction is in world space. */
KERNEL BsdfSample vertex_sample(const PathVertex *vertex, Sampler sampler, uint32_t features) {
    BsdfSample sample = bsdf_sample(&vertex->bsdf, unit_square(sampler_pair(sampler, DIMENSION_SCATTER)), features);
    sample.wi = vec3_normalize(basis_to_world(vertex->site.frame, sample.wi));
    return sample;
}

/* Where a ray along `direction` starts. One that the smooth surface would let by, but the flat triangle would not,
 * starts above the smooth one. That takes the steps out of a shadow's edge (Hanika 2021, "Hacking the Shadow
 * Terminator"), and moves no other ray. */
KERNEL Vec3 vertex_departure(const PathVertex *vertex, Vec3 direction) {
    float height = vertex->site.point.clearance + (vertex_dips(vertex, direction) ? vertex->site.bulge : 0.0f);
    return vec3_add_scaled(vertex->site.point.position, vertex->site.point.normal,
                           vertex_crosses(vertex, direction) ? -vertex->site.point.clearance : height);
}

/* What it is then inside. */
KERNEL Media vertex_media(const PathVertex *vertex, Vec3 direction) {
    return vertex_crosses(vertex, direction) ? vertex->site.media_beyond : vertex->site.media;
}
