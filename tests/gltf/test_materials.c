/* Materials, textures and images. */
#include "gltf/model.h"
#include "prepare/prepare.h"

#include <webp/encode.h>

#define MATERIAL "materials/0"
#define KHR MATERIAL "/extensions/KHR_materials_"
#define BASE_TEXTURE MATERIAL "/pbrMetallicRoughness/baseColorTexture"

#if FLUENCE_HAS_KTX
#include <ktx.h>
#include <stdlib.h>
#include <unistd.h>
#endif

static const uint8_t TEXELS[] = {10, 20, 30, 255, 40, 50, 60, 102};

/* The triangle gets UVs and an empty material; the file gets texture 0. */
static Model *textured(void **state) {
    Model *model = *state;
    model_set(model, PRIMITIVE "/attributes/TEXCOORD_0", "%d", FLOATS(model, "VEC2", 0.5f, 0, 0, 0, 0, 0));
    model_set(model, PRIMITIVE "/material", "%d", model_add(model, "materials", "{}"));
    model_texture(model, TEXELS, 2);
    return model;
}

static const SceneMaterial *load_material(Model *model) {
    assert_loads(model);
    return &model->scene.materials[model->scene.instances[0].material];
}

static void the_default_is_white_rough_metal(void **state) {
    Model *model = *state;
    const SceneMaterial *material = load_material(model);
    assert_xyz(material->base_color, 1, 1, 1);
    assert_true(material->metallic == 1 && material->roughness == 1 && material->alpha == 1 && material->ior == 1.5f);
    assert_true(material->alpha_mode == ALPHA_OPAQUE && !material->double_sided);
    model->options.both_sides = true;
    assert_true(load_material(model)->double_sided);
}

static void factors(void **state) {
    Model *model = textured(state);
    model_set(model, MATERIAL,
              "{'pbrMetallicRoughness': {'baseColorFactor': [0.1, 0.2, 0.3, 0.4], 'metallicFactor': 0.5,"
              " 'roughnessFactor': 1.5}, 'alphaMode': 'MASK', 'alphaCutoff': 0.25, 'doubleSided': true,"
              " 'emissiveFactor': [1, 0.5, 0], 'normalTexture': {'index': 0, 'scale': -2}}");
    model_set(model, KHR "emissive_strength/emissiveStrength", "4");
    model_set(model, KHR "specular", "{'specularFactor': 0.75, 'specularColorFactor': [2, 1, 0]}");
    const SceneMaterial *material = load_material(model);
    assert_xyz(material->base_color, 0.1, 0.2, 0.3);
    assert_xyz(material->emission, 4, 2, 0);
    assert_xyz(material->specular_color, 2, 1, 0);
    assert_true(material->alpha == 0.4f && material->alpha_mode == ALPHA_MASK && material->alpha_cutoff == 0.25f);
    assert_true(material->metallic == 0.5f && material->specular == 0.75f && material->normal_scale == -2);
    assert_true(material->roughness == 1 && material->double_sided);
    assert_contains(model_warning(model, "value-clamped"), "roughnessFactor");
}

static void an_ior_of_zero_is_kept(void **state) {
    Model *model = textured(state);
    const double cases[][2] = {{0, 0}, {0.5, 1}, {2.5, 2.5}};
    for (int i = 0; i < 3; i++) {
        model_set(model, KHR "ior/ior", "%g", cases[i][0]);
        assert_near(load_material(model)->ior, cases[i][1], 0);
    }
}

static void glass_is_solid_with_a_thickness_or_by_option(void **state) {
    Model *model = textured(state);
    model_set(model, KHR "transmission/transmissionFactor", "1");
    model_set(model, KHR "volume", "{'attenuationColor': [0.5, 1, 0], 'attenuationDistance': 2}");
    const SceneMaterial *material = load_material(model);
    assert_true(material->transmission == 1 && !material->solid && !material->double_sided);
    assert_xyz(material->absorption, 0, 0, 0);
    model->options.solid_glass = true;
    assert_true(load_material(model)->solid);

    model->options.solid_glass = false;
    model_set(model, KHR "volume/thicknessFactor", "0.1");
    material = load_material(model);
    assert_true(material->solid && material->double_sided);
    assert_near(material->absorption.x, log(2) / 2, 1e-6);
    assert_true(material->absorption.y == 0 && material->absorption.z > 30 && isfinite(material->absorption.z));
    model_set(model, KHR "volume/attenuationDistance", "null");
    material = load_material(model);
    assert_xyz(material->absorption, 0, 0, 0);
}

