/* As in state.h, so that both use one function table. */
#define OPTIX_ENABLE_SDK_MIXING
#include <optix.h>
#include <optix_stubs.h>

#include "device/optix/tiling.h"

#include <new>
#include <optix_denoiser_tiling.h>

OptixResult optix_denoise_tiles(const TiledDenoising *job) {
    try {
        return optixUtilDenoiserInvokeTiled(job->denoiser, nullptr, &job->parameters, job->state, job->state_bytes,
                                            &job->guides, &job->color, 1, job->scratch, job->scratch_bytes,
                                            job->overlap, job->tile_width, job->tile_height);
    } catch (const std::bad_alloc &) {
        return OPTIX_ERROR_HOST_OUT_OF_MEMORY;
    }
}
