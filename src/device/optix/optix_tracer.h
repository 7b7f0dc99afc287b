/* OptiX as a tracer for the CUDA device. It answers the wavefront's ray queries and does nothing else. */
#pragma once

#include "device/cuda/upload.h"
#include "device/device.h"
#include "device/optix/parameters.h"

typedef struct OptixTracer OptixTracer;

/* On the current GPU. If it cannot start, `problem` gives the cause and the fix. */
OptixTracer *optix_open(bool validate, char problem[DEVICE_PROBLEM_SIZE]);
void optix_close(OptixTracer *optix);
bool optix_has_ray_tracing_cores(const OptixTracer *optix);

/* Once, before the rest. */
bool optix_build_pipeline(OptixTracer *optix, GpuBudget *budget, Report *report);
/* Builds the acceleration structures into the scene's memory. `geometry` is the host's copy. */
bool optix_load(OptixTracer *optix, const Geometry *geometry, GpuScene *scene, Report *report);
/* `room` is GPU memory for two. */
void optix_begin_frame(OptixTracer *optix, const Wavefront wavefronts[2], OptixParameters *room, cudaStream_t stream);
bool optix_launch(OptixTracer *optix, uint32_t parity, uint32_t most_rays, cudaStream_t stream, Report *report);
