/* What stops a shadow ray.
 *
 * A pane blocks each colour channel outright or not at all, by chance. Unlike a product of tints, that comes to the
 * same in any order, and however often a tracer meets the same triangle. */
#pragma once

#include "kernel/vertex.h"

/* The channels that pass the surface at `hit`, whose instance has these flags. */
KERNEL uint32_t channels_passing(const KernelScene *scene, const Ray *ray, Hit hit, uint32_t flags, uint32_t features) {
    if ((features & FEATURE_ALPHA) && (flags & INSTANCE_ALPHA) && !hit_passes_alpha(scene, hit, ray->alpha_seed))
        return ALL_CHANNELS;
    if (!(features & FEATURE_PANES) || !(flags & INSTANCE_PANE) || !ray->crosses_panes)
        return 0;
    Arrival arrival = arrival_at(scene, hit, ray->direction, FEATURE_ALL);
    Vec3 passed = arrival_straight_through(scene, &arrival, FEATURE_ALL);
    float u = hit_random(hit, ray->alpha_seed).y;
    return (u < passed.x ? 1u : 0u) | (u < passed.y ? 2u : 0u) | (u < passed.z ? 4u : 0u);
}

/* Gives a crossing to a shadow ray, which is finished once nothing is `clear`, or to a search for the closest hit. */
KERNEL void crossing_offer(const KernelScene *scene, Ray *ray, Hit *hit, Crossing crossing, uint32_t instance,
                           uint32_t flags, bool shadow, uint32_t features) {
    if (!shadow)
        ray_offer(scene, ray, hit, crossing, instance, flags, features);
    else if (crossing.t > 0.0f && crossing.t < ray->t_max)
        ray->clear &= channels_passing(scene, ray, hit_at(instance, crossing.triangle, crossing.uv), flags, features);
}
