/* The integrator: one path's start, and one step of it. Devices only decide when each runs and where paths wait. */
#pragma once

#include "kernel/light.h"
#include "kernel/vertex.h"

/* `real_lens` is whether the camera has one. As a constant, it spares other cameras the code. */
KERNEL Path path_begin(const Frame *frame, const Camera *camera, uint32_t x, uint32_t y, uint32_t sample,
                       bool real_lens) {
    Path path;
    path.start.pixel = y * frame->width + x;
    path.heading.progress = sample << PATH_BOUNCE_BITS;
    path.weight.scatter_pdf = 0.0f;
    path.history = path_history_none();

    Sampler sampler = sampler_start(frame->key, path.start.pixel, sample, 0);
    Vec2 jitter = frame->antialias ? unit_square(sampler_pair(sampler, DIMENSION_PIXEL)) : vec2(0.5f, 0.5f);
    Vec2 place = vec2((float)x + jitter.x, (float)y + jitter.y);
    bool has_area = real_lens || camera->aperture > 0.0f;
    Vec2 lens = has_area ? unit_square(sampler_pair(sampler, DIMENSION_LENS)) : vec2(0.0f, 0.0f);
    float weight = 1.0f;
    if (real_lens)
        weight = camera_lens_ray(camera, place, lens, &path.start.origin, &path.heading.direction);
    else
        camera_ray(camera, place, lens, &path.start.origin, &path.heading.direction);
    path.weight.throughput = vec3_all(weight);
    return path;
}

/* Of a path that has just begun: it never left the lens, so it is a black sample and must not be traced. */
KERNEL bool path_is_blocked(const Path *path) {
    return path->weight.throughput.x == 0.0f;
}

/* ---- What a segment finds ---- */

/* The choice of a light at the surface that the path has just left. */
KERNEL LightQuery path_light_query(const Frame *frame, const Path *path) {
    return light_query(path->start.origin, path->history.receiver, frame->light_roots);
}

KERNEL bool path_is_linked(const Path *path, uint32_t group, uint32_t features) {
    return !(features & FEATURE_HISTORY) || (path->history.receiver.mask >> group & 1);
}

KERNEL Vec3 sky_found(const KernelScene *scene, const Frame *frame, const Path *path, uint32_t features) {
    if (!(features & FEATURE_ENVIRONMENT) || !scene->environment.texels)
        return vec3_all(0.0f);
    SkyValue sky = environment_eval(&scene->environment, path->heading.direction);
    float pdf = path->weight.scatter_pdf;
    if (pdf == 0.0f || sky.pdf == 0.0f)
        return sky.radiance;
    return vec3_scale(sky.radiance,
                      mis_weight(pdf, sky.pdf * sky_probability(scene, path_light_query(frame, path), features)));
}

/* The share of an emitter's light that falls to the scattered ray which has found it at `point`. */
KERNEL float emitter_weight(const KernelScene *scene, const Frame *frame, const Path *path, uint32_t light, Vec3 point,
                            uint32_t features) {
    float pdf = path->weight.scatter_pdf;
    if (pdf == 0.0f || light == NO_INDEX)
        return 1.0f;
    return mis_weight(pdf, emitter_pdf(scene, path_light_query(frame, path), light, point, features));
}

KERNEL Vec3 emission_found(const KernelScene *scene, const Frame *frame, const Path *path, Hit hit,
                           const Arrival *arrival, uint32_t features) {
    Vec3 radiance = arrival_emission(scene, arrival, features);
    if (vec3_sum(radiance) == 0.0f ||
        !path_is_linked(path, scene->geometry.instances[hit.instance].light_group, features))
        return vec3_all(0.0f);
    const Surface *surface = &arrival->surface;
    return vec3_scale(radiance, emitter_weight(scene, frame, path, surface->light, surface->point.position, features));
}

