/* The state behind a fluence_renderer. */
#pragma once

#include "base/threads.h"
#include "device/device.h"
#include "film/denoise.h"
#include "film/sums.h"
#include "render/camera.h"
#include "render/resume.h"

struct fluence_renderer {
    fluence_renderer_options options;
    BackgroundJob opening;
    Report *opening_report; /* The caller's own report may be gone before the device is ready. */
    Device *device;
    Denoiser denoiser;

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
    Resumption resumption;
    GuideImages guides;                  /* Empty unless the frame is to be denoised. */
    fluence_output_options usual_output; /* The scene's, or the merged parts'. */
    Picture picture;
    const float *pixels; /* The picture's, or NULL until a frame is finished. */
    fluence_stats stats;
};

/* Waits for it to start, and says which it is. */
bool await_device(fluence_renderer *renderer, Report *report);
/* Fills in the defaults of `given`. Metering, if the exposure is needed, takes the device's film. */
bool settle_output(fluence_renderer *renderer, const fluence_output_options *given, bool needs_exposure,
                   fluence_output_options *output, Report *report);
/* The name and the channels, without values. */
PictureLayer layer_kind(fluence_layer layer);

/* Each of these does nothing unless the frame asks for denoising: before it, before its samples, and last of all. */
bool open_denoiser(fluence_renderer *renderer, Report *report);
bool gather_guides(fluence_renderer *renderer, Report *report);
bool denoise_frame(fluence_renderer *renderer, Report *report);

/* The steps of a frame that the device has begun. */

/* Goes on from stats.samples to `limit` at most. */
bool sample_frame(fluence_renderer *renderer, uint32_t limit, Tally *tally, Report *report);
/* A copy of the device's film. */
bool fetch_film(fluence_renderer *renderer, Arena *arena, Film *film, Report *report);
/* Sets the picture from the device's film. */
bool resolve_frame(fluence_renderer *renderer, Report *report);
/* Likewise from a film of stats.samples in host memory. */
bool resolve_film(fluence_renderer *renderer, const Film *film, Report *report);
/* Adds the layers that were asked for to the resolved picture. */
bool render_layers(fluence_renderer *renderer, Report *report);
/* For Picture.settings. */
const char *describe_settings(const fluence_renderer *renderer, Arena *arena, Report *report);
/* Albedo from 0 to 1 and world-space normals, antialiased over `passes`, for a denoiser. */
bool render_guides(fluence_renderer *renderer, uint32_t passes, Arena *arena, GuideImages *guides, Report *report);
