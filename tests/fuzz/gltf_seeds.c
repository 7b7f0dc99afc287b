/* Each starts from the one triangle of gltf/model.h. A seed has one subject, since a run's time goes by its length. */
#include "fuzz/seeds.h"

#include "gltf/draco_encoder.h"
#include "gltf/model.h"

#include <meshoptimizer.h>
#include <stdio.h>
#include <stdlib.h>
#include <webp/encode.h>

#define MAP "{'index': 0}"

static const uint8_t TEXELS[] = {255, 128, 0, 255, 10, 200, 90, 40};

static void set_attribute(Model *model, const char *name, int accessor) {
    char path[MODEL_PATH_SIZE];
    snprintf(path, sizeof path, PRIMITIVE "/attributes/%s", name);
    model_set(model, path, "%d", accessor);
}

static void add_normals(Model *model) {
    set_attribute(model, "NORMAL", FLOATS(model, "VEC3", 0, 0, 1, 0, 0.6f, 0.8f, 0, 0, 1));
}

static void paint(Model *model, const char *material) {
    set_attribute(model, "TEXCOORD_0", FLOATS(model, "VEC2", 0, 0, 1, 0, 0, 1));
    model_texture(model, TEXELS, 2);
    model_set(model, PRIMITIVE "/material", "%d", model_add(model, "materials", "%s", material));
}

/* ---- Geometry ---- */

static void hierarchy(Model *model) {
    model_add(model, "nodes", "{'name': 'a', 'children': [0, 2], 'rotation': [0, 0.6, 0, 0.8], 'scale': [1, -2, 1]}");
    model_add(model, "nodes",
              "{'mesh': 0, 'matrix': [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1], 'extras': {'lightMask': 3},"
              " 'extensions': {'KHR_node_visibility': {'visible': true}}}");
    model_add(model, "scenes", "{'name': 'b', 'nodes': [1]}");
    model_set(model, "scene", "0");
    model_set(model, "asset/minVersion", "'2.0'");
    model_set(model, "extensionsUsed", "['KHR_node_visibility', 'EXT_other']");
    model_set(model, "extensionsRequired", "['KHR_mesh_quantization']");
}

static void strip(Model *model) {
    model_set(model, PRIMITIVE "/mode", "5");
    model_set(model, PRIMITIVE "/indices", "%d",
              model_accessor(model, "SCALAR", TYPE_UINT8, false, ARRAY(uint8_t, 0, 1, 2, 3)));
    set_attribute(model, "POSITION",
                  model_accessor(model, "VEC4", TYPE_INT16, true,
                                 ARRAY(int16_t, 0, 0, 0, 0, 9, 0, 0, 0, 0, 9, 0, 0, 9, 9, 1, 0)));
    model_set(model, "accessors/2/type", "'VEC3'");
    model_set(model, "bufferViews/2/byteStride", "8");
    set_attribute(
        model, "COLOR_0",
        model_accessor(model, "VEC3", TYPE_UINT8, true, ARRAY(uint8_t, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)));
}

static void sparse(Model *model) {
    int places = model_view(model, ARRAY(uint16_t, 1, 4)), values = model_view(model, ARRAY(float, 1, 0, 0, 0, 1, 0));
    set_attribute(
        model, "POSITION",
        model_add(model, "accessors",
                  "{'type': 'VEC3', 'componentType': 5126, 'count': 6, 'sparse': {'count': 2, 'indices':"
                  " {'bufferView': %d, 'componentType': 5123}, 'values': {'bufferView': %d, 'byteOffset': 0}}}",
                  places, values));
    model_set(model, PRIMITIVE "/indices", "%d",
              model_accessor(model, "SCALAR", TYPE_UINT32, false, ARRAY(uint32_t, 0, 1, 4)));
    model_set(model, PRIMITIVE "/targets", "[{'POSITION': 1}]");
    model_set(model, "meshes/0/weights", "[0.5]");
}

static void instancing(Model *model) {
    int moves = FLOATS(model, "VEC3", 1, 1, 1, 2, 1, 2), turns = FLOATS(model, "VEC4", 0, 0, 0, 1, 0.6f, 0, 0, 0.8f);
    model_set(model, "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes",
              "{'TRANSLATION': %d, 'ROTATION': %d, 'SCALE': %d}", moves, turns, moves);
    model_set(model, PRIMITIVE "/material", "%d", model_add(model, "materials", "{'emissiveFactor': [1, 2, 3]}"));
}

