/* Names that scenes and kernels share for a material's textures. */
#pragma once

typedef enum TextureSlot {
    SLOT_BASE_COLOR,
    SLOT_METALLIC_ROUGHNESS,
    SLOT_NORMAL,
    SLOT_EMISSION,
    SLOT_SPECULAR,
    SLOT_SPECULAR_COLOR,
    SLOT_TRANSMISSION,
    SLOT_COUNT
} TextureSlot;

typedef enum TextureWrap {
    WRAP_REPEAT,
    WRAP_CLAMP,
    WRAP_MIRROR
} TextureWrap;
