/* What renders: memory, scheduling and ray queries for the shared kernel, on one kind of hardware. */
#pragma once

#include "kernel/develop.h"
#include "kernel/labels.h"
#include "prepare/prepare.h"

/* None of these changes the picture. */
typedef struct Schedule {
    bool compact, sort;
    bool time_stages; /* Every path of a wave is then at the same bounce. */
    fluence_cancel_callback *is_cancelled;
    void *user;
} Schedule;

static inline bool schedule_is_cancelled(const Schedule *schedule) {
    return schedule->is_cancelled && schedule->is_cancelled(schedule->user);
}

static inline bool fail_as_cancelled(Report *report) {
    return report_fail(report, "the frame was cancelled");
}

/* Sums over all samples so far. */
typedef struct Tally {
    uint64_t rays;
    uint64_t blocked; /* Camera paths that never left a real lens. They are not rays. */
    uint64_t dropped; /* By film_refuses. */
    double generate_ms;
    fluence_bounce_stats *bounces; /* With time_stages: one for each segment of the frame's depth. */
} Tally;

enum {
    DEVICE_PROBLEM_SIZE = 256
};

typedef struct Device Device;

typedef struct DeviceMethods {
    /* `scene` must stay until it is unloaded, which is due even after a failure. Closing unloads. Layers before
     * `first` are kept from the last load, which must have been of the same `scene`. */
    bool (*load)(Device *device, const PreparedScene *scene, SceneLayer first, Report *report);
    void (*unload)(Device *device);
    /* Clears the film for a frame of at most `samples`. The last frame's memory serves again if it is enough. */
    bool (*begin_frame)(Device *device, const Frame *frame, Schedule schedule, uint32_t samples, Report *report);
    /* Adds these samples of every active pixel to the film. */
    bool (*render)(Device *device, uint32_t first_sample, uint32_t sample_count, Tally *tally, Report *report);
    /* In a frame of several views, the methods below are about one of them. This says which. */
    void (*select_view)(Device *device, uint32_t view, const Camera *camera);
    /* Runs film_resolve_pixel on every pixel, into host memory, and sums what it returns. */
    bool (*resolve)(Device *device, uint32_t samples, const FilmImages *images, uint64_t *saturated, Report *report);
    /* Copy the film to and from one of the same layout in host memory. Writing also restores the active pixels. */
    bool (*read_sums)(Device *device, const Film *film, Report *report);
    bool (*write_sums)(Device *device, const Film *film, Report *report);
    /* Runs noise_measure on every pixel, and then sums noise_pool. */
    bool (*measure_noise)(Device *device, uint32_t samples, uint64_t *total, Report *report);
    /* Leaves active the pixels that noise_decide keeps. */
    bool (*retire_pixels)(Device *device, NoiseGoal goal, Report *report);
    /* Fill zeroed images in host memory. Within a frame, whose film they leave alone. */
    bool (*label)(Device *device, const LabelImages *images, Report *report);
    bool (*guide)(Device *device, const GuideImages *images, Report *report);
    /* Makes a set of labels ahead, where there is room. If it has, `label` only fetches them, and may do that on
     * another thread while samples are added. NULL on a device that would gain nothing. */
    bool (*stage_labels)(Device *device, uint32_t labels, Vec3 origin, bool *staged, Report *report);
    /* Whether the calling thread's OpenGL context is on this device. NULL on one where it never is. */
    bool (*shares_gl)(Device *device);
    /* Fills a buffer of that context with `images->levels` or, if they are NULL, with the film's. */
    bool (*show_gl)(Device *device, uint32_t samples, const FilmImages *images, uint32_t buffer, Report *report);
    /* The closest hits of paths' segments, for holding one tracer against another. Within a frame. */
    bool (*intersect)(Device *device, const Path *paths, uint32_t count, Hit *hits, Report *report);
    void (*close)(Device *device);
} DeviceMethods;

/* Each kind of device starts with this. */
struct Device {
    const DeviceMethods *methods;
    char id[32], name[256];
    fluence_tracer tracer;
    uint32_t default_samples;   /* Enough for a clean picture in seconds. */
    uint32_t first_batch_paths; /* A few hundredths of a second of work, before any has been timed. */
    uint32_t active_pixels;     /* Those of all the frame's views that have not retired. */
    uint64_t flatten_budget;    /* For PrepareOptions. */
    uint64_t peak_bytes;        /* Of a GPU's memory. */
};

/* Notes what an automatic choice took, and why. `options->threads` is not 0. */
Device *device_open(const fluence_renderer_options *options, Report *report);
