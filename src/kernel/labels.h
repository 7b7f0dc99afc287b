/* What lies in each pixel, apart from its light: labels for learning and compositing, and guides for a denoiser. Both
 * have rays of their own, so that a plain render pays nothing for them. */
#pragma once

#include "kernel/path.h"

/* ---- Labels: one ray through each pixel's centre ---- */

typedef enum Label {
    LABEL_DEPTH,
    LABEL_DISTANCE,
    LABEL_POSITION,
    LABEL_GEOMETRIC_NORMAL,
    LABEL_NORMAL,
    LABEL_BASE_COLOR,
    LABEL_ROUGHNESS,
    LABEL_METALNESS,
    LABEL_UV,
    LABEL_INSTANCE, /* Its index plus 1. */
    LABEL_COUNT
} Label;

/* Of four bytes each. */
KERNEL uint32_t label_channels(uint32_t label) {
    return label >= LABEL_POSITION && label <= LABEL_BASE_COLOR ? 3 : label == LABEL_UV ? 2 : 1;
}

typedef struct LabelImages {
    uint32_t *words[LABEL_COUNT]; /* NULL where it is not wanted. */
    Vec3 origin;                  /* The kernel's, in the scene. */
} LabelImages;

/* A lens is left out. */
KERNEL Path label_path(const Frame *frame, uint32_t pixel) {
    Frame central = *frame;
    central.antialias = false;
    central.camera.aperture = 0.0f;
    Path path = path_begin(&central, &central.camera, pixel % frame->width, pixel / frame->width, 0, false);
    path.start.pixel = PIXEL_OF_LABEL;
    return path;
}

KERNEL void label_store(const LabelImages *images, Label label, size_t index, Vec3 value) {
    uint32_t channels = label_channels(label);
    if (!images->words[label])
        return;
    uint32_t *words = images->words[label] + index * channels;
    words[0] = float_to_bits(value.x);
    if (channels > 1)
        words[1] = float_to_bits(value.y);
    if (channels > 2)
        words[2] = float_to_bits(value.z);
}

/* The images must start as zero, which is what a pixel with nothing in it keeps. */
KERNEL void label_write(const KernelScene *scene, const Frame *frame, const Path *path, Hit hit,
                        const LabelImages *images, size_t index) {
    if (hit.instance == NO_INDEX || (scene->geometry.instances[hit.instance].flags & INSTANCE_GROUND))
        return;
    Arrival arrival = arrival_at(scene, hit, path->heading.direction, FEATURE_ALL);
    const Surface *surface = &arrival.surface;
    Vec3 position = surface->point.position;
    Vec3 normal = arrival_normal(&arrival, &scene->materials[surface->material], SLOT_NORMAL, false, FEATURE_ALL);
    float depth = vec3_dot(vec3_sub(position, frame->camera.eye), frame->camera.forward);

    label_store(images, LABEL_DEPTH, index, vec3_all(depth));
    label_store(images, LABEL_DISTANCE, index, vec3_all(vec3_length(vec3_sub(position, path->start.origin))));
    label_store(images, LABEL_POSITION, index, vec3_add(position, images->origin));
    label_store(images, LABEL_GEOMETRIC_NORMAL, index, vec3_facing(surface->point.normal, arrival.wo));
    label_store(images, LABEL_NORMAL, index, normal);
    label_store(images, LABEL_BASE_COLOR, index, arrival.values.base_color);
    label_store(images, LABEL_ROUGHNESS, index, vec3_all(arrival.values.roughness));
    label_store(images, LABEL_METALNESS, index, vec3_all(arrival.values.metallic));
    label_store(images, LABEL_UV, index, vec3(surface->inputs.uv.x, surface->inputs.uv.y, 0.0f));
    if (images->words[LABEL_INSTANCE])
        images->words[LABEL_INSTANCE][index] = hit.instance + 1;
}

/* ---- Guides: the picture's first camera paths, as far as a surface that is not a mirror or smooth glass ---- */

enum {
    GUIDE_SEGMENTS = 6
};

/* Both start as zero, and end as means over the passes. */
typedef struct GuideImages {
    Vec3 *albedo, *normal;
    uint32_t passes;
} GuideImages;

/* Where a real lens blocks the ray, the nearest pinhole's stands in. */
KERNEL Path guide_path(const Frame *frame, uint32_t pixel, uint32_t pass) {
    uint32_t x = pixel % frame->width, y = pixel / frame->width;
    Path path = path_begin(frame, &frame->camera, x, y, pass, frame->camera.lens != NULL);
    if (path_is_blocked(&path))
        path = path_begin(frame, &frame->camera, x, y, pass, false);
    path.weight.throughput = vec3_all(1.0f);
    return path;
}

KERNEL void guide_add(const GuideImages *images, size_t index, const Path *path, Vec3 albedo, Vec3 normal) {
    float share = 1.0f / (float)images->passes;
    albedo = vec3_min(vec3_mul(path->weight.throughput, albedo), vec3_all(1.0f));
    images->albedo[index] = vec3_add_scaled(images->albedo[index], albedo, share);
    images->normal[index] = vec3_add_scaled(images->normal[index], normal, share);
}

/* True if `path` is now its next segment; never after GUIDE_SEGMENTS. */
KERNEL bool guide_step(const KernelScene *scene, const Frame *frame, Path *path, Hit hit, const GuideImages *images,
                       size_t index) {
    if (hit.instance == NO_INDEX) {
        if (scene->environment.texels && !path_shows_backdrop(frame, path))
            guide_add(images, index, path, environment_eval(&scene->environment, path->heading.direction).radiance,
                      vec3_all(0.0f));
        return false;
    }
    Arrival arrival = arrival_at(scene, hit, path->heading.direction, FEATURE_ALL);
    VertexPlan plan;
    vertex_plan(scene, frame, path, &arrival, &plan, FEATURE_ALL);
    PathVertex vertex = vertex_create(scene, &plan, FEATURE_ALL);
    uint32_t bounce = path_bounce(path->heading);
    Sampler sampler = path_sampler(frame, path, bounce);
    if (!recipe_has_spread(&plan.recipe, FEATURE_ALL) && !(arrival.values.flags & MATERIAL_UNLIT) &&
        bounce + 1 < GUIDE_SEGMENTS && path_scatter(frame, path, &vertex, sampler, FEATURE_ALL))
        return true;
    guide_add(images, index, path, vec3_add(arrival.values.base_color, arrival_emission(scene, &arrival, FEATURE_ALL)),
              vertex.site.frame.z);
    return false;
}
