#include "import/gltf/material.h"

/* The reflectance at normal incidence of the default index of refraction, 1.5. */
#define DEFAULT_F0 0.04f

typedef struct Reader {
    Images *images;
    SceneMaterial *material;
    MaterialUse *use;
} Reader;

static Json variant_list(const Document *document) {
    return json_member(extension_of(document->root, "KHR_materials_variants"), "variants");
}

static uint32_t chosen_variant(const Document *document) {
    if (!document->options->variant)
        return NO_INDEX;
    Json variant = list_choose(variant_list(document), document->options->variant);
    return json_present(variant) ? item_index(variant) : NO_INDEX;
}

/* A primitive that the variant does not map keeps its own material. */
static Json material_reference(const Materials *materials, Json primitive) {
    Json mappings = json_member(extension_of(primitive, "KHR_materials_variants"), "mappings");
    for (uint32_t i = 0; materials->variant != NO_INDEX && i < json_count(mappings); i++) {
        Json mapping = json_item(mappings, i), variants = json_member(mapping, "variants");
        for (uint32_t k = 0; k < json_count(variants); k++) {
            Json variant = list_follow(variant_list(materials->document), json_item(variants, k));
            if (json_present(variant) && item_index(variant) == materials->variant)
                return json_required(json_member(mapping, "material"));
        }
    }
    return json_member(primitive, "material");
}

bool materials_create(Materials *materials, Document *document) {
    uint32_t count = json_count(document_list(document, "materials"));
    *materials = (Materials){.document = document,
                             .uses = SCRATCH_NEW(document, MaterialUse, count + 1),
                             .count = count,
                             .variant = chosen_variant(document)};
    document->scene->materials = SCENE_NEW(document, SceneMaterial, count + 1);
    return images_create(&materials->images, document);
}

/* Which of the mesh's sets holds TEXCOORD_`number`. */
static uint32_t assign_uv_set(MaterialUse *use, Json info, uint32_t number) {
    for (uint32_t i = 0; i < use->uv_set_count; i++)
        if (use->uv_sets[i] == number)
            return i;
    if (use->uv_set_count == SCENE_UV_SETS) {
        json_warn(info, "too-many-uv-sets", "a material can read %d UV sets, so TEXCOORD_%u stands in for TEXCOORD_%u",
                  SCENE_UV_SETS, use->uv_sets[0], number);
        return 0;
    }
    use->uv_sets[use->uv_set_count] = number;
    return use->uv_set_count++;
}

static void read_slot(const Reader *reader, TextureSlot slot, Json holder, const char *key) {
    Json info = json_member(holder, key);
    if (!json_present(info))
        return;
    SceneTexture *texture = &reader->material->textures[slot];
    texture->uv_set = assign_uv_set(reader->use, info, texture_read(reader->images, info, texture));
}

static float read_share(Json holder, const char *key, double fallback) {
    return read_factor(json_member(holder, key), fallback, 0, 1);
}

static void read_base_color(const Reader *reader, Json holder, const char *factor_key, const char *texture_key) {
    Json factor = json_member(holder, factor_key);
    double rgba[4] = {1, 1, 1, 1};
    json_read_numbers(factor, 4, rgba);
    float clamped[4];
    for (int i = 0; i < 4; i++)
        clamped[i] = clamp_factor(factor, rgba[i], 0, 1);
    reader->material->base_color = vec3(clamped[0], clamped[1], clamped[2]);
    reader->material->alpha = clamped[3];
    read_slot(reader, SLOT_BASE_COLOR, holder, texture_key);
}

static void read_coverage(Json json, SceneMaterial *material) {
    Json mode = json_member(json, "alphaMode");
    const char *name = json_read_string(mode, "OPAQUE");
    if (strcmp(name, "MASK") == 0)
        material->alpha_mode = ALPHA_MASK;
    else if (strcmp(name, "BLEND") == 0)
        material->alpha_mode = ALPHA_BLEND;
    else if (strcmp(name, "OPAQUE") != 0)
        json_set_error(mode, "expected OPAQUE, MASK or BLEND, found \"%s\"", name);
    material->alpha_cutoff = read_factor(json_member(json, "alphaCutoff"), 0.5, 0, INFINITY);
    material->double_sided = json_read_bool(json_member(json, "doubleSided"), false);
}

