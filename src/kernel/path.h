/* The integrator: one path's start, and one step of it. Devices only decide when each runs and where paths wait. */
#pragma once

#include "kernel/bsdf.h"
#include "kernel/camera.h"
#include "kernel/light.h"

/* What is fixed for one picture. */
typedef struct Frame {
    Camera camera;
    uint32_t width, height;
    uint32_t depth;   /* Most segments in a path. */
    uint32_t key;     /* A hash of the seed. */
    float sky_chance; /* That a light sample goes to the environment. */
    bool antialias, roulette, sample_lights, conserving;
    float tune[4];
} Frame;

/* A path and a shadow ray are each a few 16-byte parts, so that a queue can keep an array of each part and a stage
 * loads only those that it needs. */
typedef struct PathStart {
    alignas(16) Vec3 origin;
    uint32_t pixel;
} PathStart;

typedef struct PathHeading {
    alignas(16) Vec3 direction;
    uint32_t progress; /* The sample index, above PATH_BOUNCE_BITS for the scatterings so far. */
} PathHeading;

typedef struct PathWeight {
    alignas(16) Vec3 throughput;
    float scatter_pdf; /* Of the direction; 0 where no light sample could have taken it. */
} PathWeight;

/* Only read with FEATURE_HISTORY. */
typedef struct PathHistory {
    alignas(8) uint32_t medium; /* The material that the path is inside, or NO_INDEX. */
    uint32_t light_mask;        /* Of the surface that it has just left. */
} PathHistory;

typedef struct Path {
    PathStart start;
    PathHeading heading;
    PathWeight weight;
    PathHistory history;
} Path;

typedef struct ShadowStart {
    alignas(16) Vec3 origin;
    float t_max;
} ShadowStart;

typedef struct ShadowHeading {
    alignas(16) Vec3 direction;
    uint32_t alpha_seed;
} ShadowHeading;

/* Light on its way to the film. */
typedef struct Contribution {
    alignas(16) Vec3 radiance;
    uint32_t pixel;
} Contribution;

typedef struct ShadowRay {
    ShadowStart start;
    ShadowHeading heading;
    Contribution if_clear;
} ShadowRay;

typedef struct PathStep {
    Contribution found; /* What the segment itself reached. */
    ShadowRay shadow;
    bool has_shadow, continues;
} PathStep;

enum {
    PATH_BOUNCE_BITS = 10
};

/* ---- Rays ---- */

KERNEL uint32_t path_bounce(PathHeading heading) {
    return heading.progress & ((1u << PATH_BOUNCE_BITS) - 1);
}

KERNEL Ray path_ray(const Frame *frame, PathStart start, PathHeading heading) {
    Ray ray = {start.origin, heading.direction, RAY_UNBOUNDED, hash_pair(start.pixel ^ frame->key, heading.progress),
               path_bounce(heading) == 0};
    return ray;
}

KERNEL Ray shadow_ray(ShadowStart start, ShadowHeading heading) {
    Ray ray = {start.origin, heading.direction, start.t_max, heading.alpha_seed, false};
    return ray;
}

KERNEL Path path_begin(const Frame *frame, uint32_t x, uint32_t y, uint32_t sample) {
    Path path;
    path.start.pixel = y * frame->width + x;
    path.heading.progress = sample << PATH_BOUNCE_BITS;
    path.weight.throughput = vec3_all(1.0f);
    path.weight.scatter_pdf = 0.0f;
    path.history.medium = NO_INDEX;
    path.history.light_mask = ~0u;

    Sampler sampler = sampler_start(frame->key, path.start.pixel, sample, 0);
    Vec2 jitter = frame->antialias ? unit_square(sampler_pair(sampler, DIMENSION_PIXEL)) : vec2(0.5f, 0.5f);
    Vec2 lens = frame->camera.aperture > 0.0f ? unit_square(sampler_pair(sampler, DIMENSION_LENS)) : vec2(0.0f, 0.0f);
    camera_ray(&frame->camera, vec2((float)x + jitter.x, (float)y + jitter.y), lens, &path.start.origin,
               &path.heading.direction);
    return path;
}

/* ---- What a segment finds ---- */

KERNEL Vec3 medium_transmittance(const KernelScene *scene, uint32_t medium, float distance, uint32_t features) {
    if (!(features & FEATURE_HISTORY) || medium == NO_INDEX)
        return vec3_all(1.0f);
    Vec3 depth = vec3_scale(scene->materials[medium].absorption, -distance);
    return vec3(expf(depth.x), expf(depth.y), expf(depth.z));
}

