/* A prepared scene in GPU memory. */
#pragma once

#include "device/cuda/textures.h"
#include "kernel/wide_bvh.h"
#include "prepare/prepare.h"

/* It starts as zero but for its memories' budget. */
typedef struct GpuScene {
    GpuArena memory[LAYER_COUNT];
    GpuArena sky_memory; /* Outlasts its scene, since the next may have the same sky. The device's end frees it. */
    uint64_t sky_id;
    KernelScene kernel; /* These two point into the GPU's memory. */
    WideBvh bvh;
    GpuTextures textures;
} GpuScene;

/* Copies the layers from `first` on, which must have been released. With `wide`, also builds that BVH meanwhile. Needs
 * gpu_scene_release afterwards, even on failure. */
bool gpu_scene_upload(GpuScene *gpu, const PreparedScene *scene, SceneLayer first, bool wide, uint32_t threads,
                      Report *report);
void gpu_scene_release(GpuScene *gpu, SceneLayer first);