static void read_metallic_roughness(const Reader *reader, Json json) {
    SceneMaterial *material = reader->material;
    Json pbr = json_member(json, "pbrMetallicRoughness"), specular = extension_of(json, "KHR_materials_specular");
    read_base_color(reader, pbr, "baseColorFactor", "baseColorTexture");
    material->metallic = read_share(pbr, "metallicFactor", 1);
    material->roughness = read_share(pbr, "roughnessFactor", 1);
    read_slot(reader, SLOT_METALLIC_ROUGHNESS, pbr, "metallicRoughnessTexture");

    material->specular = read_share(specular, "specularFactor", 1);
    material->specular_color = read_color(json_member(specular, "specularColorFactor"), 1, FACTOR_LIMIT);
    read_slot(reader, SLOT_SPECULAR, specular, "specularTexture");
    read_slot(reader, SLOT_SPECULAR_COLOR, specular, "specularColorTexture");

    Json ior = json_member(extension_of(json, "KHR_materials_ior"), "ior");
    material->ior = json_read_number(ior, 1.5) == 0 ? 0 : read_factor(ior, 1.5, 1, 1e6);
}

/* That model is a dielectric whose reflectance at normal incidence is its specular colour, which
 * KHR_materials_specular expresses exactly. So no metalness has to be guessed. */
static void read_specular_glossiness(const Reader *reader, Json json) {
    SceneMaterial *material = reader->material;
    read_base_color(reader, json, "diffuseFactor", "diffuseTexture");
    material->metallic = 0;
    float glossiness = read_share(json, "glossinessFactor", 1);
    material->roughness = 1 - glossiness;
    material->specular_color = color_scale(read_color(json_member(json, "specularFactor"), 1, 1), 1 / DEFAULT_F0);
    read_slot(reader, SLOT_SPECULAR_COLOR, json, "specularGlossinessTexture");
    material->mapped_glossiness = material->textures[SLOT_SPECULAR_COLOR].image ? glossiness : 0;
}

/* Returns its scale. */
static float read_normal_map(const Reader *reader, TextureSlot slot, Json holder, const char *key) {
    read_slot(reader, slot, holder, key);
    return read_factor(json_member(json_member(holder, key), "scale"), 1, -1e6, 1e6);
}

/* Files from before the strength extension put factors above 1, and mean them. */
static void read_emission(const Reader *reader, Json json) {
    Json strength = json_member(extension_of(json, "KHR_materials_emissive_strength"), "emissiveStrength");
    Vec3 factor = read_color(json_member(json, "emissiveFactor"), 0, FACTOR_LIMIT);
    reader->material->emission = color_scale(factor, read_factor(strength, 1, 0, FACTOR_LIMIT));
    if (vec3_largest(reader->material->emission) > 0)
        read_slot(reader, SLOT_EMISSION, json, "emissiveTexture");
}

static float optical_depth(float transmittance) {
    return -logf(float_max(transmittance, 1e-30f));
}

static void read_transmission(const Reader *reader, Json json) {
    reader->material->transmission = read_share(json, "transmissionFactor", 0);
    if (reader->material->transmission > 0)
        read_slot(reader, SLOT_TRANSMISSION, json, "transmissionTexture");
}

static void read_diffuse_transmission(const Reader *reader, Json json) {
    Layers *layers = &reader->material->layers;
    layers->translucency = read_share(json, "diffuseTransmissionFactor", 0);
    if (layers->translucency == 0)
        return;
    layers->translucent_color = read_color(json_member(json, "diffuseTransmissionColorFactor"), 1, 1);
    read_slot(reader, SLOT_TRANSLUCENCY, json, "diffuseTransmissionTexture");
    read_slot(reader, SLOT_TRANSLUCENT_COLOR, json, "diffuseTransmissionColorTexture");
}

static void read_volume(SceneMaterial *material, Json json, bool solid_glass) {
    if (material->transmission == 0 && material->layers.translucency == 0)
        return;
    Json volume = extension_of(json, "KHR_materials_volume");
    material->solid =
        json_read_number(json_member(volume, "thicknessFactor"), 0) > 0 || (solid_glass && material->transmission > 0);
    material->dispersion =
        read_factor(json_member(extension_of(json, "KHR_materials_dispersion"), "dispersion"), 0, 0, 1e6);
    /* Rays must find the way out. */
    material->double_sided |= material->solid;
    double distance = read_factor(json_member(volume, "attenuationDistance"), 0, 0, INFINITY);
    Vec3 color = read_color(json_member(volume, "attenuationColor"), 1, 1);
    if (material->solid && distance > 0)
        material->absorption =
            color_scale(vec3(optical_depth(color.x), optical_depth(color.y), optical_depth(color.z)), 1 / distance);
}

static void read_clearcoat(const Reader *reader, Json json) {
    Layers *layers = &reader->material->layers;
    layers->coat = read_share(json, "clearcoatFactor", 0);
    if (layers->coat == 0)
        return;
    layers->coat_roughness = read_share(json, "clearcoatRoughnessFactor", 0);
    read_slot(reader, SLOT_COAT, json, "clearcoatTexture");
    read_slot(reader, SLOT_COAT_ROUGHNESS, json, "clearcoatRoughnessTexture");
    layers->coat_normal_scale = read_normal_map(reader, SLOT_COAT_NORMAL, json, "clearcoatNormalTexture");
}

