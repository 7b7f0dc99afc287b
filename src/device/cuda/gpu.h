/* The state of the CUDA device, shared by the files that implement it. */
#pragma once

#include "device/cuda/upload.h"
#include "device/cuda/wavefront.h"
#include "device/device.h"
#include "device/optix/optix_tracer.h"

/* The moments of a round. */
enum {
    MARK_BEGUN,
    MARK_GENERATED,
    MARK_TRACED,
    MARK_SORTED,
    MARK_SHADED,
    MARK_COUNT
};

enum {
    SCRATCH_SLOT_BYTES = sizeof(Path)
};

/* Arrays of two hold the even and the odd rounds'. */
typedef struct Gpu {
    Device base;
    Arena arena;
    int index;
    uint32_t threads, multiprocessors;
    cudaStream_t stream;
    cudaEvent_t marks[2][MARK_COUNT];
    RoundCounts *echoes; /* Two, in mapped host memory. */
    OptixTracer *optix;

    GpuBudget budget;
    GpuScene scene;

    GpuArena frame_memory;
    Schedule schedule;
    Wavefront wavefronts[2];
    SortBuffers sort;
    Film film;
    uint32_t *ranks; /* Of the active pixels, once some have retired. */
} Gpu;

/* Any thread may call a device, and CUDA remembers the current GPU for each. */
static inline bool gpu_select(const Gpu *gpu, Report *report) {
    return cuda_check(cudaSetDevice(gpu->index), "selecting the GPU", report);
}

bool gpu_begin_frame(Device *device, const Frame *frame, Schedule schedule, uint32_t samples, Report *report);
bool gpu_read_film(Device *device, double factor, float *pixels, Report *report);

bool gpu_read_sums(Device *device, const Film *film, Report *report);
bool gpu_write_sums(Device *device, const Film *film, Report *report);
bool gpu_measure_noise(Device *device, uint32_t samples, uint64_t *total, Report *report);
bool gpu_retire_pixels(Device *device, NoiseGoal goal, Report *report);
bool gpu_label(Device *device, const LabelImages *images, Report *report);
bool gpu_guide(Device *device, const GuideImages *images, Report *report);

bool gpu_launch_trace(Gpu *gpu, uint32_t parity, Report *report);
/* The driver loads a kernel when it is first launched. An empty round keeps that out of the first sample's time. */
bool gpu_load_kernels(Gpu *gpu, Report *report);
bool gpu_render(Device *device, uint32_t first_sample, uint32_t sample_count, Tally *tally, Report *report);
bool gpu_intersect(Device *device, const Path *paths, uint32_t count, Hit *hits, Report *report);