static void unlit_keeps_only_its_base_colour(void **state) {
    Model *model = textured(state);
    model_set(model, MATERIAL,
              "{'pbrMetallicRoughness': {'baseColorFactor': [0, 1, 0, 1]}, 'emissiveFactor': [1, 1, 1]}");
    model_set(model, KHR "unlit", "{}");
    const SceneMaterial *material = load_material(model);
    assert_true(material->unlit);
    assert_xyz(material->base_color, 0, 1, 0);
    assert_xyz(material->emission, 0, 0, 0);
}

static void specular_glossiness_is_converted(void **state) {
    Model *model = textured(state);
    model_set(model, KHR "pbrSpecularGlossiness",
              "{'diffuseFactor': [0.1, 0.2, 0.3, 1], 'specularFactor': [0.04, 0.08, 0], 'glossinessFactor': 0.8}");
    const SceneMaterial *material = load_material(model);
    assert_xyz(material->base_color, 0.1, 0.2, 0.3);
    assert_xyz(material->specular_color, 1, 2, 0);
    assert_true(material->metallic == 0 && material->ior == 1.5f);
    assert_near(material->roughness, 0.2, 1e-6);

    model_set(model, KHR "pbrSpecularGlossiness/specularGlossinessTexture/index", "0");
    material = load_material(model);
    assert_memory_equal(material->textures[SLOT_SPECULAR_COLOR].image->texels, TEXELS, sizeof TEXELS);
    assert_near(material->roughness, 0.2, 1e-6);
    assert_near(material->mapped_glossiness, 0.8, 1e-6);
}

static void each_slot_reads_its_own_texture(void **state) {
    Model *model = textured(state);
    const char *const paths[SLOT_COUNT] = {
        [SLOT_BASE_COLOR] = BASE_TEXTURE,
        [SLOT_METALLIC_ROUGHNESS] = MATERIAL "/pbrMetallicRoughness/metallicRoughnessTexture",
        [SLOT_NORMAL] = MATERIAL "/normalTexture",
        [SLOT_EMISSION] = MATERIAL "/emissiveTexture",
        [SLOT_SPECULAR] = KHR "specular/specularTexture",
        [SLOT_SPECULAR_COLOR] = KHR "specular/specularColorTexture",
        [SLOT_TRANSMISSION] = KHR "transmission/transmissionTexture",
        [SLOT_COAT] = KHR "clearcoat/clearcoatTexture",
        [SLOT_COAT_ROUGHNESS] = KHR "clearcoat/clearcoatRoughnessTexture",
        [SLOT_COAT_NORMAL] = KHR "clearcoat/clearcoatNormalTexture",
        [SLOT_SHEEN_COLOR] = KHR "sheen/sheenColorTexture",
        [SLOT_SHEEN_ROUGHNESS] = KHR "sheen/sheenRoughnessTexture",
        [SLOT_ANISOTROPY] = KHR "anisotropy/anisotropyTexture",
        [SLOT_FILM] = KHR "iridescence/iridescenceTexture",
        [SLOT_FILM_THICKNESS] = KHR "iridescence/iridescenceThicknessTexture",
        [SLOT_TRANSLUCENCY] = KHR "diffuse_transmission/diffuseTransmissionTexture",
        [SLOT_TRANSLUCENT_COLOR] = KHR "diffuse_transmission/diffuseTransmissionColorTexture"};
    model_set(model, KHR "clearcoat/clearcoatFactor", "1");
    model_set(model, KHR "sheen/sheenColorFactor", "[1, 1, 1]");
    model_set(model, KHR "anisotropy/anisotropyStrength", "1");
    model_set(model, KHR "iridescence/iridescenceFactor", "1");
    model_set(model, KHR "diffuse_transmission/diffuseTransmissionFactor", "1");
    model_set(model, MATERIAL "/emissiveFactor", "[1, 1, 1]");
    model_set(model, KHR "transmission/transmissionFactor", "1");
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        model_set(model, paths[slot], "{'index': %d}", model_texture(model, (const uint8_t[4]){(uint8_t)slot}, 1));
    const SceneMaterial *material = load_material(model);
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        assert_int_equal(*(const uint8_t *)material->textures[slot].image->texels, slot);
}

static void only_images_that_matter_are_decoded_and_each_once(void **state) {
    Model *model = textured(state);
    int unused = model_texture(model, TEXELS, 1);
    model_set(model, MATERIAL, "{'occlusionTexture': {'index': %d}, 'emissiveTexture': {'index': %d}}", unused, unused);
    model_set(model, BASE_TEXTURE "/index", "0");
    model_set(model, MATERIAL "/normalTexture/index", "%d", model_add(model, "textures", "{'source': 0}"));
    const SceneMaterial *material = load_material(model);
    assert_int_equal(model->scene.image_count, 1);
    assert_ptr_equal(material->textures[SLOT_BASE_COLOR].image, material->textures[SLOT_NORMAL].image);
    assert_xyz(material->emission, 0, 0, 0);
    model->options.skip_materials = true;
    assert_null(load_material(model)->textures[SLOT_BASE_COLOR].image);
    assert_int_equal(model->scene.image_count, 0);
}

