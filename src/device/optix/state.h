/* The state of the OptiX tracer, shared by the files that implement it. */
#pragma once

#include "device/optix/optix_tracer.h"

/* OptiX's stubs link from C only with this, which makes them static. */
#define OPTIX_ENABLE_SDK_MIXING
#include <optix.h>
#include <optix_stubs.h>
#include <pthread.h>

enum {
    GROUP_RAY_GENERATION = HIT_GROUP_COUNT,
    GROUP_MISS,
    GROUP_COUNT
};

struct OptixTracer {
    OptixDeviceContext context;
    bool validate;
    pthread_mutex_t lock; /* OptiX logs from any thread. */
    char complaint[512];  /* The first error or warning that it has logged since the last check. */
    OptixModule module;
    OptixProgramGroup groups[GROUP_COUNT];
    OptixPipeline pipeline;
    OptixShaderBindingTable table;
    GpuArena table_memory;
    OptixTraversableHandle world;
    const uint32_t *shape_instances;
    const OptixParameters *parameters; /* The even and the odd round's. */
};

/* `doing` completes "OptiX failed while ...". Under validation, anything that OptiX has logged is a failure too. */
bool optix_check(OptixTracer *optix, OptixResult result, const char *doing, Report *report);

static inline CUdeviceptr device_address(const void *pointer) {
    return (CUdeviceptr)(uintptr_t)pointer;
}
