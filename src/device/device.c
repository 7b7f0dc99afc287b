/* Choosing a device, and listing them. */
#include "device/device.h"

#include "device/cpu/cpu.h"
#include "device/cuda/cuda.h"

const char *fluence_tracer_name(fluence_tracer tracer) {
    static const char *const names[] = {"auto", "optix", "wide", "embree", "brute"};
    return (size_t)tracer < sizeof names / sizeof *names ? names[tracer] : NULL;
}

void fluence_list_devices(fluence_device_visitor *visit, void *user) {
    fluence_device_info info;
    cpu_describe(&info);
    visit(user, &info);
    cuda_list(visit, user);
}

static Device *open_automatically(const fluence_renderer_options *options, Report *report) {
    char problem[DEVICE_PROBLEM_SIZE] = "Embree was asked for";
    if (options->tracer != FLUENCE_TRACER_EMBREE && cuda_usable(0, problem)) {
        Device *device = cuda_open(options, 0, report);
        if (device)
            report_note(report, "device-chosen", "rendering on %s (%s), the first GPU", device->id, device->name);
        return device;
    }
    report_note(report, "device-chosen", "rendering on the CPU: %s", problem);
    return cpu_open(options, report);
}

Device *device_open(const fluence_renderer_options *options, Report *report) {
    bool needs_cpu = options->device == FLUENCE_DEVICE_CPU || options->tracer == FLUENCE_TRACER_EMBREE;
    bool needs_gpu = options->device == FLUENCE_DEVICE_CUDA || options->tracer == FLUENCE_TRACER_OPTIX;
    if (needs_cpu && needs_gpu) {
        report_set_error(report, "the %s tracer does not run on %s", fluence_tracer_name(options->tracer),
                         options->device == FLUENCE_DEVICE_CPU ? "the CPU" : "a GPU");
        return NULL;
    }
    if (!needs_gpu)
        return options->device == FLUENCE_DEVICE_CPU ? cpu_open(options, report) : open_automatically(options, report);

    char problem[DEVICE_PROBLEM_SIZE];
    if (cuda_usable(options->device_index, problem))
        return cuda_open(options, options->device_index, report);
    report_set_error(report, "device cuda:%u cannot be used: %s", options->device_index, problem);
    return NULL;
}