static void one_image_is_read_as_colour_and_as_data_whatever_its_stated_type(void **state) {
    Model *model = *state;
    int texture = model_texture(model, (const uint8_t[]){128, 128, 128, 128}, 1);
    model_set(model, "images/0/mimeType", "'image/jpeg'");
    model_set(model, PRIMITIVE "/material", "%d",
              model_add(model, "materials",
                        "{'pbrMetallicRoughness': {'baseColorTexture': {'index': %d},"
                        " 'metallicRoughnessTexture': {'index': %d}}}",
                        texture, texture));
    assert_loads(model);
    PreparedScene prepared;
    assert_loaded(model, prepare_scene(&model->scene, &(PrepareOptions){.threads = 1}, &prepared, model->report));
    const TextureHandle *slots = prepared.kernel.materials[0].textures;
    Vec4 color = texture_sample(slots[SLOT_BASE_COLOR], vec2(0, 0));
    assert_near(color.y, 0.216, 5e-4);
    assert_near(color.w, 0.502, 5e-4);
    assert_near(texture_sample(slots[SLOT_METALLIC_ROUGHNESS], vec2(0, 0)).y, 0.502, 5e-4);
    prepared_release(&prepared);
}

static void samplers(void **state) {
    Model *model = textured(state);
    model_set(model, BASE_TEXTURE "/index", "0");
    SceneTexture texture = load_material(model)->textures[SLOT_BASE_COLOR];
    assert_true(texture.wrap_u == WRAP_REPEAT && texture.wrap_v == WRAP_REPEAT && !texture.nearest);
    model_set(model, "textures/0/sampler", "%d",
              model_add(model, "samplers", "{'wrapS': 33071, 'wrapT': 33648, 'magFilter': 9728}"));
    texture = load_material(model)->textures[SLOT_BASE_COLOR];
    assert_true(texture.wrap_u == WRAP_CLAMP && texture.wrap_v == WRAP_MIRROR && texture.nearest);
}

static void a_transform_scales_then_turns_then_offsets(void **state) {
    Model *model = textured(state);
    model_set(model, BASE_TEXTURE,
              "{'index': 0, 'extensions': {'KHR_texture_transform': {'offset': [0, 1], 'rotation': %.17g,"
              " 'scale': [0.5, 0.25]}}}",
              M_PI / 2);
    SceneTexture texture = load_material(model)->textures[SLOT_BASE_COLOR];
    const double expected[2][3] = {{0, 0.25, 0}, {-0.5, 0, 1}};
    for (int i = 0; i < 6; i++)
        assert_near(texture.uv_transform[i / 3][i % 3], expected[i / 3][i % 3], 1e-7);
}

static void any_two_uv_sets_are_mapped(void **state) {
    Model *model = textured(state);
    model_set(model, PRIMITIVE "/attributes/TEXCOORD_3", "%d", FLOATS(model, "VEC2", 3, 0, 0, 0, 0, 0));
    model_set(model, BASE_TEXTURE,
              "{'index': 0, 'texCoord': 1, 'extensions': {'KHR_texture_transform': {'texCoord': 3}}}");
    model_set(model, MATERIAL "/normalTexture/index", "0");
    const SceneTexture *textures = load_material(model)->textures;
    assert_near(model->scene.meshes[0].uvs[textures[SLOT_BASE_COLOR].uv_set][0].x, 3, 0);
    assert_near(model->scene.meshes[0].uvs[textures[SLOT_NORMAL].uv_set][0].x, 0.5, 0);
    assert_int_equal(fluence_report_message_count(model->report), 0);

    model_set(model, MATERIAL "/pbrMetallicRoughness/metallicRoughnessTexture", "{'index': 0, 'texCoord': 5}");
    textures = load_material(model)->textures;
    assert_null(model->scene.meshes[0].uvs[textures[SLOT_METALLIC_ROUGHNESS].uv_set]);
    assert_contains(model_warning(model, "missing-uv-set"), "TEXCOORD_5");
    assert_contains(model_warning(model, "too-many-uv-sets"), "normalTexture");
}

