/* The box round a scene, and its measures. */
#pragma once

#include "scene/scene.h"

static inline Point bounds_center(Bounds bounds) {
    return point_add_scaled(bounds.min, point_sub(bounds.max, bounds.min), 0.5);
}

/* Of the sphere through its corners. */
static inline double bounds_radius(Bounds bounds) {
    return 0.5 * point_length(point_sub(bounds.max, bounds.min));
}

/* A length to go by: the radius, or 1 for a point. */
static inline double bounds_scale(Bounds bounds) {
    return bounds_radius(bounds) > 0 ? bounds_radius(bounds) : 1;
}

static inline Point bounds_nearest(Bounds bounds, Point to) {
    return (Point){fmin(fmax(to.x, bounds.min.x), bounds.max.x), fmin(fmax(to.y, bounds.min.y), bounds.max.y),
                   fmin(fmax(to.z, bounds.min.z), bounds.max.z)};
}

/* Sets scene->bounds, to a point at the origin if there are no instances. The box is tight, except round turned copies
 * of a heavily instanced mesh, where it holds their turned boxes. */
bool scene_find_bounds(Scene *scene, uint32_t threads, Report *report);
/* That floats can hold those bounds. */
bool scene_check_extent(const Scene *scene, Report *report);
