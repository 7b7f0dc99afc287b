/* The state behind a fluence_renderer. */
#pragma once

#include "base/threads.h"
#include "device/device.h"
#include "film/sums.h"
#include "render/camera.h"

struct fluence_renderer {
    fluence_renderer_options options;
    BackgroundJob opening;
    Report *opening_report; /* The caller's own report may be gone before the device is ready. */
    Device *device;

    const Scene *scene; /* NULL until one is loaded. */
    PreparedScene prepared;
    uint64_t revisions[LAYER_COUNT]; /* Those of the scene's motion that `prepared` shows. */
    float metered_exposure;          /* The latest; 0 if there is none. */
    bool holds_exposure;             /* The scene has moved on, and a sequence must not flicker. */

    Arena frame_arena;
    fluence_frame_options frame_options;
    View view;
    MountedLens mounted;
    Frame frame;
    Picture picture;
    const float *pixels; /* The picture's, or NULL until a frame is finished. */
    fluence_stats stats;
};

/* The steps of a frame that the device has begun. */

/* Goes on from stats.samples to `limit` at most. */
bool sample_frame(fluence_renderer *renderer, uint32_t limit, Tally *tally, Report *report);
/* A copy of the device's film. */
bool fetch_film(fluence_renderer *renderer, Arena *arena, Film *film, Report *report);
/* Sets the picture from the device's film. */
bool resolve_frame(fluence_renderer *renderer, Report *report);
/* Albedo from 0 to 1 and world-space normals, antialiased over `passes`, for a denoiser. */
bool render_guides(fluence_renderer *renderer, uint32_t passes, Arena *arena, GuideImages *guides, Report *report);
