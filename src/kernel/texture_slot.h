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
    SLOT_COAT,
    SLOT_COAT_ROUGHNESS,
    SLOT_COAT_NORMAL,
    SLOT_SHEEN_COLOR,
    SLOT_SHEEN_ROUGHNESS,
    SLOT_ANISOTROPY,
    SLOT_FILM,
    SLOT_FILM_THICKNESS,
    SLOT_TRANSLUCENCY,
    SLOT_TRANSLUCENT_COLOR,
    SLOT_COUNT
} TextureSlot;

typedef enum TextureWrap {
    WRAP_REPEAT,
    WRAP_CLAMP,
    WRAP_MIRROR
} TextureWrap;
