/* What a path carries from one step to the next. */
#pragma once

#include "kernel/accumulate.h"
#include "kernel/camera.h"
#include "kernel/light_tree.h"
#include "kernel/media.h"
#include "kernel/ray.h"

/* What is fixed for one picture. */
typedef struct Frame {
    Camera camera;
    uint32_t width, height;
    uint32_t depth;       /* Most segments in a path. */
    uint32_t key;         /* A hash of the seed. */
    uint32_t light_roots; /* How many of the light tree's roots are sampled. 0 for no light sampling. */
    FilmLayout film;
    float clamp; /* The most that scattered light may add to a sample. 0 for no limit. */
    bool antialias, roulette, conserving;
    /* Several views may share a frame's launches. Each has a whole film, and the random numbers of a frame of its own.
     */
    uint32_t view_count;
    uint32_t view_stride;  /* Places from one view's film to the next: a power of two, or 0 for a single view. */
    const Camera *cameras; /* Of those views, none with a real lens. NULL for a single view. */
} Frame;

KERNEL uint32_t frame_pixel_count(const Frame *frame) {
    return frame->view_count * film_pixel_count(&frame->film);
}

KERNEL size_t frame_first_sum(const Frame *frame, uint32_t view) {
    return (size_t)3 * frame->view_stride * view;
}

KERNEL size_t frame_sum_count(const Frame *frame) {
    return frame_first_sum(frame, frame->view_count - 1) + film_sum_count(&frame->film);
}

KERNEL const Camera *frame_camera(const Frame *frame, uint32_t view) {
    return frame->cameras ? &frame->cameras[view] : &frame->camera;
}

KERNEL uint32_t place_in_view(const Frame *frame, uint32_t place) {
    return place & (frame->view_stride - 1);
}

/* A path and a shadow ray are each a few 16-byte parts, so that a queue can keep an array of each part and a stage
 * loads only those that it needs. */
typedef struct PathStart {
    alignas(16) Vec3 origin;
    uint32_t pixel; /* Its film_place, plus view_stride for each view before its own. */
} PathStart;

/* In place of a pixel, on a ray for labels. */
#define PIXEL_OF_LABEL (NO_INDEX - 1)

typedef struct PathHeading {
    alignas(16) Vec3 direction;
    uint32_t progress; /* The sample index, above PATH_BOUNCE_BITS for the scatterings so far. */
} PathHeading;

typedef struct PathWeight {
    alignas(16) Vec3 throughput;
    float scatter_pdf; /* Of the direction; 0 where no light sample could have taken it. */
} PathWeight;

/* Only read with one of FEATURES_WITH_HISTORY. */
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
    float t_max; /* Negated if the ray crosses panes. */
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
    LaneBool has_shadow, continues;
} PathStep;

enum {
    PATH_BOUNCE_BITS = 10
};

KERNEL uint32_t path_bounce(PathHeading heading) {
    return heading.progress & ((1u << PATH_BOUNCE_BITS) - 1);
}

KERNEL Sampler path_sampler(const Frame *frame, const Path *path, uint32_t bounce) {
    return sampler_start(frame->key, place_in_view(frame, path->start.pixel),
                         path->heading.progress >> PATH_BOUNCE_BITS, bounce);
}

/* The low half of the sample index, under a key that differs for every ray of the path. */
KERNEL uint32_t path_alpha_seed(const Frame *frame, PathStart start, PathHeading heading, bool shadow) {
    uint32_t sample = heading.progress >> PATH_BOUNCE_BITS;
    uint32_t key =
        hash_pair(place_in_view(frame, start.pixel) ^ frame->key, sample >> 16) + 2 * path_bounce(heading) + shadow;
    return !shadow && start.pixel == PIXEL_OF_LABEL ? ALPHA_SEED_HALF : key << 16 | (sample & 0xffffu);
}

KERNEL Ray path_ray(const Frame *frame, PathStart start, PathHeading heading) {
    Ray ray = {start.origin, heading.direction,         RAY_UNBOUNDED, path_alpha_seed(frame, start, heading, false),
               ALL_CHANNELS, path_bounce(heading) == 0, false};
    return ray;
}

KERNEL Ray shadow_ray(ShadowStart start, ShadowHeading heading) {
    Ray ray = {start.origin, heading.direction, fabsf(start.t_max), heading.alpha_seed, ALL_CHANNELS,
               false,        start.t_max < 0.0f};
    return ray;
}

/* What is left of a shadow ray's light, given its `clear` channels. */
KERNEL Contribution contribution_through(Contribution light, uint32_t clear) {
    light.radiance = vec3(clear & 1 ? light.radiance.x : 0.0f, clear & 2 ? light.radiance.y : 0.0f,
                          clear & 4 ? light.radiance.z : 0.0f);
    return light;
}

KERNEL PathHistory path_history_none(void) {
    PathHistory history = {media_none(), {~0u, RECEIVER_ANY_SIDE}};
    return history;
}
