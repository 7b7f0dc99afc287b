/* Stands in for the CUDA device in a build that has none. */
#include "device/cuda/cuda.h"

#include <stdio.h>

#define ABSENT "this build has no CUDA; install the CUDA toolkit, 12 or later, and build again in a fresh folder"

uint32_t fluence_gpu_count(void) {
    return 0;
}

bool cuda_usable(uint32_t index, char problem[DEVICE_PROBLEM_SIZE]) {
    (void)index;
    snprintf(problem, DEVICE_PROBLEM_SIZE, ABSENT);
    return false;
}

Device *cuda_open(const fluence_renderer_options *options, uint32_t index, Report *report) {
    (void)options, (void)index;
    report_set_error(report, ABSENT);
    return NULL;
}

void cuda_list(fluence_device_visitor *visit, void *user) {
    visit(user, &(fluence_device_info){.id = "cuda", .description = ABSENT});
}