/* The light of the lamps that the segment passes through. */
KERNEL Vec3 lamps_found(const KernelScene *scene, const Frame *frame, const Path *path, float length,
                        uint32_t features) {
    Vec3 sum = vec3_all(0.0f), origin = path->start.origin, direction = path->heading.direction;
    for (uint32_t i = 0; (features & FEATURE_LAMPS) && i < scene->lamp_count && path_bounce(path->heading) > 0; i++) {
        Lamp lamp = LOAD(&scene->lamps[i]);
        if (vec3_length(vec3_cross(vec3_sub(lamp.centre, origin), direction)) > lamp.radius ||
            !path_is_linked(path, lamp.group, features))
            continue;
        LocalRay ray = local_ray(origin, direction);
        for (uint32_t k = lamp.first_light; k < lamp.first_light + lamp.light_count; k++) {
            Light light = LOAD(&scene->light_tree.lights[k]);
            Crossing crossing = triangle_cross(&ray, light.a, light.b, light.c, 0);
            if (!(crossing.t > 0.0f && crossing.t < length) || (crossing.back && !(light.flags & LIGHT_DOUBLE_SIDED)))
                continue;
            Vec3 radiance = vec3_mul(triangle_light_seen(scene, &light, crossing.uv, direction, features),
                                     media_transmittance(scene, path->history.media, crossing.t, features));
            Vec3 point = vec3_add_scaled(origin, direction, crossing.t);
            sum = vec3_add_scaled(sum, radiance, emitter_weight(scene, frame, path, k, point, features));
        }
    }
    return vec3_capped(sum);
}

/* ---- What happens at its end ---- */

/* Keeps the hue. */
KERNEL Vec3 radiance_clamped(const Frame *frame, Vec3 radiance) {
    radiance = vec3_capped(radiance);
    float largest = vec3_largest(radiance);
    return frame->clamp > 0.0f && largest > frame->clamp ? vec3_scale(radiance, frame->clamp / largest) : radiance;
}

/* A light sample that would bring less than this share of what a white matte surface takes from it, square on, plays
 * roulette for its shadow ray. On open and closed scenes, twice this began to add more error than it saved time. */
#define SHADOW_ROULETTE_SHARE 0.02f

/* `open` gets the luminance that the sample would bring if the model were not there. */
KERNEL bool path_cast_shadow(const KernelScene *scene, const Frame *frame, const Path *path, const PathVertex *vertex,
                             LightSample light, Sampler sampler, ShadowRay *shadow, float *open, uint32_t features) {
    if (!(light.pdf > 0.0f))
        return false;

    BsdfValue scattered = vertex_eval(vertex, light.direction, features);
    Vec3 response = vec3_scale(vec3_mul(path->weight.throughput, scattered.value),
                               light.punctual ? 1.0f : mis_weight(light.pdf, scattered.pdf));
    /* A punctual light's direct light has no noise, and is left so. */
    bool plays = frame->roulette && !(light.punctual && path_bounce(path->heading) == 0);
    float survival = plays ? saturate(vec3_largest(response) * (PI / SHADOW_ROULETTE_SHARE)) : 1.0f;
    if (survival < 1.0f && sampler_float(sampler, DIMENSION_SHADOW_ROULETTE) >= survival)
        return false;

    shadow->start.origin = vertex_departure(vertex, light.direction);
    shadow->start.t_max = RAY_UNBOUNDED;
    shadow->heading.direction = light.direction;
    if (!light.distant) {
        Vec3 span = vec3_sub(light.target, shadow->start.origin);
        float distance = vec3_length(span);
        shadow->start.t_max = distance * (1.0f - 16.0f * UNIT_ROUNDOFF);
        shadow->heading.direction = vec3_normalize_or(span, light.direction);
        response =
            vec3_mul(response, media_transmittance(scene, vertex_media(vertex, light.direction), distance, features));
    }
    /* In this order, what overflows is never multiplied by 0. */
    Vec3 radiance =
        vec3_scale(vec3_mul(response, light.radiance), 1.0f / float_max(light.pdf * survival, 1.0f / LARGEST_VALUE));
    /* No scattered ray can find a punctual light, so what comes through a pane is not counted twice. */
    shadow->start.t_max = light.punctual ? -shadow->start.t_max : shadow->start.t_max;
    shadow->heading.alpha_seed = path_alpha_seed(frame, path->start, path->heading, true);
    shadow->if_clear.radiance = radiance_clamped(frame, radiance);
    *open = light.bodily ? 0.0f : luminance(shadow->if_clear.radiance);
    shadow->if_clear.pixel = path->start.pixel;
    return vec3_sum(radiance) > 0.0f;
}

/* A path under this throughput plays roulette for the right to go on at it. Early rays are spared, since they still
 * carry direct light. Of the rules tried on open and closed scenes, this one's worst time to equal error was least. */
