/* The volume that a path is inside. */
#pragma once

#include "kernel/kernel_scene.h"

typedef struct Media {
    uint32_t material; /* NO_INDEX in air. */
    uint32_t unused;
} Media;

KERNEL Media media_none(void) {
    Media media = {NO_INDEX, 0};
    return media;
}

KERNEL Vec3 media_transmittance(const KernelScene *scene, Media media, float distance, uint32_t features) {
    if (!(features & FEATURE_HISTORY) || media.material == NO_INDEX)
        return vec3_all(1.0f);
    Vec3 depth = vec3_scale(scene->materials[media.material].absorption, -distance);
    return vec3(expf(depth.x), expf(depth.y), expf(depth.z));
}
