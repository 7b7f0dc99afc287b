/* Showing the film in an OpenGL buffer on the same card. The driver finds OpenGL by itself, so nothing links it. */
#include "device/cuda/gpu.h"

/* Of cuda_gl_interop.h, which would need OpenGL's headers. */
cudaError_t cudaGLGetDevices(unsigned *count, int *devices, unsigned room, int list);
cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t *resource, unsigned buffer, unsigned flags);

enum {
    ALL_DEVICES_OF_CONTEXT = 1
};

bool gpu_shares_gl(Device *device) {
    unsigned count = 0;
    int index = -1;
    cudaError_t error = cudaGLGetDevices(&count, &index, 1, ALL_DEVICES_OF_CONTEXT);
    cudaGetLastError();
    return error == cudaSuccess && count == 1 && index == ((Gpu *)device)->index;
}

static bool fill_mapped(Gpu *gpu, uint32_t samples, const FilmImages *images, cudaGraphicsResource_t resource,
                        Report *report) {
    void *memory = NULL;
    size_t room = 0, bytes = (size_t)film_pixel_count(&gpu->film.layout) * images->development.channels;
    if (!cuda_check(cudaGraphicsResourceGetMappedPointer(&memory, &room, resource), "mapping an OpenGL buffer", report))
        return false;
    if (room < bytes)
        return report_fail(report, "the OpenGL buffer has %zu bytes, and the frame needs %zu", room, bytes);
    if (images->levels) {
        gpu_copy(gpu, memory, images->levels, bytes);
        return gpu_finish(gpu, "filling an OpenGL buffer", report);
    }
    FilmImages mapped = {.levels = memory, .development = images->development};
    return gpu_resolve(&gpu->base, samples, &mapped, &(uint64_t){0}, report);
}

/* The buffer is registered only for the call, so its owner may resize or delete it at any other time. */
bool gpu_show_gl(Device *device, uint32_t samples, const FilmImages *images, uint32_t buffer, Report *report) {
    Gpu *gpu = (Gpu *)device;
    cudaGraphicsResource_t resource = NULL;
    if (!gpu_select(gpu, report) ||
        !cuda_check(cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsWriteDiscard),
                    "sharing an OpenGL buffer", report))
        return false;
    bool ok = cuda_check(cudaGraphicsMapResources(1, &resource, gpu->stream), "mapping an OpenGL buffer", report);
    if (ok) {
        ok = fill_mapped(gpu, samples, images, resource, report);
        cudaGraphicsUnmapResources(1, &resource, gpu->stream);
    }
    cudaGraphicsUnregisterResource(resource);
    return gpu_finish(gpu, "sharing an OpenGL buffer", report) && ok;
}