static void skin(Model *model) {
    add_normals(model);
    set_attribute(model, "JOINTS_0",
                  model_accessor(model, "VEC4", TYPE_UINT8, false, ARRAY(uint8_t, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)));
    set_attribute(model, "WEIGHTS_0", FLOATS(model, "VEC4", 1, 0, 0, 0, 0.5f, 0.5f, 0, 0, 0, 0, 0, 0));
    model_add(model, "skins", "{'joints': [%d], 'inverseBindMatrices': %d}",
              model_add(model, "nodes", "{'translation': [0, 1, 0], 'scale': [1, 2, 1]}"),
              FLOATS(model, "MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1));
    model_set(model, "nodes/0/skin", "0");
    model_set(model, PRIMITIVE "/targets", "[{'POSITION': 0, 'NORMAL': 0}]");
    model_set(model, "nodes/0/weights", "[0.25]");
}

static void animation(Model *model) {
    int times = FLOATS(model, "SCALAR", 0, 2), turns = FLOATS(model, "VEC4", 0, 0, 0, 1, 0.6f, 0, 0, 0.8f);
    model_set(model, "accessors/1/max", "[2]");
    model_set(model, PRIMITIVE "/targets", "[{'POSITION': 0}]");
    model_add(model, "animations",
              "{'name': 'a', 'samplers': [{'input': %d, 'output': %d}, {'input': %d, 'output': %d, 'interpolation': "
              "'CUBICSPLINE'}],"
              " 'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'rotation'}},"
              " {'sampler': 1, 'target': {'node': 0, 'path': 'weights'}}]}",
              times, turns, times, FLOATS(model, "SCALAR", 0, 0, 1, 1, 1, 0));
}

static void pointer(Model *model) {
    model_set(model, PRIMITIVE "/material", "%d", model_add(model, "materials", "{'emissiveFactor': [0, 0, 1]}"));
    model_add(
        model, "animations",
        "{'samplers': [{'input': %1$d, 'output': %1$d, 'interpolation': 'STEP'}], 'channels': [{'sampler': 0, 'target':"
        " {'path': 'pointer', 'extensions': {'KHR_animation_pointer': {'pointer': '/materials/0/emissiveFactor/1'}}}},"
        " {'sampler': 0, 'target': {'path': 'pointer', 'extensions': {'KHR_animation_pointer': {'pointer': "
        "'/nodes/0/visible'}}}}]}",
        FLOATS(model, "SCALAR", 0, 1));
}

static int meshopt_view(Model *model, const uint8_t *packed, size_t size, const char *fields) {
    size_t offset = model->blob_size;
    int view = model_view(model, packed, size);
    char path[MODEL_PATH_SIZE];
    snprintf(path, sizeof path, "bufferViews/%d/extensions/%s_meshopt_compression", view, view % 2 ? "EXT" : "KHR");
    model_set(model, path, "{'buffer': 0, 'byteOffset': %zu, 'byteLength': %zu, 'count': 3, %s}", offset, size, fields);
    return view;
}

static void meshopt(Model *model) {
    uint8_t filtered[36], packed[1024];
    meshopt_encodeFilterExp(filtered, 3, 12, 16, (const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0});
    meshopt_encodeVertexVersion(0);
    size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, 3, 12);
    model_set(model, "accessors/0/bufferView", "%d",
              meshopt_view(model, packed, size, "'mode': 'ATTRIBUTES', 'byteStride': 12, 'filter': 'EXPONENTIAL'"));
    size = meshopt_encodeIndexBuffer(packed, sizeof packed, (const unsigned[]){0, 1, 2}, 3);
    model_set(model, PRIMITIVE "/indices", "%d",
              model_add(model, "accessors", "{'bufferView': %d, 'type': 'SCALAR', 'componentType': 5123, 'count': 3}",
                        meshopt_view(model, packed, size, "'mode': 'TRIANGLES', 'byteStride': 2")));
}

static void meshopt_directions(Model *model) {
    uint8_t filtered[24], packed[1024];
    meshopt_encodeFilterOct(filtered, 3, 8, 16, (const float[]){0, 0, 1, 0, 0.6f, 0, -0.8f, 0, 0, 1, 0, 0});
    size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, 3, 8);
    int view = meshopt_view(model, packed, size, "'mode': 'ATTRIBUTES', 'byteStride': 8, 'filter': 'OCTAHEDRAL'");
    set_attribute(
        model, "NORMAL",
        model_add(model, "accessors", "{'bufferView': %d, 'type': 'VEC3', 'componentType': 5122, 'count': 3}", view));
    size = meshopt_encodeIndexSequence(packed, sizeof packed, (const unsigned[]){2, 0, 1}, 3);
    model_set(model, PRIMITIVE "/indices", "%d",
              model_add(model, "accessors", "{'bufferView': %d, 'type': 'SCALAR', 'componentType': 5125, 'count': 3}",
                        meshopt_view(model, packed, size, "'mode': 'INDICES', 'byteStride': 4")));
}

