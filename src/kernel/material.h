/* Materials as stored, and their values at one point of a surface. */
#pragma once

#include "kernel/feature.h"
#include "kernel/layers.h"
#include "kernel/texture.h"

/* The low bits of a material's flags say which TextureSlots are filled, and the high ones are the FEATURES_OF_LAYERS
 * that it uses. These lie between. */
enum {
    MATERIAL_PANE = 1 << 17, /* May pass light undeviated, as a smooth thin wall. */
    MATERIAL_SOLID = 1 << 18,
    MATERIAL_DOUBLE_SIDED = 1 << 19,
    MATERIAL_EMITS = 1 << 20,
    MATERIAL_UNLIT = 1 << 21,
    MATERIAL_BLEND = 1 << 22,
    MATERIAL_ABSORBS = 1 << 23,
    MATERIAL_MAPS_UVS = 1 << 24, /* Some slot has a UV transform or reads the second set. */
};
static_assert(1 << SLOT_COUNT <= MATERIAL_PANE && 2 * MATERIAL_MAPS_UVS <= FEATURE_COAT, "flags must not overlap");

/* At exactly 1, refraction through rough facets has no finite density. */
#define LEAST_SOLID_IOR 1.001f

/* What every BSDF needs. Textures multiply these. */
typedef struct MaterialValues {
    alignas(16) Vec3 base_color;
    uint32_t flags;
    Vec3 dielectric_f0; /* From the index of refraction and the specular colour; may exceed 1. */
    float specular;
    float metallic, roughness, transmission, ior;
} MaterialValues;
static_assert(sizeof(MaterialValues) == 48, "three wide loads");

typedef struct UvTransform {
    alignas(16) Vec3 u; /* Each row acts on (u, v, 1). */
    Vec3 v;
    uint32_t second_set;
} UvTransform;

typedef struct Material {
    MaterialValues values;
    Vec3 emission;
    float normal_scale;
    Vec3 absorption;
    float alpha, alpha_cutoff;
    float dispersion, mapped_glossiness;
    uint32_t medium_bit;       /* Names a solid in a set of them. The thirty-third shares the first's. */
    uint32_t overlapped_media; /* The set that it shares some space with. */
    Layers layers;
    TextureHandle textures[SLOT_COUNT];
    UvTransform uv_transforms[SLOT_COUNT];
} Material;

/* What a mesh gives a material at one point. */
typedef struct MaterialInputs {
    Vec2 uv, second_uv;
    Vec4 color;
} MaterialInputs;

KERNEL MaterialInputs material_inputs_none(void) {
    MaterialInputs inputs = {vec2(0.0f, 0.0f), vec2(0.0f, 0.0f), vec4(1.0f, 1.0f, 1.0f, 1.0f)};
    return inputs;
}

KERNEL uint32_t slot_flag(TextureSlot slot) {
    return 1u << (uint32_t)slot;
}

KERNEL bool material_has_texture(uint32_t flags, TextureSlot slot, uint32_t features) {
    return (features & (slot <= SLOT_EMISSION ? FEATURE_TEXTURES : FEATURE_RARE)) && (flags & slot_flag(slot));
}

/* White for an empty slot. */
KERNEL Vec4 material_texel(const Material *material, uint32_t flags, TextureSlot slot, const MaterialInputs *inputs,
                           uint32_t features) {
    if (!material_has_texture(flags, slot, features))
        return vec4(1.0f, 1.0f, 1.0f, 1.0f);
    Vec2 uv = inputs->uv;
    if ((features & FEATURE_RARE) && (flags & MATERIAL_MAPS_UVS)) {
        UvTransform transform = LOAD(&material->uv_transforms[slot]);
        uv = transform.second_set ? inputs->second_uv : uv;
        uv = vec2(vec3_dot(transform.u, vec3(uv.x, uv.y, 1.0f)), vec3_dot(transform.v, vec3(uv.x, uv.y, 1.0f)));
    }
    return texture_sample(material->textures[slot], uv);
}

