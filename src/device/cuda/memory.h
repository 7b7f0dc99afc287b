/* GPU memory within a budget, and CUDA's errors as ours. */
#pragma once

#include "base/arena.h"

#include <cuda_runtime_api.h>

/* `doing` completes "CUDA failed while ...". */
bool cuda_check(cudaError_t error, const char *doing, Report *report);

typedef struct GpuBudget {
    uint64_t limit; /* 0 for whatever the card has free. */
    uint64_t used, peak;
} GpuBudget;

/* Allocations with one lifetime. It starts as zero but for the budget. */
typedef struct GpuArena {
    GpuBudget *budget;
    Arena records;
    struct GpuAllocation *allocations;
    uint64_t bytes;
} GpuArena;

uint64_t gpu_bytes_free(const GpuBudget *budget);
/* Fails with the bytes needed and the bytes free. `what` is the subject of that sentence. */
bool gpu_require(const GpuBudget *budget, uint64_t bytes, const char *what, Report *report);

/* Not cleared. */
void *gpu_allocate(GpuArena *arena, size_t bytes, const char *what, Report *report);
/* Copies use the default stream, which the caller waits for before a kernel reads them. */
void *gpu_upload(GpuArena *arena, const void *source, size_t bytes, const char *what, Report *report);
/* Layers of RGBA texels, not cleared. */
cudaArray_t gpu_allocate_layers(GpuArena *arena, struct cudaExtent extent, int channel_bits, Report *report);
void gpu_release(GpuArena *arena);