static void a_lost_image_is_magenta_in_base_colour_and_absent_elsewhere(void **state) {
    Model *model = textured(state);
    model_set(model, BASE_TEXTURE "/index", "0");
    model_set(model, MATERIAL "/normalTexture/index", "0");
    model_write(model, "model/junk.png", "not a picture", 13);
    const char *const cases[][2] = {{"lost.png", "missing-image"}, {"junk.png", "bad-image"}};
    for (int i = 0; i < 2; i++) {
        model_set(model, "images/0", "{'uri': '%s'}", cases[i][0]);
        model->strict = false;
        const SceneTexture *textures = load_material(model)->textures;
        assert_memory_equal(textures[SLOT_BASE_COLOR].image->texels, "\xff\x00\xff\xff", 4);
        assert_null(textures[SLOT_NORMAL].image);
        assert_contains(model_warning(model, cases[i][1]), cases[i][0]);
        model->strict = true;
        assert_refused(model, "images[0]");
    }
}

static void webp_is_preferred_to_its_fallback(void **state) {
    Model *model = textured(state);
    uint8_t *webp = NULL;
    size_t size = WebPEncodeLosslessRGBA((const uint8_t[]){1, 2, 3, 255}, 1, 1, 4, &webp);
    model_set(model, "textures/0/extensions/EXT_texture_webp/source", "%d",
              model_add(model, "images", "{'bufferView': %d}", model_view(model, webp, size)));
    WebPFree(webp);
    model_set(model, BASE_TEXTURE "/index", "0");
    const SceneImage *image = load_material(model)->textures[SLOT_BASE_COLOR].image;
    assert_memory_equal(image->texels, "\x01\x02\x03\xff", 4);
}

#if FLUENCE_HAS_KTX
/* 4x4 texels of one colour: plain, or encoded as `basis` says. */
static void write_ktx2(const Model *model, const char *name, const uint8_t color[4], ktxBasisParams *basis) {
    ktxTextureCreateInfo shape = {.vkFormat = 43,
                                  .baseWidth = 4,
                                  .baseHeight = 4,
                                  .baseDepth = 1,
                                  .numDimensions = 2,
                                  .numLevels = 1,
                                  .numLayers = 1,
                                  .numFaces = 1};
    ktxTexture2 *ktx = NULL;
    assert_int_equal(ktxTexture2_Create(&shape, KTX_TEXTURE_CREATE_ALLOC_STORAGE, &ktx), KTX_SUCCESS);
    for (size_t i = 0; i < ktx->dataSize; i++)
        ktx->pData[i] = color[i % 4];
    assert_true(!basis || ktxTexture2_CompressBasisEx(ktx, basis) == KTX_SUCCESS);
    uint8_t *bytes = NULL;
    size_t size = 0;
    assert_int_equal(ktxTexture_WriteToMemory(ktxTexture(ktx), &bytes, &size), KTX_SUCCESS);
    model_write(model, name, bytes, size);
    free(bytes);
    ktxTexture_Destroy(ktxTexture(ktx));
}

static void ktx2_depends_on_the_build(void **state) {
    static const uint8_t COLOR[4] = {200, 100, 50, 128};
    Model *model = textured(state);
    model_set(model, "textures/0/extensions/KHR_texture_basisu/source", "%d",
              model_add(model, "images", "{'uri': 'a.ktx2'}"));
    model_set(model, BASE_TEXTURE "/index", "0");
    ktxBasisParams etc1s = {.structSize = sizeof etc1s}, uastc = {.structSize = sizeof uastc, .uastc = true};
    ktxBasisParams *const encodings[] = {NULL, &uastc, &etc1s};
    const double errors[] = {0, 1, 6}; /* ETC1S keeps five bits of a channel. */
    for (int i = 0; i < 3; i++) {
        write_ktx2(model, "model/a.ktx2", COLOR, encodings[i]);
        const SceneImage *image = load_material(model)->textures[SLOT_BASE_COLOR].image;
        assert_true(image->width == 4 && image->height == 4);
        for (int k = 0; k < 64; k++)
            assert_near(((const uint8_t *)image->texels)[k], COLOR[k % 4], errors[i]);
    }
    assert_int_equal(truncate(model_path(model, "model/a.ktx2"), 100), 0);
    assert_loads(model);
    assert_contains(model_warning(model, "bad-image"), "KTX2");
}
#else
/* Without libktx it needs a fallback. */
static void ktx2_depends_on_the_build(void **state) {
    Model *model = textured(state);
    model_set(model, "textures/0/extensions/KHR_texture_basisu/source", "%d",
              model_add(model, "images", "{'uri': 'a.ktx2'}"));
    model_set(model, BASE_TEXTURE "/index", "0");
    const SceneImage *image = load_material(model)->textures[SLOT_BASE_COLOR].image;
    assert_memory_equal(image->texels, TEXELS, sizeof TEXELS);
    model_set(model, "textures/0/source", "null");
    assert_refused(model, "textures[0]: KHR_texture_basisu");
}
#endif