KERNEL float roulette_throughput(uint32_t bounce) {
    return float_min((float)(bounce + 1) / 24.0f, 1.0f / 6.0f);
}

KERNEL bool path_scatter(const Frame *frame, Path *path, const PathVertex *vertex, Sampler sampler, uint32_t features) {
    BsdfSample sample = vertex_sample(vertex, sampler, features);
    Vec3 throughput = vec3_mul(path->weight.throughput, sample.weight);
    if (!(vec3_sum(throughput) > 0.0f))
        return false;

    float survival = frame->roulette
                         ? float_min(vec3_largest(throughput) / roulette_throughput(path_bounce(path->heading)), 1.0f)
                         : 1.0f;
    if (survival < 1.0f && sampler_float(sampler, DIMENSION_ROULETTE) >= survival)
        return false;

    path->start.origin = vertex_departure(vertex, sample.wi);
    path->heading.direction = sample.wi;
    path->heading.progress++;
    path->weight.throughput = vec3_scale(throughput, 1.0f / survival);
    path->weight.scatter_pdf = frame->light_roots ? sample.pdf : 0.0f;
    if (features & FEATURE_HISTORY)
        path->history.media = vertex_media(vertex, sample.wi);
    return true;
}

KERNEL void add_found(const Frame *frame, Contribution *found, const Path *path, Vec3 radiance) {
    Vec3 sum = vec3_add(found->radiance, vec3_mul(path->weight.throughput, radiance));
    found->radiance = path_bounce(path->heading) ? radiance_clamped(frame, sum) : sum;
}

/* What the path's next segment would add if it met nothing. */
KERNEL Vec3 found_in_the_open(const KernelScene *scene, const Frame *frame, const Path *path, uint32_t features) {
    Vec3 radiance =
        vec3_add(sky_found(scene, frame, path, features), lamps_found(scene, frame, path, RAY_UNBOUNDED, features));
    return radiance_clamped(frame, vec3_mul(path->weight.throughput, radiance));
}

/* Whether the path, if it leaves the scene or meets the ground, is seeing what lies behind a transparent picture. */
KERNEL bool path_shows_backdrop(const Frame *frame, const Path *path) {
    return frame->film.planes > PLANE_BACKDROP && path_bounce(path->heading) == 0;
}

/* The arguments are the three sums of that plane. */
KERNEL Contribution backdrop_found(const Frame *frame, uint32_t pixel, float misses, float grounds, float open) {
    Contribution found = {vec3(misses / frame->film.scale, grounds / frame->film.scale, open),
                          film_place(&frame->film, PLANE_BACKDROP, pixel)};
    return found;
}

/* What a path that a lens has blocked adds to the film. */
KERNEL Contribution blocked_found(const Frame *frame, const Path *path) {
    return backdrop_found(frame, path->start.pixel, path_shows_backdrop(frame, path) ? (float)FILM_BLOCKED : 0.0f, 0.0f,
                          0.0f);
}

/* What a path adds to the film when its segment leaves the scene. */
KERNEL Contribution escape_found(const KernelScene *scene, const Frame *frame, const Path *path, uint32_t features) {
    if (path_shows_backdrop(frame, path))
        return backdrop_found(frame, path->start.pixel, 1.0f, 0.0f, 0.0f);
    Contribution found = {vec3_all(0.0f), path->start.pixel};
    add_found(frame, &found, path, sky_found(scene, frame, path, features));
    if (features & FEATURE_LAMPS)
        add_found(frame, &found, path, lamps_found(scene, frame, path, RAY_UNBOUNDED, features));
    return found;
}

KERNEL uint32_t path_step_features(const KernelScene *scene, const Frame *frame) {
    return scene->features | (frame->conserving ? 0 : FEATURE_RARE);
}

/* ---- A step ---- */

/* A step is path_arrive, then path_choose_light and vertex_create in either order, then path_depart. After the first,
 * most paths need little but arithmetic, which a CPU does for a vector of them at once. */
typedef struct Encounter {
    VertexPlan plan;
    LightSample light;
    LaneBool catches; /* It is the ground of a transparent picture. */
} Encounter;

/* What the choice of a light goes by. */
typedef struct LightRequest {
    LightQuery query;
    Random2 random;
    LaneBool is_wanted;
} LightRequest;

