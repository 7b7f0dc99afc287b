/* The device that renders on an NVIDIA GPU. */
#pragma once

#include "device/device.h"

/* If not, `problem` gives the cause and the fix. */
bool cuda_usable(uint32_t index, char problem[DEVICE_PROBLEM_SIZE]);
Device *cuda_open(const fluence_renderer_options *options, uint32_t index, Report *report);
void cuda_list(fluence_device_visitor *visit, void *user);
