/* The integrator: one path's start, and one step of it. Devices only decide when each runs and where paths wait. */
#pragma once

#include "kernel/light.h"
#include "kernel/vertex.h"

KERNEL Path path_begin(const Frame *frame, uint32_t x, uint32_t y, uint32_t sample) {
    Path path;
    path.start.pixel = y * frame->width + x;
    path.heading.progress = sample << PATH_BOUNCE_BITS;
    path.weight.throughput = vec3_all(1.0f);
    path.weight.scatter_pdf = 0.0f;
    path.history = path_history_none();

    Sampler sampler = sampler_start(frame->key, path.start.pixel, sample, 0);
    Vec2 jitter = frame->antialias ? unit_square(sampler_pair(sampler, DIMENSION_PIXEL)) : vec2(0.5f, 0.5f);
    Vec2 lens = frame->camera.aperture > 0.0f ? unit_square(sampler_pair(sampler, DIMENSION_LENS)) : vec2(0.0f, 0.0f);
    camera_ray(&frame->camera, vec2((float)x + jitter.x, (float)y + jitter.y), lens, &path.start.origin,
               &path.heading.direction);
    return path;
}

/* ---- What a segment finds ---- */

KERNEL Vec3 sky_found(const KernelScene *scene, const Frame *frame, const Path *path, uint32_t features) {
    if (!(features & FEATURE_ENVIRONMENT) || !scene->environment.texels)
        return vec3_all(0.0f);
    SkyValue sky = environment_eval(&scene->environment, path->heading.direction);
    float pdf = path->weight.scatter_pdf;
    return vec3_scale(sky.radiance, pdf > 0.0f ? mis_weight(pdf, frame->sky_chance * sky.pdf) : 1.0f);
}

KERNEL Vec3 emission_found(const KernelScene *scene, const Frame *frame, const Path *path, Hit hit,
                           const Arrival *arrival, uint32_t features) {
    Vec3 radiance = arrival_emission(scene, arrival, features);
    if (vec3_sum(radiance) == 0.0f)
        return radiance;
    if ((features & FEATURE_HISTORY) &&
        !(path->history.receiver.mask >> scene->geometry.instances[hit.instance].light_group & 1))
        return vec3_all(0.0f);
    const Surface *surface = &arrival->surface;
    float pdf = path->weight.scatter_pdf;
    if (pdf == 0.0f || surface->light == NO_INDEX)
        return radiance;
    return vec3_scale(radiance, mis_weight(pdf, emitter_pdf(scene, frame->sky_chance, surface->light,
                                                            path->start.origin, surface->point.position, features)));
}

/* ---- What happens at its end ---- */

KERNEL bool path_sample_light(const KernelScene *scene, const Frame *frame, const Path *path, const PathVertex *vertex,
                              Sampler sampler, ShadowRay *shadow, uint32_t features) {
    LightSample light = light_sample(scene, frame->sky_chance, vertex->point.position,
                                     sampler_pair(sampler, DIMENSION_LIGHT), features);
    bool linked = !(features & FEATURE_HISTORY) || (path->history.receiver.mask >> light.group & 1);
    if (!(light.pdf > 0.0f && linked))
        return false;

    BsdfValue scattered = vertex_eval(vertex, light.direction, features);
    float weight = (light.punctual ? 1.0f : mis_weight(light.pdf, scattered.pdf)) / light.pdf;
    Vec3 radiance = vec3_mul(vec3_mul(path->weight.throughput, scattered.value), vec3_scale(light.radiance, weight));

    shadow->start.origin = vertex_departure(vertex, light.direction);
    shadow->start.t_max = RAY_UNBOUNDED;
    shadow->heading.direction = light.direction;
    if (!light.distant) {
        Vec3 span = vec3_sub(light.target, shadow->start.origin);
        float distance = vec3_length(span);
        shadow->start.t_max = distance * (1.0f - 16.0f * UNIT_ROUNDOFF);
        shadow->heading.direction = vec3_normalize_or(span, light.direction);
        radiance =
            vec3_mul(radiance, media_transmittance(scene, vertex_media(vertex, light.direction), distance, features));
    }
    shadow->heading.alpha_seed = sampler.stream ^ hash_bits(sampler.reversed_sample);
    shadow->if_clear.radiance = radiance;
    shadow->if_clear.pixel = path->start.pixel;
    return vec3_sum(radiance) > 0.0f;
}

KERNEL float survival_chance(const Frame *frame, Vec3 throughput, uint32_t bounce) {
    if ((float)bounce < frame->tune[0])
        return 1.0f;
    return float_min(powf(vec3_largest(throughput) * frame->tune[1], frame->tune[2]), 1.0f);
}

KERNEL bool path_scatter(const Frame *frame, Path *path, const PathVertex *vertex, Sampler sampler, uint32_t features) {
    BsdfSample sample = vertex_sample(vertex, sampler, features);
    Vec3 throughput = vec3_mul(path->weight.throughput, sample.weight);
    if (!(vec3_sum(throughput) > 0.0f))
        return false;

    float survival = frame->roulette ? survival_chance(frame, throughput, path_bounce(path->heading)) : 1.0f;
    if (survival < 1.0f && sampler_float(sampler, DIMENSION_ROULETTE) >= survival)
        return false;

    path->start.origin = vertex_departure(vertex, sample.wi);
    path->heading.direction = sample.wi;
    path->heading.progress++;
    path->weight.throughput = vec3_scale(throughput, 1.0f / survival);
    path->weight.scatter_pdf = frame->sample_lights ? sample.pdf : 0.0f;
    path->history.media = vertex_media(vertex, sample.wi);
    return true;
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

    Arrival arrival = arrival_at(scene, hit, path->heading.direction, features);
    float distance = vec3_length(vec3_sub(arrival.surface.point.position, path->start.origin));
    path->weight.throughput =
        vec3_mul(path->weight.throughput, media_transmittance(scene, path->history.media, distance, features));
    if ((features & FEATURE_RARE) && (arrival.values.flags & MATERIAL_UNLIT)) {
        step->found.radiance = vec3_mul(path->weight.throughput, arrival.values.base_color);
        return;
    }
    step->found.radiance =
        vec3_mul(path->weight.throughput, emission_found(scene, frame, path, hit, &arrival, features));
    if (path_bounce(path->heading) + 1 >= frame->depth)
        return;

    PathVertex vertex = vertex_create(scene, frame, path, &arrival, features);
    Sampler sampler = sampler_start(frame->key, path->start.pixel, path->heading.progress >> PATH_BOUNCE_BITS,
                                    path_bounce(path->heading));
    if (features & FEATURE_HISTORY)
        path->history.receiver.mask = scene->geometry.instances[hit.instance].light_mask;
    if (frame->sample_lights && vertex_has_spread(&vertex))
        step->has_shadow = path_sample_light(scene, frame, path, &vertex, sampler, &step->shadow, features);
    step->continues = path_scatter(frame, path, &vertex, sampler, features);
}