/* The path keeps what it needs to weigh an emitter that it then finds. */
KERNEL LightRequest path_request_light(const KernelScene *scene, const Frame *frame, Path *path, const VertexPlan *plan,
                                       uint32_t features) {
    if (features & scene->features & FEATURE_LIGHT_CHOICE)
        path->history.receiver.normal =
            recipe_spreads_through(&plan->recipe, features) ? RECEIVER_ANY_SIDE : direction_pack(plan->site.frame.z);
    LightRequest request = {light_query(plan->site.point.position, path->history.receiver, frame->light_roots),
                            sampler_pair(path_sampler(frame, path, path_bounce(path->heading)), DIMENSION_LIGHT),
                            frame->light_roots && recipe_has_spread(&plan->recipe, features)};
    return request;
}

KERNEL LightSample path_choose_light(const KernelScene *scene, const Frame *frame, Path *path, const VertexPlan *plan,
                                     uint32_t features) {
    LightRequest request = path_request_light(scene, frame, path, plan, features);
    return request.is_wanted ? light_sample(scene, request.query, request.random, features) : light_sample_none();
}

/* Takes a path over the segment that ended in `hit`, on `surface`. False if it ends there. */
KERNEL bool path_arrive(const KernelScene *scene, const Frame *frame, Path *path, Hit hit, const Surface *surface,
                        Encounter *encounter, Contribution *found, uint32_t features) {
    found->pixel = path->start.pixel;
    found->radiance = vec3_all(0.0f);
    Arrival arrival = arrival_on(scene, surface, path->heading.direction, features);
    float distance = vec3_length(vec3_sub(arrival.surface.point.position, path->start.origin));
    if (features & FEATURE_LAMPS)
        add_found(frame, found, path, lamps_found(scene, frame, path, distance, features));
    path->weight.throughput =
        vec3_mul(path->weight.throughput, media_transmittance(scene, path->history.media, distance, features));
    if ((features & FEATURE_RARE) && (arrival.values.flags & MATERIAL_UNLIT)) {
        add_found(frame, found, path, arrival.values.base_color);
        return false;
    }
    if (features & FEATURE_EMITTERS)
        add_found(frame, found, path, emission_found(scene, frame, path, hit, &arrival, features));
    encounter->catches =
        (features & FEATURE_GROUND) && (arrival.surface.flags & INSTANCE_GROUND) && path_shows_backdrop(frame, path);
    if (encounter->catches) {
        *found = backdrop_found(frame, path->start.pixel, 0.0f, 1.0f, 0.0f);
        path->start.pixel = film_place(&frame->film, PLANE_GROUND, path->start.pixel);
    }
    if (path_bounce(path->heading) + 1 >= frame->depth)
        return false;

    vertex_plan(scene, frame, path, &arrival, &encounter->plan, features);
    if (features & FEATURE_HISTORY)
        path->history.receiver.mask = scene->geometry.instances[hit.instance].light_mask;
    return true;
}

/* Whether path_request_light, vertex_create and path_depart need none of its features. */
KERNEL bool encounter_is_plain(const Encounter *encounter, uint32_t features) {
    const BsdfRecipe *recipe = &encounter->plan.recipe;
    bool may_transmit = (recipe->values.flags & MATERIAL_SOLID) || recipe->values.transmission > 0.0f;
    return !(recipe->values.flags & features & FEATURES_OF_LAYERS) &&
           !((features & FEATURE_TRANSMISSION) && may_transmit) && recipe_conserves(recipe, features) &&
           !encounter->catches &&
           (!(features & FEATURE_HISTORY) || media_material(encounter->plan.site.media, 0) == NO_INDEX);
}

/* `step->found` is what path_arrive found. If the step then `continues`, `path` is its next segment. */
KERNEL void path_depart(const KernelScene *scene, const Frame *frame, Path *path, const Encounter *encounter,
                        const PathVertex *vertex, PathStep *step, uint32_t features) {
    Sampler sampler = path_sampler(frame, path, path_bounce(path->heading));
    float open = 0.0f;
    step->has_shadow =
        path_cast_shadow(scene, frame, path, vertex, encounter->light, sampler, &step->shadow, &open, features);
    step->continues = path_scatter(frame, path, vertex, sampler, features);
    if (!(features & FEATURE_GROUND) || !encounter->catches)
        return;
    /* The same two rays with nothing in their way, so that open ground has no noise. */
    step->found.radiance.z =
        open + (step->continues ? luminance(found_in_the_open(scene, frame, path, features)) : 0.0f);
}
