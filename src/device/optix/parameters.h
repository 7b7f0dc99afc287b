/* What the host and the OptiX programs agree on. */
#pragma once

#include "device/cuda/wavefront.h"

enum {
    HIT_GROUP_TRIANGLES,
    HIT_GROUP_SHAPES,
    HIT_GROUP_COUNT
};

enum {
    PAYLOAD_WORDS = 6,
    ATTRIBUTE_WORDS = 3
};

/* A mesh instance's id is its index. All shapes are custom primitives of one more instance, already in the world. */
typedef struct OptixParameters {
    Wavefront wavefront;
    unsigned long long world;
    const uint32_t *shape_instances; /* For each custom primitive. */
} OptixParameters;