KERNEL Vec3 sky_found(const KernelScene *scene, const Frame *frame, const Path *path, uint32_t features) {
    if (!(features & FEATURE_ENVIRONMENT) || !scene->environment.texels)
        return vec3_all(0.0f);
    SkyValue sky = environment_eval(&scene->environment, path->heading.direction);
    float pdf = path->weight.scatter_pdf;
    return vec3_scale(sky.radiance, pdf > 0.0f ? mis_weight(pdf, frame->sky_chance * sky.pdf) : 1.0f);
}

KERNEL Vec3 emission_found(const KernelScene *scene, const Frame *frame, const Path *path, Hit hit,
                           const Surface *surface, uint32_t material_flags, uint32_t features) {
    if ((features & FEATURE_HISTORY) &&
        !(path->history.light_mask >> scene->geometry.instances[hit.instance].light_group & 1))
        return vec3_all(0.0f);
    Vec3 radiance = material_emission(&scene->materials[surface->material], material_flags, &surface->inputs, features);
    float pdf = path->weight.scatter_pdf;
    if (pdf == 0.0f || surface->light == NO_INDEX || vec3_sum(radiance) == 0.0f)
        return radiance;
    return vec3_scale(radiance, mis_weight(pdf, emitter_pdf(scene, frame->sky_chance, surface->light,
                                                            path->start.origin, surface->point.position, features)));
}

/* ---- What happens at its end ---- */

typedef struct PathVertex {
    SurfacePoint point; /* Its normal is turned to the side that the path came from. */
    Basis frame;
    Bsdf bsdf;
    Sampler sampler;
    uint32_t medium_beyond; /* What a path is inside once it has crossed the surface. */
} PathVertex;

/* Shading normals must not let light through a surface, or reflect it from the far side. */
KERNEL bool vertex_allows(const PathVertex *vertex, Vec3 local, Vec3 world) {
    return local.z * vec3_dot(world, vertex->point.normal) > 0.0f;
}

KERNEL bool vertex_sample_light(const KernelScene *scene, const Frame *frame, const Path *path,
                                const PathVertex *vertex, ShadowRay *shadow, uint32_t features) {
    LightSample light = light_sample(scene, frame->sky_chance, vertex->point.position,
                                     sampler_pair(vertex->sampler, DIMENSION_LIGHT), features);
    Vec3 wi = basis_to_local(vertex->frame, light.direction);
    bool linked = !(features & FEATURE_HISTORY) || (path->history.light_mask >> light.group & 1);
    if (!(light.pdf > 0.0f && linked && vertex_allows(vertex, wi, light.direction)))
        return false;

    BsdfValue scattered = bsdf_eval(&vertex->bsdf, wi, features);
    float weight = (light.punctual ? 1.0f : mis_weight(light.pdf, scattered.pdf)) / light.pdf;
    Vec3 radiance = vec3_mul(vec3_mul(path->weight.throughput, scattered.value), vec3_scale(light.radiance, weight));

    shadow->start.origin = surface_departure(vertex->point, light.direction);
    shadow->start.t_max = RAY_UNBOUNDED;
    shadow->heading.direction = light.direction;
    if (!light.distant) {
        Vec3 span = vec3_sub(light.target, shadow->start.origin);
        float distance = vec3_length(span);
        shadow->start.t_max = distance * (1.0f - 16.0f * UNIT_ROUNDOFF);
        shadow->heading.direction = vec3_normalize_or(span, light.direction);
        uint32_t medium = wi.z < 0.0f ? vertex->medium_beyond : path->history.medium;
        radiance = vec3_mul(radiance, medium_transmittance(scene, medium, distance, features));
    }
    shadow->heading.alpha_seed = vertex->sampler.stream ^ hash_bits(vertex->sampler.reversed_sample);
    shadow->if_clear.radiance = radiance;
    shadow->if_clear.pixel = path->start.pixel;
    return vec3_sum(radiance) > 0.0f;
}

KERNEL float survival_chance(const Frame *frame, Vec3 throughput, uint32_t bounce) {
    if ((float)bounce < frame->tune[0])
        return 1.0f;
    return float_min(powf(vec3_largest(throughput) * frame->tune[1], frame->tune[2]), 1.0f);
}

