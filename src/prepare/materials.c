/* Scene materials to the kernel's, and the features that they need. */
#include "prepare/textures.h"

#include "kernel/media.h"

static bool maps_uvs(const SceneTexture *texture) {
    const float(*m)[3] = texture->uv_transform;
    return texture->uv_set != 0 || m[0][0] != 1 || m[0][1] != 0 || m[0][2] != 0 || m[1][0] != 0 || m[1][1] != 1 ||
           m[1][2] != 0;
}

static uint32_t layer_flags(const Layers *layers) {
    return (layers->coat > 0 ? FEATURE_COAT : 0) | (vec3_sum(layers->sheen_color) > 0 ? FEATURE_SHEEN : 0) |
           (layers->anisotropy > 0 ? FEATURE_ANISOTROPY : 0) | (layers->film > 0 ? FEATURE_IRIDESCENCE : 0) |
           (layers->translucency > 0 ? FEATURE_TRANSLUCENCY : 0);
}

/* With an index of 0, nothing gets past the specular layer. */
static bool is_solid(const SceneMaterial *source) {
    return source->solid && source->ior != 0 && (source->transmission > 0 || source->layers.translucency > 0);
}

static uint32_t material_flags(const SceneMaterial *source, float transmission) {
    bool solid = is_solid(source);
    uint32_t flags = (solid ? MATERIAL_SOLID : 0) | (source->double_sided ? MATERIAL_DOUBLE_SIDED : 0) |
                     (source->unlit ? MATERIAL_UNLIT : 0) | (source->alpha_mode == ALPHA_BLEND ? MATERIAL_BLEND : 0) |
                     (vec3_sum(source->emission) > 0 && !source->unlit ? MATERIAL_EMITS : 0) |
                     (solid && vec3_sum(source->absorption) > 0 ? MATERIAL_ABSORBS : 0);
    flags |= layer_flags(&source->layers) | (solid && source->dispersion > 0 ? FEATURE_DISPERSION : 0);
    bool may_be_smooth = source->roughness < SMOOTH_ROUGHNESS || source->textures[SLOT_METALLIC_ROUGHNESS].image;
    flags |= transmission > 0 && !solid && may_be_smooth ? MATERIAL_PANE : 0;
    for (TextureSlot slot = 0; slot < SLOT_COUNT; slot++)
        if (source->textures[slot].image)
            flags |= slot_flag(slot) | (maps_uvs(&source->textures[slot]) ? MATERIAL_MAPS_UVS : 0);
    return flags;
}

static Material make_material(const SceneMaterial *source) {
    float transmission = source->ior == 0 ? 0 : source->transmission;
    float ior = is_solid(source) ? float_max(source->ior, LEAST_SOLID_IOR) : source->ior;
    Material material = {
        .values = {.base_color = source->base_color,
                   .flags = material_flags(source, transmission),
                   .dielectric_f0 = vec3_scale(source->specular_color, square(index_contrast(ior))),
                   .specular = source->specular,
                   .metallic = source->metallic,
                   .roughness = source->roughness,
                   .transmission = transmission,
                   .ior = ior},
        .emission = vec3_capped(source->emission),
        .normal_scale = source->normal_scale,
        .absorption = source->absorption,
        .alpha = source->alpha,
        .alpha_cutoff = source->alpha_cutoff,
        .dispersion = source->dispersion,
        .mapped_glossiness = source->mapped_glossiness,
        .layers = source->layers,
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
    return (flags & FEATURES_OF_LAYERS) | (slots || (flags & FEATURE_ANISOTROPY) ? FEATURE_TEXTURES : 0) |
           (rare ? FEATURE_RARE : 0) |
           (material->values.transmission > 0 || (flags & MATERIAL_SOLID) ? FEATURE_TRANSMISSION : 0) |
           (flags & MATERIAL_EMITS ? FEATURE_EMITTERS : 0) |
           (flags & (MATERIAL_ABSORBS | FEATURE_DISPERSION) ? FEATURE_HISTORY : 0);
}

bool prepare_materials(Preparation *preparation) {
    const Scene *scene = preparation->scene;
    KernelScene *kernel = &preparation->result->kernel;
    if (scene->material_count > MEDIUM_MASK)
        return report_fail(preparation->report, "%s: the scene has more than %d materials", scene->path, MEDIUM_MASK);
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
