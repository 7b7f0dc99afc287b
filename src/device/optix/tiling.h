/* NVIDIA's helper that denoises a picture a tile at a time, which has no C interface. */
#pragma once

#include <optix_types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TiledDenoising {
    OptixDenoiser denoiser;
    OptixDenoiserParams parameters;
    OptixDenoiserGuideLayer guides;
    OptixDenoiserLayer color;
    CUdeviceptr state, scratch;
    size_t state_bytes, scratch_bytes;
    unsigned tile_width, tile_height, overlap;
} TiledDenoising;

/* On the default stream. */
OptixResult optix_denoise_tiles(const TiledDenoising *job);

#ifdef __cplusplus
}
#endif