KERNEL bool vertex_scatter(const Frame *frame, Path *path, const PathVertex *vertex, uint32_t features) {
    BsdfSample sample =
        bsdf_sample(&vertex->bsdf, unit_square(sampler_pair(vertex->sampler, DIMENSION_SCATTER)), features);
    Vec3 direction = vec3_normalize(basis_to_world(vertex->frame, sample.wi));
    Vec3 throughput = vec3_mul(path->weight.throughput, sample.weight);
    if (!(vec3_sum(throughput) > 0.0f && vertex_allows(vertex, sample.wi, direction)))
        return false;

    float survival = frame->roulette ? survival_chance(frame, throughput, path_bounce(path->heading)) : 1.0f;
    if (survival < 1.0f && sampler_float(vertex->sampler, DIMENSION_ROULETTE) >= survival)
        return false;

    path->start.origin = surface_departure(vertex->point, direction);
    path->heading.direction = direction;
    path->heading.progress++;
    path->weight.throughput = vec3_scale(throughput, 1.0f / survival);
    path->weight.scatter_pdf = frame->sample_lights ? sample.pdf : 0.0f;
    if (sample.wi.z < 0.0f)
        path->history.medium = vertex->medium_beyond;
    return true;
}

KERNEL PathVertex path_vertex(const KernelScene *scene, const Frame *frame, const Path *path, const Surface *surface,
                              const MaterialValues *values, bool front, uint32_t features) {
    PathVertex vertex;
    Vec3 wo = vec3_negate(path->heading.direction);
    Vec3 normal = surface_mapped_normal(surface, &scene->materials[surface->material], values->flags, features);
    vertex.point = surface->point;
    if (!front) {
        vertex.point.normal = vec3_negate(vertex.point.normal);
        normal = vec3_negate(normal);
    }
    if (!material_is_lambertian(values))
        normal = normal_for_reflection(normal, vertex.point.normal, wo);
    vertex.frame = basis_about(normal);
    vertex.bsdf = bsdf_create(values, scene->albedo, basis_to_local(vertex.frame, wo), front,
                              !(features & FEATURE_RARE) || frame->conserving, features);
    vertex.sampler = sampler_start(frame->key, path->start.pixel, path->heading.progress >> PATH_BOUNCE_BITS,
                                   path_bounce(path->heading));
    vertex.medium_beyond = path->history.medium;
    if (values->flags & MATERIAL_SOLID)
        vertex.medium_beyond = front && (values->flags & MATERIAL_ABSORBS) ? surface->material : NO_INDEX;
    return vertex;
}

/* Takes a path over the segment that ended in `hit`. If the step `continues`, `path` is its next segment. */
KERNEL void path_step(const KernelScene *scene, const Frame *frame, Path *path, Hit hit, PathStep *step,
                      uint32_t features) {
    step->found.pixel = path->start.pixel;
    step->found.radiance = vec3_all(0.0f);
    step->has_shadow = step->continues = false;
    if (hit.instance == NO_INDEX) {
        step->found.radiance = vec3_mul(path->weight.throughput, sky_found(scene, frame, path, features));
        return;
    }

    Surface surface = surface_at(&scene->geometry, hit, features);
    MaterialValues values = material_values(&scene->materials[surface.material], &surface.inputs, features);
    bool front = vec3_dot(surface.point.normal, path->heading.direction) < 0.0f;
    float distance = vec3_length(vec3_sub(surface.point.position, path->start.origin));
    path->weight.throughput =
        vec3_mul(path->weight.throughput, medium_transmittance(scene, path->history.medium, distance, features));

    if ((features & FEATURE_RARE) && (values.flags & MATERIAL_UNLIT)) {
        step->found.radiance = vec3_mul(path->weight.throughput, values.base_color);
        return;
    }
    if ((features & FEATURE_EMITTERS) && (values.flags & MATERIAL_EMITS) &&
        (front || (values.flags & MATERIAL_DOUBLE_SIDED)))
        step->found.radiance = vec3_mul(path->weight.throughput,
                                        emission_found(scene, frame, path, hit, &surface, values.flags, features));
    if (path_bounce(path->heading) + 1 >= frame->depth)
        return;

    PathVertex vertex = path_vertex(scene, frame, path, &surface, &values, front, features);
    if (features & FEATURE_HISTORY)
        path->history.light_mask = scene->geometry.instances[hit.instance].light_mask;
    if (frame->sample_lights && bsdf_has_spread(&vertex.bsdf))
        step->has_shadow = vertex_sample_light(scene, frame, path, &vertex, &step->shadow, features);
    step->continues = vertex_scatter(frame, path, &vertex, features);
}
