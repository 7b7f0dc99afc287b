/* A scene to the flat data that kernels read. */
#pragma once

#include "kernel/kernel_scene.h"
#include "scene/scene.h"

typedef struct PrepareOptions {
    uint32_t threads;
    uint64_t flatten_budget; /* Triangles that copies of instanced meshes may add before the meshes are shared. */
    bool compensate_environment;
    bool pick_lights_by_power;
} PrepareOptions;

/* What the next layer starts from. */
typedef struct PreparedLayer {
    Arena arena;
    KernelScene kernel;
    Instance *instances;
    double sky_radiance, brightest;
} PreparedLayer;

/* Points into the scene's images, so the scene must outlive it. */
typedef struct PreparedScene {
    Arena arena; /* Of the layer that is being made. */
    PreparedLayer layers[LAYER_COUNT];
    KernelScene kernel;
    const Texture *textures; /* All that materials refer to. By size, and then by image. */
    uint32_t texture_count;
    Point origin;         /* The scene's point that is the kernel's origin. Floats are densest there. */
    double magnification; /* The most that a length grows on its way into a shared mesh, and at least 1. */
    uint64_t sky_id; /* Equal where scenes share the sky's arrays, so that a device can keep its copy. Otherwise 0. */
} PreparedScene;

/* `prepared` needs prepared_release afterwards, even on failure. */
bool prepare_scene(const Scene *scene, const PrepareOptions *options, PreparedScene *prepared, Report *report);
/* Makes the layers from `first` on anew, for a scene that has not changed in those before it. */
bool prepare_layers(const Scene *scene, const PrepareOptions *options, SceneLayer first, PreparedScene *prepared,
                    Report *report);
void prepared_release(PreparedScene *prepared);

static inline Vec3 point_to_vec3(Point p) {
    return vec3((float)p.x, (float)p.y, (float)p.z);
}

static inline Point vec3_to_point(Vec3 v) {
    return (Point){v.x, v.y, v.z};
}
