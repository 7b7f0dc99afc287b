/* OptiX's denoiser. It has a context of its own, since the tracer may not be OptiX, and uses the default stream. */
#include "device/gpu_denoiser.h"

#include "device/cuda/gpu.h"
#include "device/optix/state.h"
#include "device/optix/tiling.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    TILE_SIDE = 2048, /* Bounds the network's memory. */
    TRIAL_SIDE = 32,
    PIXEL_BYTES = 3 * sizeof(float)
};

struct GpuDenoiser {
    Gpu *gpu;
    OptixTracer *optix;
    OptixDenoiser network;
};

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static size_t picture_bytes(const NoisyPicture *picture) {
    return (size_t)picture->width * picture->height * PIXEL_BYTES;
}

static bool reserve(GpuArena *memory, size_t bytes, CUdeviceptr *address, Report *report) {
    *address = device_address(gpu_allocate(memory, bytes, "the denoiser", report));
    return *address != 0;
}

static OptixImage2D image_at(const void *pixels, const NoisyPicture *picture) {
    return (OptixImage2D){.data = device_address(pixels),
                          .width = picture->width,
                          .height = picture->height,
                          .rowStrideInBytes = picture->width * PIXEL_BYTES,
                          .pixelStrideInBytes = PIXEL_BYTES,
                          .format = OPTIX_PIXEL_FORMAT_FLOAT3};
}

static bool upload(GpuArena *memory, const NoisyPicture *picture, const float *pixels, OptixImage2D *image,
                   Report *report) {
    *image = image_at(gpu_upload(memory, pixels, picture_bytes(picture), "the denoiser", report), picture);
    return image->data != 0;
}

static bool set_up(const GpuDenoiser *denoiser, GpuArena *memory, TiledDenoising *job, Report *report) {
    const OptixImage2D *input = &job->color.input;
    job->tile_width = uint_min(input->width, TILE_SIDE);
    job->tile_height = uint_min(input->height, TILE_SIDE);
    OptixDenoiserSizes sizes = {0};
    if (!optix_check(denoiser->optix,
                     optixDenoiserComputeMemoryResources(job->denoiser, job->tile_width, job->tile_height, &sizes),
                     "sizing the denoiser", report))
        return false;

    bool tiled = input->width > TILE_SIDE || input->height > TILE_SIDE;
    job->overlap = tiled ? sizes.overlapWindowSizeInPixels : 0;
    job->state_bytes = sizes.stateSizeInBytes;
    job->scratch_bytes = larger(tiled ? sizes.withOverlapScratchSizeInBytes : sizes.withoutOverlapScratchSizeInBytes,
                                larger(sizes.computeAverageColorSizeInBytes, sizes.computeIntensitySizeInBytes));
    return reserve(memory, job->state_bytes, &job->state, report) &&
           reserve(memory, job->scratch_bytes, &job->scratch, report) &&
           optix_check(denoiser->optix,
                       optixDenoiserSetup(job->denoiser, NULL, job->tile_width + 2 * job->overlap,
                                          job->tile_height + 2 * job->overlap, job->state, job->state_bytes,
                                          job->scratch, job->scratch_bytes),
                       "setting up the denoiser", report);
}

/* Of the whole picture, so that the tiles agree. */
static bool measure_brightness(const GpuDenoiser *denoiser, GpuArena *memory, TiledDenoising *job, Report *report) {
    OptixDenoiserParams *parameters = &job->parameters;
    return reserve(memory, sizeof(float), &parameters->hdrIntensity, report) &&
           reserve(memory, PIXEL_BYTES, &parameters->hdrAverageColor, report) &&
           optix_check(denoiser->optix,
                       optixDenoiserComputeIntensity(job->denoiser, NULL, &job->color.input, parameters->hdrIntensity,
                                                     job->scratch, job->scratch_bytes),
                       "metering for the denoiser", report) &&
           optix_check(denoiser->optix,
                       optixDenoiserComputeAverageColor(job->denoiser, NULL, &job->color.input,
                                                        parameters->hdrAverageColor, job->scratch, job->scratch_bytes),
                       "metering for the denoiser", report);
}

bool gpu_denoiser_run(GpuDenoiser *denoiser, const NoisyPicture *picture, Report *report) {
    if (!gpu_select(denoiser->gpu, report))
        return false;
    GpuArena memory = {.budget = &denoiser->gpu->budget};
    size_t bytes = picture_bytes(picture);
    const void *result = gpu_allocate(&memory, bytes, "the denoiser", report);
    TiledDenoising job = {.denoiser = denoiser->network, .color.output = image_at(result, picture)};
    bool ok = result && upload(&memory, picture, picture->color, &job.color.input, report) &&
              upload(&memory, picture, picture->albedo, &job.guides.albedo, report) &&
              upload(&memory, picture, picture->normal, &job.guides.normal, report) &&
              set_up(denoiser, &memory, &job, report) && measure_brightness(denoiser, &memory, &job, report) &&
              optix_check(denoiser->optix, optix_denoise_tiles(&job), "denoising", report) &&
              cuda_check(cudaMemcpy(picture->color, result, bytes, cudaMemcpyDeviceToHost), "denoising", report);
    gpu_release(&memory);
    denoiser->gpu->base.peak_bytes = denoiser->gpu->budget.peak;
    return ok;
}

/* The network's weights are a file of the driver's, which containers often lack. Only a run shows that all is there. */
static bool start(GpuDenoiser *denoiser, Report *report) {
    OptixDenoiserOptions options = {.guideAlbedo = 1, .guideNormal = 1};
    float black[3 * TRIAL_SIDE * TRIAL_SIDE] = {0};
    return optix_check(denoiser->optix,
                       optixDenoiserCreate(denoiser->optix->context, OPTIX_DENOISER_MODEL_KIND_AOV, &options,
                                           &denoiser->network),
                       "loading the denoiser", report) &&
           gpu_denoiser_run(denoiser, &(NoisyPicture){TRIAL_SIDE, TRIAL_SIDE, black, black, .normal = black}, report);
}

GpuDenoiser *gpu_denoiser_open(Device *device, char problem[DEVICE_PROBLEM_SIZE]) {
    snprintf(problem, DEVICE_PROBLEM_SIZE, "out of memory");
    Report *trouble = fluence_report_create(false);
    GpuDenoiser *denoiser = trouble ? calloc(1, sizeof *denoiser) : NULL;
    if (denoiser) {
        denoiser->gpu = (Gpu *)device;
        denoiser->optix = gpu_select(denoiser->gpu, trouble) ? optix_open(false, problem) : NULL;
        if (!denoiser->optix || !start(denoiser, trouble)) {
            gpu_denoiser_close(denoiser);
            denoiser = NULL;
        }
        if (fluence_report_error(trouble))
            snprintf(problem, DEVICE_PROBLEM_SIZE, "%s", fluence_report_error(trouble));
    }
    fluence_report_destroy(trouble);
    return denoiser;
}

void gpu_denoiser_close(GpuDenoiser *denoiser) {
    if (!denoiser)
        return;
    cudaSetDevice(denoiser->gpu->index);
    if (denoiser->network)
        optixDenoiserDestroy(denoiser->network);
    optix_close(denoiser->optix);
    free(denoiser);
}
