/* OptiX's denoiser, on the GPU of a device, whichever tracer that uses. */
#pragma once

#include "device/device.h"

/* Three floats a pixel in each, top row first. A denoiser replaces the colour, and may smooth the guides. */
typedef struct NoisyPicture {
    uint32_t width, height;
    float *color;      /* Linear. */
    float *albedo;     /* 0 to 1. */
    float *normal;     /* In the world, -1 to 1. */
    Schedule schedule; /* For cancelling. */
} NoisyPicture;

typedef struct GpuDenoiser GpuDenoiser;

/* If it cannot be had, `problem` gives the cause. `device` is a GPU, and must outlive it. */
GpuDenoiser *gpu_denoiser_open(Device *device, char problem[DEVICE_PROBLEM_SIZE]);
bool gpu_denoiser_run(GpuDenoiser *denoiser, const NoisyPicture *picture, Report *report);
void gpu_denoiser_close(GpuDenoiser *denoiser);