static void layers(void **state) {
    Model *model = textured(state);
    model_set(model, KHR "clearcoat",
              "{'clearcoatFactor': 0.5, 'clearcoatRoughnessFactor': 0.25,"
              " 'clearcoatNormalTexture': {'index': 0, 'scale': 3}}");
    model_set(model, KHR "sheen", "{'sheenColorFactor': [0.1, 0.2, 0.3], 'sheenRoughnessFactor': 0.75}");
    model_set(model, KHR "anisotropy", "{'anisotropyStrength': 0.125, 'anisotropyRotation': 1}");
    model_set(model, KHR "iridescence", "{'iridescenceFactor': 0.375}");
    model_set(model, KHR "diffuse_transmission", "{'diffuseTransmissionFactor': 0.625}");
    model_set(model, KHR "volume/thicknessFactor", "1");
    model_set(model, KHR "dispersion/dispersion", "2");
    const SceneMaterial *material = load_material(model);
    const Layers *found = &material->layers;
    assert_true(found->coat == 0.5f && found->coat_roughness == 0.25f && found->coat_normal_scale == 3);
    assert_xyz(found->sheen_color, 0.1, 0.2, 0.3);
    assert_true(found->sheen_roughness == 0.75f && found->anisotropy == 0.125f);
    assert_near(atan2f(found->anisotropy_direction.y, found->anisotropy_direction.x), 1, 1e-6);
    assert_true(found->film == 0.375f && found->film_ior == 1.3f);
    assert_true(found->film_thinnest == 100 && found->film_thickness == 400);
    assert_xyz(found->translucent_color, 1, 1, 1);
    assert_true(found->translucency == 0.625f && material->solid && material->dispersion == 2);
}

static void anisotropy_reads_uvs_for_its_tangents(void **state) {
    Model *model = textured(state);
    model_set(model, KHR "anisotropy/anisotropyStrength", "1");
    assert_loads(model);
    assert_non_null(model->scene.meshes[0].uvs[0]);
}

static void variants(void **state) {
    Model *model = textured(state);
    model_add(model, "materials", "{'alphaCutoff': 0.75}");
    model->options.variant = "red";
    assert_refused(model, "the file has none");
    model_set(model, "extensions/KHR_materials_variants/variants", "[{'name': 'plain'}, {'name': 'red'}]");
    model_set(model, PRIMITIVE "/extensions/KHR_materials_variants/mappings", "[{'material': 1, 'variants': [1]}]");
    const char *choices[] = {NULL, "plain", "red", "1"};
    for (int i = 0; i < 4; i++) {
        model->options.variant = choices[i];
        assert_near(load_material(model)->alpha_cutoff, i < 2 ? 0.5 : 0.75, 0);
        assert_int_equal(model->scene.variant_names.count, 2);
        assert_string_equal(scene_name_of(&model->scene.variant_names, 2), "red");
    }
    model->options.variant = "blue";
    assert_refused(model, "0 \"plain\", 1 \"red\"");
    model->options.variant = "red";
    model_set(model, PRIMITIVE "/extensions/KHR_materials_variants/mappings", "[{'material': 1, 'variants': [2]}]");
    assert_refused(model, "variants[2]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MODEL_TEST(the_default_is_white_rough_metal),
        MODEL_TEST(factors),
        MODEL_TEST(an_ior_of_zero_is_kept),
        MODEL_TEST(glass_is_solid_with_a_thickness_or_by_option),
        MODEL_TEST(unlit_keeps_only_its_base_colour),
        MODEL_TEST(specular_glossiness_is_converted),
        MODEL_TEST(each_slot_reads_its_own_texture),
        MODEL_TEST(only_images_that_matter_are_decoded_and_each_once),
        MODEL_TEST(layers),
        MODEL_TEST(anisotropy_reads_uvs_for_its_tangents),
        MODEL_TEST(variants),
        MODEL_TEST(one_image_is_read_as_colour_and_as_data_whatever_its_stated_type),
        MODEL_TEST(samplers),
        MODEL_TEST(a_transform_scales_then_turns_then_offsets),
        MODEL_TEST(any_two_uv_sets_are_mapped),
        MODEL_TEST(a_lost_image_is_magenta_in_base_colour_and_absent_elsewhere),
        MODEL_TEST(webp_is_preferred_to_its_fallback),
        MODEL_TEST(ktx2_depends_on_the_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
