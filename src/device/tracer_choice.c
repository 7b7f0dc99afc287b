#include "device/tracer_choice.h"

bool may_have_ray_tracing_cores(int compute_major, int compute_minor) {
    int capability = 10 * compute_major + compute_minor;
    return capability >= 75 && capability != 80 && compute_major != 9 && compute_major != 10;
}

TracerChoice tracer_choose(bool ray_tracing_cores, const char *optix_problem) {
    if (!ray_tracing_cores)
        return (TracerChoice){FLUENCE_TRACER_WIDE, "the card has no ray-tracing cores"};
    if (optix_problem)
        return (TracerChoice){FLUENCE_TRACER_WIDE, optix_problem};
    return (TracerChoice){FLUENCE_TRACER_OPTIX, "the card has ray-tracing cores"};
}
