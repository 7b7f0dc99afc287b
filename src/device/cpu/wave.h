/* The wavefront on one core: a few hundred paths go through each stage together, which keeps its code in cache. */
#pragma once

#include "device/cpu/tracer.h"
#include "device/device.h"
#include "device/path_order.h"

enum {
    WAVE_PACKETS = 16,
    WAVE_SIZE = WAVE_PACKETS * PACKET_SIZE
};

/* What all workers share while they render some samples. */
typedef struct WaveJob {
    const CpuTracer *tracer;
    const Frame *frame;
    Schedule schedule;
    FilmSum *sums;          /* Of all views. */
    Film film;              /* Of the selected one. */
    const uint32_t *ranks;  /* Of the active pixels. NULL while all are. */
    uint32_t active_pixels; /* Of each view. */
    uint32_t first_sample, sample_count;
} WaveJob;

/* Runs of PACKET_SIZE ranks are squares. */
KERNEL ViewPixel wave_pixel(const WaveJob *job, uint32_t rank) {
    return pixel_in_bands(job->frame, rank, 4);
}

/* A patch is such a run of one view's active pixels. One sample of one patch is a packet, for all its bounces. */
static inline uint32_t wave_patches_a_view(const WaveJob *job) {
    return (job->active_pixels + PACKET_SIZE - 1) / PACKET_SIZE;
}

/* The lanes of each packet that have a ray to trace. */
typedef struct PendingRays {
    LaneMask paths[WAVE_PACKETS], shadows[WAVE_PACKETS];
} PendingRays;

/* Without compaction, a finished path keeps its slot. */
#define SLOT_FINISHED (1ull << 63)

/* With what surface_name gives. */
typedef struct NamedTriangle {
    HitTriangle triangle;
    uint32_t flags, material, light, padding;
} NamedTriangle;

/* What shading does a vector at a time. Lanes that are not in use hold earlier values, whose results are ignored. */
typedef struct ShadeLanes {
    IN_LANES(NamedTriangle, triangles);
    IN_LANES(Surface, surfaces);
    IN_LANES(Path, paths);
    IN_LANES(VertexPlan, plans);
    IN_LANES(LightRequest, requests);
    IN_LANES(LightPick, picks);
    IN_LANES(LightNode, nodes);
    IN_LANES(Light, emitters);
    IN_LANES(LightSample, lights);
    IN_LANES(PathStep, steps);
} ShadeLanes;

/* One worker's memory. A path and its rays stay in their packet's lane. */
typedef struct Wave {
    Path paths[WAVE_SIZE];
    Hit hits[WAVE_SIZE];
    ShadowRay shadows[WAVE_SIZE];
    ShadeLanes lanes;
    PendingRays pending;
    uint64_t slots[WAVE_SIZE]; /* Indices of paths, in the order of shading, below their sort keys. */
    uint32_t slot_count;
    Tally tally; /* Times are this worker's own. */
} Wave;

/* Adds the job's samples of the patches [begin, end) to the film. No other worker may have those patches. */
void wave_render(Wave *wave, const WaveJob *job, uint32_t begin, uint32_t end);
/* Traces any paths' segments as a wave would, with neighbours in one packet. */
void wave_find_hits(const WaveJob *job, const Path *paths, uint32_t count, Hit *hits);
