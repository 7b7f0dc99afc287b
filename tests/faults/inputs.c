#include "faults/inputs.h"

#include "gltf/draco_encoder.h"
#include "gltf/model.h"
#include "support/scenes.h"
#include "support/workspace.h"

#define CAMERA                                                                                                         \
    "\"Camera\": {\"RES\": [8, 6], \"FOVY\": 90, \"ITERATIONS\": 2, \"DEPTH\": 3, \"FILE\": \"a\", "                   \
    "\"EYE\": [0.3, 0.3, 1], \"LOOKAT\": [0.3, 0.3, 0], \"UP\": [0, 1, 0]}"
#define PLACE "\"TRANS\": [0, 0, 0], \"ROTAT\": [0, 0, 0], \"SCALE\": [1, 1, 1]"

static void write_pictures(void) {
    Report *report = fluence_report_create(false);
    Scene *scene = fluence_scene_load("plain.json", NULL, report);
    fluence_renderer_options options = {FLUENCE_DEVICE_CPU, .tracer = FLUENCE_TRACER_WIDE, .threads = 1};
    fluence_renderer *renderer = fluence_renderer_create(&options, report);
    assert_succeeds(scene && fluence_renderer_set_scene(renderer, scene, report), report);
    assert_succeeds(fluence_render(renderer, &(fluence_frame_options){.width = 8, .height = 4}, report), report);
    for (const char *const *path = (const char *[]){"map.jpg", "map.webp", "sky.hdr", "sky.exr", NULL}; *path; path++)
        assert_succeeds(fluence_write_image(renderer, *path, NULL, report), report);
    fluence_camera_info camera = fluence_renderer_camera(renderer);
    assert_succeeds(fluence_write_cameras("cameras.json", &camera, &(const char *){"a.png"}, 1, report), report);
    fluence_renderer_destroy(renderer);
    fluence_scene_destroy(scene);
    fluence_report_destroy(report);
}

static int texture_of_file(Model *model, const char *uri) {
    return model_add(model, "textures", "{'source': %d}", model_add(model, "images", "{'uri': '%s'}", uri));
}

static void make_textured(Model *model) {
    int png = model_texture(model, (const uint8_t[]){255, 99, 0, 255, 0, 99, 255, 128}, 2);
    int jpeg = texture_of_file(model, "map.jpg"), webp = texture_of_file(model, "map.webp");
    model_add(model, "materials",
              "{'name': 'paint', 'pbrMetallicRoughness': {'baseColorTexture': {'index': %d}}, 'emissiveFactor': [1, 1, "
              "1], 'emissiveTexture': {'index': %d}, 'normalTexture': {'index': %d}}",
              png, jpeg, webp);
    model_set(model, PRIMITIVE "/material", "0");
    model_set(model, PRIMITIVE "/attributes/TEXCOORD_0", "%d", FLOATS(model, "VEC2", 0, 0, 1, 0, 0, 1));
    model_set(model, "extensions/KHR_lights_punctual", "{'lights': [{'type': 'directional'}]}");
    model_set(model, "nodes/0/extensions/KHR_lights_punctual/light", "0");
    int times = FLOATS(model, "SCALAR", 0, 1), places = FLOATS(model, "VEC3", 0, 0, 0, 0.1f, 0, 0);
    model_add(model, "animations",
              "{'samplers': [{'input': %d, 'output': %d}], "
              "'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}]}",
              times, places);
}

static void make_packed(Model *model) {
    uint8_t packed[1024];
    size_t size = draco_encode_triangle((const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, (const uint8_t[9]){0}, 8, packed,
                                        sizeof packed);
    model_set(model, "accessors/0/bufferView", "null");
    model_set(model, PRIMITIVE "/extensions/KHR_draco_mesh_compression",
              "{'bufferView': %d, 'attributes': {'POSITION': 1}}", model_view(model, packed, size));
}

static void write_model(const char *path, void (*make)(Model *model)) {
    void *model = NULL;
    assert_int_equal(model_setup(&model), 0);
    make(model);
    size_t size = 0;
    uint8_t *glb = model_glb(model, &size);
    Report *report = fluence_report_create(false);
    assert_succeeds(fluence_write_file(path, glb, size, report), report);
    fluence_report_destroy(report);
    free(glb);
    assert_int_equal(model_teardown(&model), 0);
}

void write_inputs(void) {
    workspace_write("plain.json", "{" CAMERA ", \"Environment\": {\"RGB\": [0.5, 0.6, 0.8]},"
                                  " \"Materials\": {\"m\": {\"TYPE\": \"Diffuse\", \"RGB\": [0.9, 0.5, 0.1]}},"
                                  " \"Objects\": [{\"TYPE\": \"cube\", \"MATERIAL\": \"m\", " PLACE "}]}");
    workspace_write("scene.json",
                    "{" CAMERA ", \"Environment\": {\"FILE\": \"sky.hdr\"},"
                    " \"Materials\": {\"m\": {\"TYPE\": \"Refractive\", \"RGB\": [1, 1, 1], \"IOR\": 1.5}},"
                    " \"Objects\": [{\"TYPE\": \"mesh\", \"FILE\": \"model.glb\", " PLACE "},"
                    " {\"TYPE\": \"mesh\", \"FILE\": \"model.glb\", \"MATERIAL\": \"m\", " PLACE "},"
                    " {\"TYPE\": \"sphere\", \"MATERIAL\": \"m\", " PLACE "}]}");
    write_pictures();
    write_model("model.glb", make_textured);
    write_model("packed.glb", make_packed);
}
