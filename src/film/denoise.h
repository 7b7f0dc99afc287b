/* The best denoiser that can be had. */
#pragma once

#include "film/denoise_oidn.h"

/* Zero is one that is not open. */
typedef struct Denoiser {
    GpuDenoiser *optix;
    Oidn *oidn;
    uint32_t threads;
} Denoiser;

/* OptiX's on `device` if that is a GPU, or else Open Image Denoise. Notes which. Does nothing to an open one. */
bool denoiser_open(Denoiser *denoiser, Device *device, uint32_t threads, Report *report);
/* Any values may go in, and finite ones that are not negative come out. */
bool denoiser_run(const Denoiser *denoiser, const NoisyPicture *picture, Report *report);
void denoiser_close(Denoiser *denoiser);
