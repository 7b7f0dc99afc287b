/* The wavefront on one core: a few hundred paths go through each stage together, which keeps its code in cache. */
#pragma once

#include "device/cpu/tracer.h"
#include "device/device.h"

enum {
    WAVE_SIZE = 256
};

/* What all workers share while they render some samples. */
typedef struct WaveJob {
    const CpuTracer *tracer;
    const Frame *frame;
    Schedule schedule;
    FilmSum *sums;         /* Of all views. */
    Film film;             /* Of the selected one. */
    const uint32_t *ranks; /* Of the active pixels. NULL while all are. */
    uint32_t first_sample, sample_count;
} WaveJob;

/* One worker's memory. */
typedef struct Wave {
    Path paths[WAVE_SIZE];
    Hit hits[WAVE_SIZE];
    ShadowRay shadows[WAVE_SIZE];
    uint64_t slots[WAVE_SIZE]; /* Indices of paths, in the order of shading, below their sort keys. */
    uint32_t slot_count, alive, shadow_count;
    Tally tally; /* Times are this worker's own. */
} Wave;

/* Adds the job's samples of the active pixels [begin, end) to the film. No other worker may have those pixels. */
void wave_render(Wave *wave, const WaveJob *job, uint32_t begin, uint32_t end);
