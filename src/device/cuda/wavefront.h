/* The queues that paths wait in, and the kernels that move them on.
 *
 * A round is three launches. `generate` tops up the survivors of the last round with camera paths; `trace` finds their
 * hits and settles the last round's shadow rays; `shade` writes the survivors to the other queue. The counts stay on
 * the GPU, so the host runs ahead and only watches for the end. */
#pragma once

#include "kernel/develop.h"
#include "kernel/labels.h"
#include "kernel/wide_bvh.h"

#include <cuda_runtime_api.h>

/* In place of a pixel: a path that a lens blocked keeps its slot for a round, and without compaction so does any
 * finished one. */
#define PATH_FINISHED NO_INDEX

typedef struct PathQueue {
    PathStart *starts;
    PathHeading *headings;
    PathWeight *weights;
    PathHistory *histories;
} PathQueue;

typedef struct ShadowQueue {
    ShadowStart *starts;
    ShadowHeading *headings;
    Contribution *contributions;
} ShadowQueue;

typedef struct RoundCounts {
    uint32_t slots;   /* Of the path queue. */
    uint32_t alive;   /* Paths in them, with those that a lens has just blocked. */
    uint32_t shadows; /* From the last round. */
    uint32_t begun;   /* Camera paths of the batch so far. */
} RoundCounts;

typedef struct Round {
    RoundCounts counts;
    uint32_t next_path, next_shadow; /* Handed out by the tracer. */
    /* Survivors in the low half and shadow rays in the high half, so that one atomic reserves room for both. */
    unsigned long long produced;
} Round;

/* For the Tally. */
typedef struct BatchCounts {
    unsigned long long blocked, dropped;
} BatchCounts;

/* What the kernels of one round see. Odd and even rounds swap the two path queues and the two Rounds. */
typedef struct Wavefront {
    KernelScene scene;
    WideBvh bvh;
    Frame frame;
    PathQueue paths, survivors;
    Hit *hits;
    ShadowQueue shadows;
    Round *round;
    const Round *last_round;
    FilmSum *film;
    BatchCounts *counts;
    const uint32_t *order; /* Slots in the order of shading. NULL for their own. */
    uint32_t capacity;     /* The slots of each queue that this round may use. */
    bool compact;
    bool lockstep; /* New paths wait until the queues are empty. */
} Wavefront;

/* Some samples of some pixels: fewer than 2^32 paths. */
typedef struct Batch {
    uint32_t first_sample, sample_count;
    uint32_t pixel_count;
    const uint32_t *ranks; /* Of those pixels. NULL for all. */
} Batch;

typedef struct PixelRun {
    uint32_t first, count;
} PixelRun;

/* The active pixels of a frame. Those that can see only sky are open: they need no rays. */
typedef struct PixelList {
    uint32_t *ranks;     /* Room for all. The traced fill it from the start, and the open from the end. */
    uint8_t *open_tiles; /* Whether each square of BEAM_SIDE pixels is open, view by view. NULL if none can be. */
} PixelList;

typedef struct PixelCounts {
    uint32_t traced, open;
} PixelCounts;

enum {
    BEAM_SIDE = 4
};

KERNEL uint32_t tiles_along(uint32_t pixels) {
    return (pixels + BEAM_SIDE - 1) / BEAM_SIDE;
}

KERNEL uint32_t frame_tile_count(const Frame *frame) {
    return frame->view_count * tiles_along(frame->width) * tiles_along(frame->height);
}

/* In place of a pass of the guides. */
#define PASS_OF_LABELS NO_INDEX

typedef struct SortBuffers {
    uint32_t *keys[2], *slots[2];
    void *scratch;
    size_t scratch_bytes;
} SortBuffers;

#ifdef __cplusplus
extern "C" {
#endif

/* Errors of the launches are left for cudaGetLastError. */

/* Also writes the round's counts to `echo`, which is mapped host memory. */
void launch_generate(const Wavefront *wavefront, Batch batch, RoundCounts *echo, cudaStream_t stream);
void launch_wide_trace(const Wavefront *wavefront, uint32_t multiprocessors, cudaStream_t stream);
void launch_brute_trace(const Wavefront *wavefront, cudaStream_t stream);
void launch_shade(const Wavefront *wavefront, cudaStream_t stream);

size_t sort_scratch_bytes(uint32_t capacity);
/* Leaves the order in buffers->slots[1]. CUB clears the last error, an earlier launch's too, so this returns it. */
cudaError_t launch_sort(const Wavefront *wavefront, uint32_t slot_count, const SortBuffers *buffers,
                        cudaStream_t stream);

void launch_find_open_tiles(const Wavefront *wavefront, uint8_t *open_tiles, cudaStream_t stream);
/* Adds a batch of open pixels to the film. */
void launch_sample_sky(const Wavefront *wavefront, Batch batch, cudaStream_t stream);

/* These three add to `saturated`, `total` and `counts`. */
void launch_resolve(const Film *film, PixelRun run, uint32_t samples, const FilmImages *images,
                    unsigned long long *saturated, cudaStream_t stream);
void launch_measure_noise(const Film *film, uint32_t samples, unsigned long long *total, cudaStream_t stream);
/* With `noise`, only the pixels that noise_decide keeps. */
void launch_list_pixels(const Frame *frame, PixelNoise *noise, NoiseGoal goal, PixelList list, PixelCounts *counts,
                        cudaStream_t stream);

/* Opens a round of rays for labels or guides. After tracing, one of the others takes it on. */
void launch_begin_probes(const Wavefront *wavefront, PixelRun run, uint32_t pass, cudaStream_t stream);
void launch_write_labels(const Wavefront *wavefront, uint32_t count, const LabelImages *images, cudaStream_t stream);
void launch_step_guides(const Wavefront *wavefront, uint32_t count, const GuideImages *images, cudaStream_t stream);

/* Fails where the program holds no code that the current GPU can run. */
cudaError_t kernels_check(void);

#ifdef __cplusplus
}
#endif
