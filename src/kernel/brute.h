/* The tracer that tests every primitive: the oracle for the others. */
#pragma once

#include "kernel/shadow.h"

/* The answer for a shadow ray is in ray->clear. */
KERNEL Hit brute_trace(const KernelScene *scene, Ray *ray, bool shadow) {
    const Geometry *geometry = &scene->geometry;
    Hit hit = hit_none();
    for (uint32_t i = 0; i < geometry->instance_count && ray->clear; i++) {
        const Instance *instance = &geometry->instances[i];
        if (instance->flags & INSTANCE_SHAPE) {
            Crossing crossing = shape_cross(instance, instance->flags, ray->origin, ray->direction);
            crossing_offer(scene, ray, &hit, crossing, i, instance->flags, shadow, FEATURE_ALL);
            continue;
        }
        if (instance->flags & INSTANCE_LAMP)
            continue;
        LocalRay local = local_ray_in(instance, ray);
        for (uint32_t k = instance->first_triangle; k < instance->first_triangle + instance->triangle_count; k++) {
            Triangle corners = geometry->triangles[k];
            Crossing crossing =
                triangle_cross(&local, geometry->vertices[corners.a].position, geometry->vertices[corners.b].position,
                               geometry->vertices[corners.c].position, k);
            crossing_offer(scene, ray, &hit, crossing, i, instance->flags, shadow, FEATURE_ALL);
        }
    }
    return hit;
}
