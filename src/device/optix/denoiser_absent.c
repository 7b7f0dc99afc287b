/* Stands in for OptiX's denoiser in a build that has none. Since it never opens, nothing else is reached. */
#include "device/gpu_denoiser.h"

#include <stdio.h>

#define ABSENT "this build has no OptiX (see OPTIX_ROOT in docs/building.md)"

GpuDenoiser *gpu_denoiser_open(Device *device, char problem[DEVICE_PROBLEM_SIZE]) {
    (void)device;
    snprintf(problem, DEVICE_PROBLEM_SIZE, ABSENT);
    return NULL;
}

bool gpu_denoiser_run(GpuDenoiser *denoiser, const NoisyPicture *picture, Report *report) {
    (void)denoiser, (void)picture;
    return report_fail(report, ABSENT);
}

void gpu_denoiser_close(GpuDenoiser *denoiser) {
    (void)denoiser;
}
