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
    cudaStream_t stream;      /* It does not wait for the default stream, so renderers do not wait for each other. */
    cudaStream_t side_stream; /* For staged labels. */
    cudaEvent_t marks[2][MARK_COUNT];
    RoundCounts *echoes; /* Two, in mapped host memory. */
    OptixTracer *optix;

    GpuBudget budget;
    GpuScene scene;

    GpuArena frame_memory; /* One block, which outlasts a frame. */
    char *frame_block;
    size_t frame_bytes;
    uint32_t pool_slots;
    uint32_t warm_features; /* Those that the loaded kernels were chosen for, or NO_INDEX. */
    Schedule schedule;
    Wavefront wavefronts[2];
    SortBuffers sort;
    Film film; /* Of the selected view. */
    PixelList pixels;
    PixelCounts pixel_counts;

    GpuArena label_memory;
    LabelImages staged_labels;
    bool has_staged_labels;
} Gpu;

/* Any thread may call a device, and CUDA remembers the current GPU for each. */
static inline bool gpu_select(const Gpu *gpu, Report *report) {
    return cuda_check(cudaSetDevice(gpu->index), "selecting the GPU", report);
}

static inline bool gpu_finish(const Gpu *gpu, const char *doing, Report *report) {
    return cuda_check(cudaStreamSynchronize(gpu->stream), doing, report) &&
           cuda_check(cudaGetLastError(), doing, report);
}

static inline void gpu_copy(const Gpu *gpu, void *to, const void *from, size_t bytes) {
    cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, gpu->stream);
}

/* The survivors' queue is idle between batches. It is one block, of SCRATCH_SLOT_BYTES a slot. */
static inline void *gpu_cleared_scratch(const Gpu *gpu, size_t bytes) {
    void *scratch = gpu->wavefronts[0].survivors.starts;
    cudaMemsetAsync(scratch, 0, bytes, gpu->stream);
    return scratch;
}

/* The run from `first` on, which has two slots of scratch a pixel. */
static inline PixelRun gpu_run_from(const Gpu *gpu, uint32_t first) {
    return (PixelRun){first, uint_min(gpu->pool_slots / 2, film_pixel_count(&gpu->film.layout) - first)};
}

bool gpu_begin_frame(Device *device, const Frame *frame, Schedule schedule, uint32_t samples, Report *report);
void gpu_release_frame(Gpu *gpu);
void gpu_select_view(Device *device, uint32_t view, const Camera *camera);

bool gpu_resolve(Device *device, uint32_t samples, const FilmImages *images, uint64_t *saturated, Report *report);
bool gpu_read_sums(Device *device, const Film *film, Report *report);
bool gpu_write_sums(Device *device, const Film *film, Report *report);
bool gpu_measure_noise(Device *device, uint32_t samples, uint64_t *total, Report *report);
bool gpu_retire_pixels(Device *device, NoiseGoal goal, Report *report);

bool gpu_stage_labels(Device *device, uint32_t labels, Vec3 origin, bool *staged, Report *report);
void gpu_release_labels(Gpu *gpu);
bool gpu_label(Device *device, const LabelImages *images, Report *report);
bool gpu_guide(Device *device, const GuideImages *images, Report *report);
bool gpu_intersect(Device *device, const Path *paths, uint32_t count, Hit *hits, Report *report);

bool gpu_shares_gl(Device *device);
bool gpu_show_gl(Device *device, uint32_t samples, const FilmImages *images, uint32_t buffer, Report *report);

/* Neither of the round's queues holds more than `most`. */
bool gpu_launch_trace(Gpu *gpu, uint32_t parity, uint32_t most, Report *report);
/* The driver loads a kernel when it is first launched. An empty round keeps that out of the first sample's time. */
bool gpu_load_kernels(Gpu *gpu, Report *report);
bool gpu_render(Device *device, uint32_t first_sample, uint32_t sample_count, Tally *tally, Report *report);
