/* A warp reads one texture object at a time, and waits for each. Images of one size therefore become the layers of one
 * array, so that lanes on different materials mostly share an object. */
#include "device/cuda/textures.h"

enum {
    MOST_LAYERS = 2048,
    READINGS = 64, /* Ways to read one array. */
};

static bool is_new_image(const Texture *texture, const Texture *first) {
    return texture == first || texture->texels != texture[-1].texels;
}

static size_t row_bytes(const Texture *texture) {
    return (size_t)texture->width * (texture->sixteen_bit ? 8 : 4);
}

size_t gpu_textures_size(const PreparedScene *scene) {
    size_t bytes = 0;
    for (const Texture *texture = scene->textures; texture < scene->textures + scene->texture_count; texture++)
        bytes += is_new_image(texture, scene->textures) ? row_bytes(texture) * texture->height : 0;
    return bytes;
}

/* The end of the textures that can share an array with `first`, and the layers that they need. */
static const Texture *array_end(const Texture *first, const Texture *limit, size_t *layers) {
    const Texture *end = first;
    for (*layers = 0; end < limit && *layers < MOST_LAYERS && end->width == first->width &&
                      end->height == first->height && end->sixteen_bit == first->sixteen_bit;
         end++)
        *layers += is_new_image(end, first);
    return end;
}

static bool copy_layer(cudaArray_t array, int32_t layer, const Texture *texture, Report *report) {
    struct cudaMemcpy3DParms copy = {
        .srcPtr = {(void *)texture->texels, row_bytes(texture), texture->width, texture->height},
        .dstArray = array,
        .dstPos = {0, 0, (size_t)layer},
        .extent = {texture->width, texture->height, 1},
        .kind = cudaMemcpyHostToDevice};
    return cuda_check(cudaMemcpy3D(&copy), "uploading a texture", report);
}

static bool create_object(GpuTextures *gpu, cudaArray_t array, const Texture *texture, Report *report) {
    static const enum cudaTextureAddressMode wraps[] = {[WRAP_REPEAT] = cudaAddressModeWrap,
                                                        [WRAP_CLAMP] = cudaAddressModeClamp,
                                                        [WRAP_MIRROR] = cudaAddressModeMirror};
    struct cudaResourceDesc image = {.resType = cudaResourceTypeArray, .res.array.array = array};
    struct cudaTextureDesc reading = {.addressMode = {wraps[texture->wrap_u], wraps[texture->wrap_v]},
                                      .filterMode = texture->nearest ? cudaFilterModePoint : cudaFilterModeLinear,
                                      .readMode = cudaReadModeNormalizedFloat,
                                      .sRGB = texture->srgb,
                                      .normalizedCoords = 1};
    bool ok = cuda_check(cudaCreateTextureObject(&gpu->objects[gpu->object_count], &image, &reading, NULL),
                         "making a texture", report);
    gpu->object_count += ok;
    return ok;
}

static bool fill_array(GpuTextures *gpu, cudaArray_t array, const Texture *first, const Texture *end,
                       TextureHandle *handle, Report *report) {
    const cudaTextureObject_t *objects[READINGS] = {0};
    int32_t layer = -1;
    for (const Texture *texture = first; texture < end; texture++) {
        if (is_new_image(texture, first) && !copy_layer(array, ++layer, texture, report))
            return false;
        uint32_t reading = texture_reading(texture->wrap_u, texture->wrap_v, texture->nearest, texture->srgb);
        if (!objects[reading]) {
            objects[reading] = &gpu->objects[gpu->object_count];
            if (!create_object(gpu, array, texture, report))
                return false;
        }
        *handle++ = (TextureHandle){.object = *objects[reading], .layer = layer};
    }
    return true;
}

bool gpu_textures_upload(GpuTextures *gpu, const PreparedScene *scene, Report *report) {
    gpu->handles = ARENA_NEW(&gpu->host, TextureHandle, scene->texture_count, report);
    gpu->objects = ARENA_NEW(&gpu->host, cudaTextureObject_t, scene->texture_count, report);
    bool ok = gpu->handles && gpu->objects;
    const Texture *limit = scene->textures + scene->texture_count;
    for (const Texture *first = scene->textures, *end = NULL; ok && first < limit; first = end) {
        struct cudaExtent extent = {first->width, first->height, 0};
        end = array_end(first, limit, &extent.depth);
        cudaArray_t array = gpu_allocate_layers(&gpu->memory, extent, first->sixteen_bit ? 16 : 8, report);
        ok = array && fill_array(gpu, array, first, end, gpu->handles + (first - scene->textures), report);
    }
    return ok;
}

void gpu_textures_release(GpuTextures *gpu) {
    for (uint32_t i = 0; i < gpu->object_count; i++)
        cudaDestroyTextureObject(gpu->objects[i]);
    gpu_release(&gpu->memory);
    arena_release(&gpu->host);
    *gpu = (GpuTextures){.memory.budget = gpu->memory.budget};
}
