#include "device/cuda/memory.h"

#include <inttypes.h>

enum {
    /* Left free for what the driver takes by itself when a kernel first runs. */
    DRIVER_RESERVE = 128 << 20
};

typedef struct GpuAllocation {
    struct GpuAllocation *next;
    void *memory;
    cudaArray_t array;
} GpuAllocation;

bool cuda_check(cudaError_t error, const char *doing, Report *report) {
    if (error == cudaSuccess)
        return true;
    cudaGetLastError();
    return report_fail(report, "CUDA failed while %s: %s", doing, cudaGetErrorString(error));
}

static uint64_t remainder_of(uint64_t whole, uint64_t part) {
    return whole > part ? whole - part : 0;
}

uint64_t gpu_bytes_free(const GpuBudget *budget) {
    size_t on_card = 0, total = 0;
    cudaMemGetInfo(&on_card, &total);
    uint64_t available = remainder_of(on_card, DRIVER_RESERVE), allowed = remainder_of(budget->limit, budget->used);
    return budget->limit && allowed < available ? allowed : available;
}

static bool refuse(const GpuBudget *budget, uint64_t bytes, const char *what, Report *report) {
    return report_fail(report, "%s needs %" PRIu64 " bytes of GPU memory, and %" PRIu64 " bytes are free%s", what,
                       bytes, gpu_bytes_free(budget), budget->limit ? " within --max-memory" : "");
}

bool gpu_require(const GpuBudget *budget, uint64_t bytes, const char *what, Report *report) {
    return bytes <= gpu_bytes_free(budget) || refuse(budget, bytes, what, report);
}

/* The record is linked at once, so that releasing the arena undoes whatever happens next. */
static GpuAllocation *begin_allocation(GpuArena *arena, size_t bytes, const char *what, Report *report) {
    GpuBudget *budget = arena->budget;
    if (budget->limit && budget->used + bytes > budget->limit) {
        refuse(budget, bytes, what, report);
        return NULL;
    }
    GpuAllocation *allocation = ARENA_NEW(&arena->records, GpuAllocation, 1, report);
    if (allocation) {
        allocation->next = arena->allocations;
        arena->allocations = allocation;
    }
    return allocation;
}

static bool finish_allocation(GpuArena *arena, size_t bytes, cudaError_t error, const char *what, Report *report) {
    GpuBudget *budget = arena->budget;
    if (error == cudaErrorMemoryAllocation)
        refuse(budget, bytes, what, report);
    if (!cuda_check(error, "allocating memory", report))
        return false;
    arena->bytes += bytes;
    budget->used += bytes;
    budget->peak = budget->used > budget->peak ? budget->used : budget->peak;
    return true;
}

void *gpu_allocate(GpuArena *arena, size_t bytes, const char *what, Report *report) {
    GpuAllocation *allocation = begin_allocation(arena, bytes, what, report);
    bool ok =
        allocation && finish_allocation(arena, bytes, cudaMalloc(&allocation->memory, bytes ? bytes : 1), what, report);
    return ok ? allocation->memory : NULL;
}

void *gpu_upload(GpuArena *arena, const void *source, size_t bytes, const char *what, Report *report) {
    void *memory = gpu_allocate(arena, bytes, what, report);
    bool ok = memory && cuda_check(cudaMemcpy(memory, source, bytes, cudaMemcpyHostToDevice), "uploading", report);
    return ok ? memory : NULL;
}

cudaArray_t gpu_allocate_layers(GpuArena *arena, struct cudaExtent extent, int channel_bits, Report *report) {
    struct cudaChannelFormatDesc format = {channel_bits, channel_bits, channel_bits, channel_bits,
                                           cudaChannelFormatKindUnsigned};
    size_t bytes = extent.width * extent.height * extent.depth * (size_t)channel_bits / 2;
    GpuAllocation *allocation = begin_allocation(arena, bytes, "a texture", report);
    bool ok = allocation &&
              finish_allocation(arena, bytes, cudaMalloc3DArray(&allocation->array, &format, extent, cudaArrayLayered),
                                "a texture", report);
    return ok ? allocation->array : NULL;
}

void gpu_release(GpuArena *arena) {
    for (GpuAllocation *allocation = arena->allocations; allocation; allocation = allocation->next) {
        if (allocation->array)
            cudaFreeArray(allocation->array);
        cudaFree(allocation->memory);
    }
    if (arena->bytes)
        arena->budget->used -= arena->bytes;
    arena->bytes = 0;
    arena->allocations = NULL;
    arena_release(&arena->records);
}
