/* Texture lookups: the texture units on a GPU, and the same filtering by hand on the CPU. There are no mipmaps, since
 * the mean of many point samples is the true pixel. */
#pragma once

#include "kernel/texture_slot.h"
#include "kernel/vec.h"

typedef struct Texture {
    const void *texels;  /* RGBA. Sixteen-bit texels are always linear. */
    const float *levels; /* The linear value of each 8-bit colour level. */
    uint32_t width, height;
    TextureWrap wrap_u, wrap_v;
    bool sixteen_bit, srgb, nearest;
} Texture;

/* The address of a Texture on the CPU; on a GPU, one layer of a texture object. */
typedef struct TextureHandle {
    union {
        alignas(16) const Texture *texture;
        unsigned long long object;
    };
    int32_t layer;
} TextureHandle;

/* Numbers the ways of reading an image, from 0 to 63. */
KERNEL uint32_t texture_reading(TextureWrap wrap_u, TextureWrap wrap_v, bool nearest, bool srgb) {
    return (uint32_t)srgb << 5 | (uint32_t)nearest << 4 | (uint32_t)wrap_u << 2 | (uint32_t)wrap_v;
}

KERNEL uint32_t texel_wrap(int32_t index, uint32_t size, TextureWrap wrap) {
    if ((uint32_t)index < size)
        return (uint32_t)index;
    if (wrap == WRAP_CLAMP)
        return index < 0 ? 0 : size - 1;
    int32_t period = (int32_t)(wrap == WRAP_MIRROR ? 2 * size : size);
    int32_t phase = index % period;
    phase += phase < 0 ? period : 0;
    return (uint32_t)(phase < (int32_t)size ? phase : period - 1 - phase);
}

KERNEL Vec4 texel_load(const Texture *texture, uint32_t x, uint32_t y) {
    size_t offset = 4 * ((size_t)y * texture->width + x);
    if (texture->sixteen_bit) {
        const uint16_t *texel = (const uint16_t *)texture->texels + offset;
        const float unit = 1.0f / 65535.0f;
        return vec4((float)texel[0] * unit, (float)texel[1] * unit, (float)texel[2] * unit, (float)texel[3] * unit);
    }
    const uint8_t *texel = (const uint8_t *)texture->texels + offset;
    return vec4(texture->levels[texel[0]], texture->levels[texel[1]], texture->levels[texel[2]],
                (float)texel[3] / 255.0f);
}

KERNEL Vec4 texture_filter(const Texture *texture, Vec2 uv) {
    const float limit = 1e9f; /* Keeps any coordinate within an int. */
    float centre = texture->nearest ? 0.0f : 0.5f;
    float x = float_clamp(uv.x * (float)texture->width - centre, -limit, limit);
    float y = float_clamp(uv.y * (float)texture->height - centre, -limit, limit);
    float left = floorf(x), top = floorf(y);
    uint32_t x0 = texel_wrap((int32_t)left, texture->width, texture->wrap_u);
    uint32_t y0 = texel_wrap((int32_t)top, texture->height, texture->wrap_v);
    if (texture->nearest)
        return texel_load(texture, x0, y0);
    uint32_t x1 = texel_wrap((int32_t)left + 1, texture->width, texture->wrap_u);
    uint32_t y1 = texel_wrap((int32_t)top + 1, texture->height, texture->wrap_v);
    return vec4_mix(vec4_mix(texel_load(texture, x0, y0), texel_load(texture, x1, y0), x - left),
                    vec4_mix(texel_load(texture, x0, y1), texel_load(texture, x1, y1), x - left), y - top);
}

KERNEL Vec4 texture_sample(TextureHandle handle, Vec2 uv) {
#ifdef __CUDA_ARCH__
    float4 texel = tex2DLayeredLod<float4>(handle.object, uv.x, uv.y, handle.layer, 0.0f);
    return vec4(texel.x, texel.y, texel.z, texel.w);
#else
    return texture_filter(handle.texture, uv);
#endif
}
