/* Scene materials to the kernel's, and the features that they need. */
#include "prepare/textures.h"

/* At exactly 1, refraction through rough facets has no finite density. */
#define LEAST_SOLID_IOR 1.001f

static bool maps_uvs(const SceneTexture *texture) {
    const float(*m)[3] = texture->uv_transform;
    return texture->uv_set != 0 || m[0][0] != 1 || m[0][1] != 0 || m[0][2] != 0 || m[1][0] != 0 || m[1][1] != 1 ||
           m[1][2] != 0;
}

static uint32_t material_flags(const SceneMaterial *source, float transmission) {
    bool solid = source->solid && transmission > 0;
    uint32_t flags = (solid ? MATERIAL_SOLID : 0) | (source->double_sided ? MATERIAL_DOUBLE_SIDED : 0) |
                     (source->unlit ? MATERIAL_UNLIT : 0) | (source->alpha_mode == ALPHA_BLEND ? MATERIAL_BLEND : 0) |
                     (vec3_sum(source->emission) > 0 && !source->unlit ? MATERIAL_EMITS : 0) |
                     (solid && vec3_sum(source->absorption) > 0 ? MATERIAL_ABSORBS : 0);
    bool may_be_smooth = source->roughness < SMOOTH_ROUGHNESS || source->textures[SLOT_METALLIC_ROUGHNESS].image;
    flags |= transmission > 0 && !solid && may_be_smooth ? MATERIAL_PANE : 0;
    for (TextureSlot slot = 0; slot < SLOT_COUNT; slot++)
        if (source->textures[slot].image)
            flags |= slot_flag(slot) | (maps_uvs(&source->textures[slot]) ? MATERIAL_MAPS_UVS : 0);
    return flags;
}

static Material make_material(const SceneMaterial *source) {
    float transmission = source->ior == 0 ? 0 : source->transmission;
    Material material = {
        .values = {.base_color = source->base_color,
                   .flags = material_flags(source, transmission),
                   .dielectric_f0 = vec3_scale(source->specular_color, square((source->ior - 1) / (source->ior + 1))),
                   .specular = source->specular,
                   .metallic = source->metallic,
                   .roughness = source->roughness,
                   .transmission = transmission,
                   .ior = float_max(source->ior, LEAST_SOLID_IOR)},
        .emission = source->emission,
        .normal_scale = source->normal_scale,
        .absorption = source->absorption,
        .alpha = source->alpha,
        .alpha_cutoff = source->alpha_cutoff,
    };
    for (TextureSlot slot = 0; slot < SLOT_COUNT; slot++) {
        const float(*m)[3] = source->textures[slot].uv_transform;
        material.uv_transforms[slot] =
            (UvTransform){{m[0][0], m[0][1], m[0][2]}, {m[1][0], m[1][1], m[1][2]}, source->textures[slot].uv_set};
    }
    return material;
}

static uint32_t material_features(const Material *material) {
    uint32_t flags = material->values.flags;
    uint32_t slots = flags & (slot_flag(SLOT_COUNT) - 1);
    bool rare = (flags & (MATERIAL_UNLIT | MATERIAL_MAPS_UVS)) || slots >= 2 * slot_flag(SLOT_EMISSION);
    return (slots ? FEATURE_TEXTURES : 0) | (rare ? FEATURE_RARE : 0) |
           (material->values.transmission > 0 ? FEATURE_TRANSMISSION : 0) |
           (flags & MATERIAL_EMITS ? FEATURE_EMITTERS : 0) | (flags & MATERIAL_ABSORBS ? FEATURE_HISTORY : 0);
}

bool prepare_materials(Preparation *preparation) {
    const Scene *scene = preparation->scene;
    KernelScene *kernel = &preparation->result->kernel;
    Material *materials = ARENA_NEW(&preparation->result->arena, Material, scene->material_count, preparation->report);
    if (!materials)
        return false;
    for (uint32_t i = 0; i < scene->material_count; i++) {
        materials[i] = make_material(&scene->materials[i]);
        kernel->features |= material_features(&materials[i]);
        float shown = scene->materials[i].unlit ? 1 : vec3_largest(materials[i].emission);
        preparation->brightest = fmax(preparation->brightest, shown);
    }
    kernel->materials = materials;
    kernel->material_count = scene->material_count;
    return prepare_textures(preparation, materials);
}
