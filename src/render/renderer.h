/* The state behind a fluence_renderer. */
#pragma once

#include "base/threads.h"
#include "device/device.h"
#include "film/denoise.h"
#include "film/sums.h"
#include "render/camera.h"
#include "render/layers.h"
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
    bool is_metered;                 /* It is this frame's. */
    bool holds_exposure;             /* The scene has moved on, and a sequence must not flicker. */

    Arena frame_arena; /* The picture's. */
    Arena probe_arena; /* That of the labels and the guides, which more samples do not change. */
    fluence_frame_options frame_options;
    View view;
    MountedLens mounted;
    Frame frame;
    Schedule schedule;
    uint32_t sample_limit;
    double batch_paths; /* What the device does in a batch's time. */
    Tally tally;
    bool is_open; /* The frame is progressive, and the device holds its film. */
    Resumption resumption;
    Labels labels;
    GuideImages guides;                  /* Empty unless the frame is to be denoised. */
    fluence_output_options usual_output; /* The scene's, or the merged parts'. */
    Picture picture;
    const float *pixels; /* The picture's, or NULL until a frame is finished. */
    fluence_stats stats;
    fluence_bounce_stats bounce_sums[FLUENCE_MAX_DEPTH], bounce_means[FLUENCE_MAX_DEPTH];
};

/* Waits for it to start, and says which it is. */
bool await_device(fluence_renderer *renderer, Report *report);
/* Fills in the defaults of `given`. Metering, if the exposure is needed, takes the device's film unless the frame is
 * open. */
bool settle_output(fluence_renderer *renderer, const fluence_output_options *given, bool needs_exposure,
                   fluence_output_options *output, Report *report);

/* For a Picture or film_development. */
static inline const uint8_t *output_backdrop(const fluence_output_options *output) {
    return output->has_background ? output->background : NULL;
}

/* Drops the last frame and its memory. */
void forget_frame(fluence_renderer *renderer);
/* Checks the options, and sets the renderer's view, frame, schedule and sample limit from them. */
bool plan_frame(fluence_renderer *renderer, const fluence_frame_options *options, Report *report);
/* Clears the device's film for the planned frame. */
bool begin_film(fluence_renderer *renderer, Report *report);
/* The statistics from the tally so far. */
void update_stats(fluence_renderer *renderer);
/* Gives the resolved picture its layers and settings, and denoises it. */
bool complete_picture(fluence_renderer *renderer, Report *report);

/* Each of these does nothing unless the frame asks for denoising: before it, before its samples, and last of all. */
bool open_denoiser(fluence_renderer *renderer, Report *report);
bool gather_guides(fluence_renderer *renderer, Report *report);
bool denoise_frame(fluence_renderer *renderer, Report *report);

/* The steps of a frame that the device has begun. */

/* Goes on from stats.samples to `limit` at most. */
bool sample_frame(fluence_renderer *renderer, uint32_t limit, Report *report);
/* As one batch, however long that takes. */
bool add_samples(fluence_renderer *renderer, uint32_t count, Report *report);
/* A copy of the device's film. */
bool fetch_film(fluence_renderer *renderer, Arena *arena, Film *film, Report *report);
/* Sets the picture from the device's film. */
bool resolve_frame(fluence_renderer *renderer, Report *report);
/* Runs the device's `resolve`, and warns of saturation. */
bool resolve_images(fluence_renderer *renderer, const FilmImages *images, Report *report);
/* Sets the picture from a film of stats.samples in host memory. */
bool resolve_film(fluence_renderer *renderer, const Film *film, Report *report);
/* For Picture.settings. */
const char *describe_settings(const fluence_renderer *renderer, Arena *arena, Report *report);
/* Albedo from 0 to 1 and world-space normals, antialiased over `passes`. A failure leaves `guides` as it was. */
bool render_guides(fluence_renderer *renderer, uint32_t passes, Arena *arena, GuideImages *guides, Report *report);
