/* Shading waits mostly for texels, which scattered rays find in no cache. Asking for them a few paths ahead hides it.
 */
#pragma once

#include "kernel/surface.h"

enum {
    PREFETCH_DISTANCE = 4 /* In paths. */
};

/* Only a hint, so it takes every texture to repeat and to lie untransformed. */
KERNEL void prefetch_texels(const KernelScene *scene, Hit hit) {
    if (!(scene->features & FEATURE_TEXTURES) || hit.instance == NO_INDEX)
        return;
    const Instance *instance = &scene->geometry.instances[hit.instance];
    const Material *material = &scene->materials[instance->material];
    uint32_t slots = material->values.flags & (2 * slot_flag(SLOT_EMISSION) - 1);
    if (!slots || (instance->flags & INSTANCE_SHAPE))
        return;

    Vec2 uv = hit_inputs(&scene->geometry, hit, 0, FEATURE_TEXTURES).uv;
    uv = vec2(saturate(uv.x - floorf(uv.x)), saturate(uv.y - floorf(uv.y)));
    for (; slots; slots &= slots - 1) {
        const Texture *texture = material->textures[__builtin_ctz(slots)].texture;
        size_t texel_size = texture->sixteen_bit ? 8 : 4, row_size = texel_size * texture->width;
        uint32_t x = uint_min((uint32_t)(uv.x * (float)texture->width), texture->width - 1);
        uint32_t y = (uint32_t)float_max(uv.y * (float)texture->height - 0.5f, 0);
        const char *texel = (const char *)texture->texels + y * row_size + x * texel_size;
        __builtin_prefetch(texel);
        __builtin_prefetch(texel + row_size);
    }
}
