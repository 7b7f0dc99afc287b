/* A path's meeting with a surface: the BSDF in world space, with the true surface kept watertight. */
#pragma once

#include "kernel/bsdf.h"
#include "kernel/path_state.h"

/* A surface as the arriving path sees it. */
typedef struct Arrival {
    Surface surface;
    MaterialValues values;
    Vec3 wo;
    bool front;
} Arrival;

typedef struct PathVertex {
    SurfacePoint point; /* Its normal is turned to the side that the path came from. */
    Basis frame;
    Bsdf bsdf;
    Media media, media_beyond; /* On that side, and on the other. */
} PathVertex;

KERNEL Arrival arrival_at(const KernelScene *scene, Hit hit, Vec3 direction, uint32_t features) {
    Arrival arrival;
    arrival.surface = surface_at(&scene->geometry, hit, features);
    arrival.values = material_values(&scene->materials[arrival.surface.material], &arrival.surface.inputs, features);
    arrival.wo = vec3_negate(direction);
    arrival.front = vec3_dot(arrival.surface.point.normal, direction) < 0.0f;
    return arrival;
}

KERNEL PathVertex vertex_create(const KernelScene *scene, const Frame *frame, Path *path, const Arrival *arrival,
                                uint32_t features) {
    const Surface *surface = &arrival->surface;
    const MaterialValues *values = &arrival->values;
    PathVertex vertex;
    Vec3 normal = surface_mapped_normal(surface, &scene->materials[surface->material], values->flags, features);
    vertex.point = surface->point;
    if (!arrival->front) {
        vertex.point.normal = vec3_negate(vertex.point.normal);
        normal = vec3_negate(normal);
    }
    if (!material_is_lambertian(values))
        normal = normal_for_reflection(normal, vertex.point.normal, arrival->wo);
    vertex.frame = basis_about(normal);
    vertex.bsdf = bsdf_create(values, scene->albedo, basis_to_local(vertex.frame, arrival->wo), arrival->front,
                              !(features & FEATURE_RARE) || frame->conserving, features);
    vertex.media = vertex.media_beyond = path->history.media;
    if (values->flags & MATERIAL_SOLID)
        vertex.media_beyond.material =
            arrival->front && (values->flags & MATERIAL_ABSORBS) ? surface->material : NO_INDEX;
    return vertex;
}

/* Whether any light sample can score, and whether one from beyond the surface can. */
KERNEL bool vertex_has_spread(const PathVertex *vertex) {
    return bsdf_has_spread(&vertex->bsdf);
}

KERNEL bool vertex_spreads_through(const PathVertex *vertex, uint32_t features) {
    return (features & FEATURE_TRANSMISSION) && vertex->bsdf.glass > 0.0f && vertex->bsdf.alpha > 0.0f;
}

/* Shading normals must not let light through a surface, or reflect it from the far side. */
KERNEL bool vertex_allows(const PathVertex *vertex, Vec3 local, Vec3 world) {
    return local.z * vec3_dot(world, vertex->point.normal) > 0.0f;
}

KERNEL BsdfValue vertex_eval(const PathVertex *vertex, Vec3 direction, uint32_t features) {
    Vec3 wi = basis_to_local(vertex->frame, direction);
    return vertex_allows(vertex, wi, direction) ? bsdf_eval(&vertex->bsdf, wi, features)
                                                : bsdf_value(vec3_all(0.0f), 0.0f);
}

/* The sample's direction is in world space. */
KERNEL BsdfSample vertex_sample(const PathVertex *vertex, Sampler sampler, uint32_t features) {
    BsdfSample sample = bsdf_sample(&vertex->bsdf, unit_square(sampler_pair(sampler, DIMENSION_SCATTER)), features);
    Vec3 direction = vec3_normalize(basis_to_world(vertex->frame, sample.wi));
    if (!vertex_allows(vertex, sample.wi, direction))
        sample.weight = vec3_all(0.0f);
    sample.wi = direction;
    return sample;
}

/* Where a ray along `direction` starts, and what it is then inside. */
KERNEL Vec3 vertex_departure(const PathVertex *vertex, Vec3 direction) {
    return surface_departure(vertex->point, direction);
}

KERNEL Media vertex_media(const PathVertex *vertex, Vec3 direction) {
    return vec3_dot(direction, vertex->point.normal) < 0.0f ? vertex->media_beyond : vertex->media;
}

/* The radiance that leaves toward the path, before light linking and MIS. */
KERNEL Vec3 arrival_emission(const KernelScene *scene, const Arrival *arrival, uint32_t features) {
    uint32_t flags = arrival->values.flags;
    if (!(features & FEATURE_EMITTERS) || !(flags & MATERIAL_EMITS) ||
        !(arrival->front || (flags & MATERIAL_DOUBLE_SIDED)))
        return vec3_all(0.0f);
    return material_emission(&scene->materials[arrival->surface.material], flags, &arrival->surface.inputs, features);
}

/* The share of light that a smooth thin wall passes undeviated: the mean weight of such samples. */
KERNEL Vec3 arrival_straight_through(const KernelScene *scene, const Frame *frame, const Arrival *arrival,
                                     uint32_t features) {
    if (!(arrival->values.flags & MATERIAL_PANE) || arrival->values.roughness >= SMOOTH_ROUGHNESS)
        return vec3_all(0.0f);
    Path path;
    path.history = path_history_none();
    PathVertex vertex = vertex_create(scene, frame, &path, arrival, features);
    return facet_response(&vertex.bsdf, vertex.bsdf.wo.z, features).transmitted;
}
