/* What a path carries from one step to the next. */
#pragma once

#include "kernel/camera.h"
#include "kernel/media.h"
#include "kernel/ray.h"

/* What the choice of a light knows of a surface, besides its place. */
typedef struct LightReceiver {
    uint32_t mask;
    uint32_t normal;
} LightReceiver;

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
    alignas(16) Media media;
    LightReceiver receiver; /* The surface that the path has just left. */
} PathHistory;
static_assert(sizeof(PathHistory) == 16, "one wide load");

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

KERNEL PathHistory path_history_none(void) {
    PathHistory history = {media_none(), {~0u, 0}};
    return history;
}
