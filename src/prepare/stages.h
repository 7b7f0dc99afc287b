/* The stages of prepare_scene, in their order. Each fills its part of the KernelScene and adds its features. */
#pragma once

#include "prepare/prepare.h"

/* Beyond this the products in the ray tests would overflow. */
#define LARGEST_RADIUS 1e13

typedef struct Preparation {
    const Scene *scene;
    const PrepareOptions *options;
    PreparedScene *result;
    Report *report;
    Instance *instances; /* The result's, still open to later stages. */
    double sky_radiance; /* The mean of what is sampled of it. */
    double brightest;    /* The most radiance that a pixel can be expected to hold. */
} Preparation;

bool prepare_materials(Preparation *preparation);
bool prepare_environment(Preparation *preparation);
bool prepare_geometry(Preparation *preparation);
bool prepare_media(Preparation *preparation);
bool prepare_lights(Preparation *preparation);

/* Of the sphere about the scene's bounds. */
static inline double scene_radius(const Scene *scene) {
    return 0.5 * point_length(point_sub(scene->bounds.max, scene->bounds.min));
}

static inline Point bounds_nearest(Bounds bounds, Point to) {
    return (Point){fmin(fmax(to.x, bounds.min.x), bounds.max.x), fmin(fmax(to.y, bounds.min.y), bounds.max.y),
                   fmin(fmax(to.z, bounds.min.z), bounds.max.z)};
}
