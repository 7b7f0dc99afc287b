/* Which tracer `auto` takes on a GPU. */
#pragma once

#include <fluence/fluence.h>

typedef struct TracerChoice {
    fluence_tracer tracer;
    const char *reason;
} TracerChoice;

/* False for the data-centre chips, which spares them the start of OptiX. Others are asked. */
bool may_have_ray_tracing_cores(int compute_major, int compute_minor);

/* `optix_problem` is why OptiX did not start, or NULL if it did. */
TracerChoice tracer_choose(bool ray_tracing_cores, const char *optix_problem);