static void draco(Model *model) {
    uint8_t packed[1024];
    size_t size = draco_encode_triangle((const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, (const uint8_t[9]){255}, 8, packed,
                                        sizeof packed);
    model_set(model, PRIMITIVE "/extensions/KHR_draco_mesh_compression",
              "{'bufferView': %d, 'attributes': {'POSITION': 1, 'COLOR_0': 0}}", model_view(model, packed, size));
    set_attribute(
        model, "COLOR_0",
        model_add(model, "accessors", "{'type': 'VEC3', 'componentType': 5121, 'normalized': false, 'count': 3}"));
}

/* ---- Materials ---- */

static void textured(Model *model) {
    add_normals(model);
    paint(model,
          "{'name': 'm', 'alphaMode': 'MASK', 'alphaCutoff': 0.3, 'doubleSided': true, 'normalTexture': {'index': 0, "
          "'scale': 2},"
          " 'pbrMetallicRoughness': {'baseColorFactor': [1, 0.5, 1, 1], 'metallicFactor': 0.5, 'roughnessFactor': 0.5,"
          " 'metallicRoughnessTexture': " MAP ", 'baseColorTexture': {'index': 0, 'texCoord': 1, 'extensions':"
          " {'KHR_texture_transform': {'offset': [1, 0], 'scale': [2, 2], 'rotation': 1, 'texCoord': 0}}}}}");
    model_set(model, "textures/0/sampler", "%d",
              model_add(model, "samplers", "{'wrapS': 33071, 'wrapT': 33648, 'magFilter': 9728}"));
}

static void glass(Model *model) {
    paint(model,
          "{'extensions': {'KHR_materials_transmission': {'transmissionFactor': 1, 'transmissionTexture': " MAP "},"
          " 'KHR_materials_volume': {'thicknessFactor': 1, 'attenuationDistance': 2, 'attenuationColor': [1, 0.5, 0]},"
          " 'KHR_materials_ior': {'ior': 1.4}, 'KHR_materials_dispersion': {'dispersion': 1}, 'KHR_materials_specular':"
          " {'specularFactor': 0.5, 'specularColorFactor': [1, 2, 1], 'specularColorTexture': " MAP "}}}");
}

static void coated(Model *model) {
    add_normals(model);
    set_attribute(model, "TANGENT", FLOATS(model, "VEC4", 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, -1));
    paint(model, "{'extensions': {'KHR_materials_clearcoat': {'clearcoatFactor': 1, 'clearcoatRoughnessFactor': 0.1,"
                 " 'clearcoatNormalTexture': " MAP
                 "}, 'KHR_materials_anisotropy': {'anisotropyStrength': 0.5, 'anisotropyRotation': 1}}}");
}

static void cloth(Model *model) {
    paint(model,
          "{'alphaMode': 'BLEND', 'extensions': {'KHR_materials_sheen': {'sheenColorFactor': [1, 0, 0], "
          "'sheenRoughnessFactor': 0.5,"
          " 'sheenColorTexture': " MAP "}, 'KHR_materials_diffuse_transmission': {'diffuseTransmissionFactor': 0.5,"
          " 'diffuseTransmissionColorFactor': [1, 1, 0]}, 'KHR_materials_iridescence': {'iridescenceFactor': 1, "
          "'iridescenceIor': 2,"
          " 'iridescenceThicknessMinimum': 50, 'iridescenceThicknessMaximum': 500}}}");
}

static void glossy_emitter(Model *model) {
    paint(model,
          "{'emissiveFactor': [1, 1, 0], 'emissiveTexture': " MAP ", 'extensions': {'KHR_materials_emissive_strength':"
          " {'emissiveStrength': 5}, 'KHR_materials_pbrSpecularGlossiness': {'diffuseFactor': [1, 1, 1, 1], "
          "'glossinessFactor': 0.5,"
          " 'specularFactor': [1, 0, 0], 'specularGlossinessTexture': " MAP "}}}");
}

static void variants(Model *model) {
    model_set(model, "extensions/KHR_materials_variants/variants", "[{'name': 'v'}]");
    model_set(model, PRIMITIVE "/extensions/KHR_materials_variants/mappings", "[{'variants': [0], 'material': 0}]");
    model_add(model, "materials", "{'extensions': {'KHR_materials_unlit': {}}}");
}

static void image_sources(Model *model) {
    paint(model, "{'pbrMetallicRoughness': {'baseColorTexture': " MAP ", 'metallicRoughnessTexture': {'index': 1}}}");
    uint8_t *webp = NULL;
    size_t size = WebPEncodeLosslessRGBA(TEXELS, 2, 1, sizeof TEXELS, &webp);
    model_set(model, "textures/0/extensions",
              "{'EXT_texture_webp': {'source': %d}, 'KHR_texture_basisu': {'source': 0}}",
              model_add(model, "images", "{'bufferView': %d}", model_view(model, webp, size)));
    WebPFree(webp);
    model_add(model, "textures", "{'source': %d}", model_add(model, "images", "{'uri': './im%%61ge.png'}"));
}

/* ---- Lights and cameras ---- */

static void lights(Model *model) {
    model_set(model, "extensions/KHR_lights_punctual/lights",
              "[{'type': 'spot', 'intensity': 9, 'range': 5, 'spot': {'innerConeAngle': 0.2, 'outerConeAngle': 0.6}},"
              " {'type': 'point', 'color': [1, 0, 1]}, {'type': 'directional'}]");
    for (int i = 0; i < 3; i++)
        model_add(model, "nodes",
                  "{'translation': [0, %d, 1], 'extras': {'lightGroup': %d}, 'extensions': {'KHR_lights_punctual': "
                  "{'light': %d}}}",
                  i, i, i);
}

static void cameras(Model *model) {
    model_add(model, "cameras", "{'name': 'c', 'type': 'perspective', 'perspective': {'yfov': 1, 'aspectRatio': 2}}");
    model_add(model, "cameras", "{'type': 'orthographic', 'orthographic': {'xmag': 1, 'ymag': 2}}");
    model_add(model, "nodes", "{'camera': 0, 'translation': [0, 0, 3], 'scale': [1, 1, 1]}");
    model_add(model, "nodes", "{'camera': 1, 'rotation': [0, 0.6, 0, 0.8]}");
}

static void hints(Model *model) {
    model_set(
        model, "extras/pbrt",
        "{'render': {'resolution': [8, 6], 'max_depth': 3}, 'light_sources': [{'pbrt': 'infinite', 'source': 'a.exr'},"
        " {'pbrt': 'distant', 'from': [0, 0, 1], 'to': [0, 0, 0], 'radiance_rgb': [1, 2, 3],"
        " 'pbrt_transform': [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}]}");
}

/* ---- Files ---- */

static void write_glb(const char *path, void (*build)(Model *)) {
    void *model = NULL;
    assert_int_equal(model_setup(&model), 0);
    build(model);
    size_t size = 0;
    uint8_t *glb = model_glb(model, &size);
    seed_write(path, glb, size);
    free(glb);
    model_teardown(&model);
}

/* `padding` zeros follow the URI. Over a kilobyte of base64 takes a way of its own. */
static void write_text(const char *path, const char *uri, int padding) {
    void *state = NULL;
    assert_int_equal(model_setup(&state), 0);
    Model *model = state;
    model_set(model, "buffers/0/uri", "'%s%.*d'", uri, padding, 0);
    char *text = model_json(model);
    seed_write(path, text, strlen(text));
    seed_write("buffer.bin", model->blob, model->blob_size);
    free(text);
    model_teardown(&state);
}

void gltf_seeds_write(void) {
#define SEED(build) write_glb("gltf/" #build, build)
    SEED(hierarchy), SEED(strip), SEED(sparse), SEED(instancing), SEED(skin), SEED(animation), SEED(pointer);
    SEED(meshopt), SEED(meshopt_directions), SEED(draco);
    SEED(textured), SEED(glass), SEED(coated), SEED(cloth), SEED(glossy_emitter), SEED(variants), SEED(image_sources);
    SEED(lights), SEED(cameras), SEED(hints);
    write_glb("model.glb", lights);

    const char *data = "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
    write_text("gltf/short_data", data, 0);
    write_text("gltf/long_data", data, 1024);
    write_text("gltf/external", "buffer.bin", 0);
}
