/* A prepared scene's textures as texture objects. */
#pragma once

#include "device/cuda/memory.h"
#include "prepare/prepare.h"

/* It starts as zero but for its memory's budget. */
typedef struct GpuTextures {
    GpuArena memory;
    Arena host;
    TextureHandle *handles; /* For each of the scene's textures. */
    cudaTextureObject_t *objects;
    uint32_t object_count;
} GpuTextures;

size_t gpu_textures_size(const PreparedScene *scene);
/* Needs gpu_textures_release afterwards, even on failure. */
bool gpu_textures_upload(GpuTextures *gpu, const PreparedScene *scene, Report *report);
void gpu_textures_release(GpuTextures *gpu);