KERNEL MaterialValues material_values(const Material *material, const MaterialInputs *inputs, uint32_t features) {
    MaterialValues values = LOAD(&material->values);
    uint32_t flags = values.flags;
    Vec4 base = material_texel(material, flags, SLOT_BASE_COLOR, inputs, features);
    Vec4 metallic_roughness = material_texel(material, flags, SLOT_METALLIC_ROUGHNESS, inputs, features);
    values.base_color = vec3_mul(values.base_color, vec4_xyz(vec4_mul(base, inputs->color)));
    values.roughness *= metallic_roughness.y;
    values.metallic *= metallic_roughness.z;
    values.specular *= material_texel(material, flags, SLOT_SPECULAR, inputs, features).w;
    if (material_has_texture(flags, SLOT_SPECULAR_COLOR, features)) {
        Vec4 specular = material_texel(material, flags, SLOT_SPECULAR_COLOR, inputs, features);
        values.dielectric_f0 = vec3_mul(values.dielectric_f0, vec4_xyz(specular));
        values.roughness += material->mapped_glossiness * (1.0f - specular.w);
    }
    values.transmission *= material_texel(material, flags, SLOT_TRANSMISSION, inputs, features).x;
    return values;
}

/* The map gives a direction, which the material's own then turns, and a strength. */
KERNEL void layers_apply_anisotropy_map(Layers *layers, Vec4 texel) {
    Vec2 turn = layers->anisotropy_direction, mapped = vec2(2.0f * texel.x - 1.0f, 2.0f * texel.y - 1.0f);
    layers->anisotropy_direction = vec2(turn.x * mapped.x - turn.y * mapped.y, turn.y * mapped.x + turn.x * mapped.y);
    layers->anisotropy *= texel.z;
}

KERNEL Layers material_layers(const Material *material, uint32_t flags, const MaterialInputs *inputs,
                              uint32_t features) {
    Layers layers = material->layers;
    uint32_t used = flags & features;
    if (used & FEATURE_COAT) {
        layers.coat *= material_texel(material, flags, SLOT_COAT, inputs, features).x;
        layers.coat_roughness *= material_texel(material, flags, SLOT_COAT_ROUGHNESS, inputs, features).y;
    }
    if (used & FEATURE_SHEEN) {
        Vec4 color = material_texel(material, flags, SLOT_SHEEN_COLOR, inputs, features);
        layers.sheen_color = vec3_mul(layers.sheen_color, vec4_xyz(color));
        layers.sheen_roughness *= material_texel(material, flags, SLOT_SHEEN_ROUGHNESS, inputs, features).w;
    }
    if ((used & FEATURE_ANISOTROPY) && material_has_texture(flags, SLOT_ANISOTROPY, features))
        layers_apply_anisotropy_map(&layers, material_texel(material, flags, SLOT_ANISOTROPY, inputs, features));
    if (used & FEATURE_IRIDESCENCE) {
        layers.film *= material_texel(material, flags, SLOT_FILM, inputs, features).x;
        layers.film_thickness = float_mix(layers.film_thinnest, layers.film_thickness,
                                          material_texel(material, flags, SLOT_FILM_THICKNESS, inputs, features).y);
    }
    if (used & FEATURE_TRANSLUCENCY) {
        Vec4 color = material_texel(material, flags, SLOT_TRANSLUCENT_COLOR, inputs, features);
        layers.translucent_color = vec3_mul(layers.translucent_color, vec4_xyz(color));
        layers.translucency *= material_texel(material, flags, SLOT_TRANSLUCENCY, inputs, features).w;
    }
    return layers;
}

KERNEL Vec3 material_emission(const Material *material, uint32_t flags, const MaterialInputs *inputs,
                              uint32_t features) {
    return vec3_mul(material->emission, vec4_xyz(material_texel(material, flags, SLOT_EMISSION, inputs, features)));
}

/* The chance that a ray is stopped. Only for materials that are not opaque. */
KERNEL float material_coverage(const Material *material, const MaterialInputs *inputs, uint32_t features) {
    uint32_t flags = material->values.flags;
    float texel = material_texel(material, flags, SLOT_BASE_COLOR, inputs, features).w;
    float alpha = material->alpha * inputs->color.w * texel;
    if (flags & MATERIAL_BLEND)
        return alpha;
    return alpha >= material->alpha_cutoff ? 1.0f : 0.0f;
}
