/* Stands in for the OptiX tracer in a build that has none. Since it never opens, nothing else is reached. */
#include "device/optix/optix_tracer.h"

#include <stdio.h>

#define ABSENT                                                                                                         \
    "this build has no OptiX; get NVIDIA's headers (github.com/NVIDIA/optix-dev, v9.0.0) and build again with "        \
    "OPTIX_ROOT set to their folder"

OptixTracer *optix_open(bool validate, char problem[DEVICE_PROBLEM_SIZE]) {
    (void)validate;
    snprintf(problem, DEVICE_PROBLEM_SIZE, ABSENT);
    return NULL;
}

void optix_close(OptixTracer *optix) {
    (void)optix;
}

bool optix_has_ray_tracing_cores(const OptixTracer *optix) {
    (void)optix;
    return false;
}

bool optix_build_pipeline(OptixTracer *optix, GpuBudget *budget, Report *report) {
    (void)optix, (void)budget;
    return report_fail(report, ABSENT);
}

bool optix_load(OptixTracer *optix, const Geometry *geometry, GpuScene *scene, Report *report) {
    (void)optix, (void)geometry, (void)scene;
    return report_fail(report, ABSENT);
}

void optix_begin_frame(OptixTracer *optix, const Wavefront wavefronts[2], OptixParameters *room, cudaStream_t stream) {
    (void)optix, (void)wavefronts, (void)room, (void)stream;
}

bool optix_launch(OptixTracer *optix, uint32_t parity, uint32_t most_rays, cudaStream_t stream, Report *report) {
    (void)optix, (void)parity, (void)most_rays, (void)stream;
    return report_fail(report, ABSENT);
}