static void read_sheen(const Reader *reader, Json json) {
    Layers *layers = &reader->material->layers;
    layers->sheen_color = read_color(json_member(json, "sheenColorFactor"), 0, 1);
    if (vec3_largest(layers->sheen_color) == 0)
        return;
    layers->sheen_roughness = read_share(json, "sheenRoughnessFactor", 0);
    read_slot(reader, SLOT_SHEEN_COLOR, json, "sheenColorTexture");
    read_slot(reader, SLOT_SHEEN_ROUGHNESS, json, "sheenRoughnessTexture");
}

static void read_anisotropy(const Reader *reader, Json json) {
    Layers *layers = &reader->material->layers;
    layers->anisotropy = read_share(json, "anisotropyStrength", 0);
    if (layers->anisotropy == 0)
        return;
    double rotation = json_read_number(json_member(json, "anisotropyRotation"), 0);
    layers->anisotropy_direction = vec2((float)cos(rotation), (float)sin(rotation));
    read_slot(reader, SLOT_ANISOTROPY, json, "anisotropyTexture");
    /* With no map at all, tangents follow the first UV set. */
    if (reader->use->uv_set_count == 0)
        assign_uv_set(reader->use, json, 0);
}

static void read_iridescence(const Reader *reader, Json json) {
    Layers *layers = &reader->material->layers;
    layers->film = read_share(json, "iridescenceFactor", 0);
    if (layers->film == 0)
        return;
    layers->film_ior = read_factor(json_member(json, "iridescenceIor"), 1.3, 1, 1e3);
    layers->film_thinnest = read_factor(json_member(json, "iridescenceThicknessMinimum"), 100, 0, 1e6);
    layers->film_thickness = read_factor(json_member(json, "iridescenceThicknessMaximum"), 400, 0, 1e6);
    read_slot(reader, SLOT_FILM, json, "iridescenceTexture");
    read_slot(reader, SLOT_FILM_THICKNESS, json, "iridescenceThicknessTexture");
}

static void read_material(const Reader *reader, Json json, const GltfOptions *options) {
    read_coverage(json, reader->material);
    reader->material->double_sided |= options->both_sides;
    reader->material->unlit = json_present(extension_of(json, "KHR_materials_unlit"));
    if (reader->material->unlit) {
        read_base_color(reader, json_member(json, "pbrMetallicRoughness"), "baseColorFactor", "baseColorTexture");
        return;
    }
    Json specular_glossiness = extension_of(json, "KHR_materials_pbrSpecularGlossiness");
    if (json_present(specular_glossiness))
        read_specular_glossiness(reader, specular_glossiness);
    else
        read_metallic_roughness(reader, json);
    reader->material->normal_scale = read_normal_map(reader, SLOT_NORMAL, json, "normalTexture");
    read_emission(reader, json);
    read_transmission(reader, extension_of(json, "KHR_materials_transmission"));
    read_diffuse_transmission(reader, extension_of(json, "KHR_materials_diffuse_transmission"));
    read_volume(reader->material, json, options->solid_glass);
    read_clearcoat(reader, extension_of(json, "KHR_materials_clearcoat"));
    read_sheen(reader, extension_of(json, "KHR_materials_sheen"));
    read_iridescence(reader, extension_of(json, "KHR_materials_iridescence"));
    read_anisotropy(reader, extension_of(json, "KHR_materials_anisotropy"));
    reader->use->needs_tangents = scene_tangent_slot(reader->material) != NULL;
}

const MaterialUse *materials_use(Materials *materials, Json primitive) {
    Document *document = materials->document;
    Json reference = material_reference(materials, primitive);
    if (document->options->skip_materials)
        reference.value = NULL;
    Json json = document_follow(document, reference, "materials");
    MaterialUse *use = &materials->uses[json_present(json) ? item_index(json) : materials->count];
    if (!use->read) {
        use->read = true;
        use->index = document->scene->material_count++;
        Reader reader = {&materials->images, &document->scene->materials[use->index], use};
        *reader.material = scene_default_material();
        reader.material->id = (uint32_t)(use - materials->uses) + 1;
        read_material(&reader, json, document->options);
    }
    return use;
}

void materials_finish(Materials *materials) {
    const Scene *scene = materials->document->scene;
    for (uint32_t i = 0; i < scene->material_count; i++)
        for (int slot = 0; slot < SLOT_COUNT; slot++) {
            SceneTexture *texture = &scene->materials[i].textures[slot];
            if (texture->image && !texture->image->texels)
                texture->image = slot == SLOT_BASE_COLOR ? images_stand_in(&materials->images) : NULL;
        }
}
