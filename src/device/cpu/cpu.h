/* The device that renders on the processor's cores. */
#pragma once

#include "device/device.h"

Device *cpu_open(const fluence_renderer_options *options, Report *report);
void cpu_describe(fluence_device_info *info);
