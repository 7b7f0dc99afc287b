/* Intel Open Image Denoise 2. It is large, so it is loaded only when wanted and a build does not need it. */
#pragma once

#include "device/gpu_denoiser.h"

typedef struct Oidn Oidn;

/* On the best device that the library has. If it cannot be had, `problem` gives the cause. */
Oidn *oidn_open(uint32_t threads, char problem[DEVICE_PROBLEM_SIZE]);
/* Its version and device, in words. */
void oidn_describe(const Oidn *oidn, char *text, size_t size);
bool oidn_run(Oidn *oidn, const NoisyPicture *picture, Report *report);
void oidn_close(Oidn *oidn);
