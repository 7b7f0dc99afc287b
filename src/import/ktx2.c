#include "import/ktx2.h"

#include <ktx.h>
#include <pthread.h>
#include <string.h>

enum {
    FORMAT_RGBA8_UNORM = 37, /* Vulkan's numbers. */
    FORMAT_RGBA8_SRGB = 43
};

const char *ktx2_open(Bytes file, Ktx2 **image, uint32_t *width, uint32_t *height) {
    *image = NULL;
    KTX_error_code error = ktxTexture2_CreateFromMemory(file.data, file.size, KTX_TEXTURE_CREATE_NO_FLAGS, image);
    if (error)
        return ktxErrorString(error);
    Ktx2 *ktx = *image;
    *width = ktx->baseWidth;
    *height = ktx->baseHeight;
    if (ktx->baseDepth != 1 || ktx->numLayers != 1 || ktx->numFaces != 1)
        return "it is an array, a cube or a volume";
    bool is_plain = ktx->vkFormat == FORMAT_RGBA8_UNORM || ktx->vkFormat == FORMAT_RGBA8_SRGB;
    return is_plain || ktxTexture2_NeedsTranscoding(ktx) ? NULL : "it is not ETC1S, UASTC or 8-bit RGBA";
}

/* libktx fills its tables during its first transcoding, without a lock. */
static KTX_error_code transcode(Ktx2 *image) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool tables_ready;
    pthread_mutex_lock(&lock);
    bool alone = !tables_ready;
    if (!alone)
        pthread_mutex_unlock(&lock);
    KTX_error_code error = ktxTexture2_TranscodeBasis(image, KTX_TTF_RGBA32, 0);
    if (alone) {
        tables_ready = !error;
        pthread_mutex_unlock(&lock);
    }
    return error;
}

const char *ktx2_read(Ktx2 *image, uint8_t *texels) {
    bool green_in_alpha = image->supercompressionScheme == KTX_SS_BASIS_LZ && ktxTexture2_GetNumComponents(image) == 2;
    KTX_error_code error =
        ktxTexture2_NeedsTranscoding(image) ? transcode(image) : ktxTexture_LoadImageData(ktxTexture(image), NULL, 0);
    size_t offset = 0, size = (size_t)4 * image->baseWidth * image->baseHeight;
    if (!error)
        error = ktxTexture_GetImageOffset(ktxTexture(image), 0, 0, 0, &offset);
    if (error)
        return ktxErrorString(error);
    if (offset > image->dataSize || size > image->dataSize - offset)
        return "it is cut short";
    memcpy(texels, image->pData + offset, size);
    for (size_t i = 0; green_in_alpha && i < size; i += 4) {
        texels[i + 1] = texels[i + 3];
        texels[i + 3] = UINT8_MAX;
    }
    return NULL;
}

void ktx2_close(Ktx2 *image) {
    if (image)
        ktxTexture_Destroy(ktxTexture(image));
}
