/* Ids, names and UVs, from scene files to the files beside an image. */
#include "support/workspace.h"

#include <fluence/fluence.h>

/* One triangle about the origin, with its UVs equal to its x and y. The first node and material are not drawn. */
static const char MODEL[] =
    "{\"asset\": {\"version\": \"2.0\"},"
    " \"nodes\": [{\"name\": \"empty\"}, {\"name\": \"a \\\"lid\\\"\", \"mesh\": 0}],"
    " \"materials\": [{\"name\": \"unused\"}, {\"name\": \"tin\"}],"
    " \"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0, \"TEXCOORD_0\": 1}, \"material\": 1}]}],"
    " \"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"},"
    "                 {\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC2\"}],"
    " \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36, \"byteStride\": 12}],"
    " \"buffers\": [{\"uri\": \"model.bin\", \"byteLength\": 36}]}";
static const float CORNERS[] = {-9, -9, 0, 9, -9, 0, 0, 9, 0};

static const char SET[] = "{\"Materials\": {\"chalk\": {\"TYPE\": \"Diffuse\", \"RGB\": [1, 1, 1]}},"
                          " \"Camera\": {\"RES\": [9, 9], \"FOVY\": 90, \"ITERATIONS\": 1, \"DEPTH\": 2, \"FILE\": "
                          "\"set\", \"EYE\": [0, 0, 4],"
                          "              \"LOOKAT\": [0, 0, 0], \"UP\": [0, 1, 0]},"
                          " \"Objects\": [{\"TYPE\": \"cube\", \"MATERIAL\": \"chalk\", \"TRANS\": [2, 0, 1], "
                          "\"ROTAT\": [0, 0, 0], \"SCALE\": [1, 1, 1]},"
                          "               {\"TYPE\": \"mesh\", \"FILE\": \"model.gltf\", \"TRANS\": [0, 0, 0], "
                          "\"ROTAT\": [0, 0, 0], \"SCALE\": [1, 1, 1]}]}";

static void assert_file_has(const char *path, const char *text) {
    char file[1024];
    size_t size = workspace_read(path, file, sizeof file);
    if (!memmem(file, size, text, strlen(text)))
        fail_msg("%s lacks %s", file, text);
}

/* The centre of the picture is at (0.5, 0.25) on the triangle. */
static void write_labels(const char *path) {
    fluence_report *report = fluence_report_create(false);
    assert_true(fluence_write_file("model.gltf", MODEL, strlen(MODEL), report) &&
                fluence_write_file("model.bin", CORNERS, sizeof CORNERS, report) &&
                fluence_write_file("set.json", SET, strlen(SET), report));
    fluence_renderer *renderer =
        fluence_renderer_create(&(fluence_renderer_options){.device = FLUENCE_DEVICE_CPU}, report);
    fluence_scene *scene = fluence_scene_load(path, &(fluence_scene_options){.keep_uvs = true, .ground = true}, report);
    fluence_frame_options frame = {
        9, 9, 1, .layers = FLUENCE_LAYER_NODE | FLUENCE_LAYER_UV,
        .camera = {.has_eye = true, .has_look_at = true, .eye = {0.5, 0.25, 4}, .look_at = {0.5, 0.25, 0}, .fovy = 90}};
    if (!(scene && fluence_renderer_set_scene(renderer, scene, report) && fluence_render(renderer, &frame, report) &&
          fluence_write_layers(renderer, "out/a.png", report)))
        fail_msg("%s", fluence_report_error(report));
    const float *uvs = fluence_renderer_layer(renderer, FLUENCE_LAYER_UV);
    assert_near(uvs[80], 0.5, 1e-5);
    assert_near(uvs[81], 0.25, 1e-5);
    assert_null(fluence_renderer_layer(renderer, FLUENCE_LAYER_INSTANCE));
    fluence_renderer_destroy(renderer);
    fluence_scene_destroy(scene);
    fluence_report_destroy(report);
}

static void a_gltf_gives_its_own_indices_plus_one(void **state) {
    (void)state;
    write_labels("model.gltf");
    assert_file_has("out/a.ids.json", "{\"node\": {\"2\": \"a \\\"lid\\\"\"}, \"material\": {\"2\": \"tin\"}, "
                                      "\"instance\": {\"1\": {\"node\": 2, \"material\": 2}}}");
    assert_file_has("out/a.node.npy", "'<u4', 'fortran_order': False, 'shape': (9, 9)}");
    assert_file_has("out/a.uv.npy", "'<f4', 'fortran_order': False, 'shape': (9, 9, 2)}");
}

static void a_scene_json_numbers_its_objects_and_then_its_models_materials(void **state) {
    (void)state;
    write_labels("set.json");
    assert_file_has("out/a.ids.json", "{\"node\": {\"1\": \"Objects[0]\", \"2\": \"Objects[1]\"}, "
                                      "\"material\": {\"1\": \"chalk\", \"3\": \"tin\"},");
}

static void a_layer_is_found_by_its_whole_name(void **state) {
    (void)state;
    for (uint32_t layer = 1; layer < FLUENCE_LAYERS_ALL; layer *= 2)
        assert_int_equal(fluence_layer_named(fluence_layer_name(layer), strlen(fluence_layer_name(layer))), layer);
    assert_int_equal(fluence_layer_named("uv,node", 2), FLUENCE_LAYER_UV);
    assert_int_equal(fluence_layer_named("uv", 1), 0);
}

static void an_exr_keeps_the_layers_from_all_but_a_npy(void **state) {
    (void)state;
    const char *const images[] = {"a.png", "a.npy", "a.EXR"};
    assert_true(fluence_layers_go_beside(images[0], images, 2));
    for (int i = 0; i < 3; i++)
        assert_int_equal(fluence_layers_go_beside(images[i], images, 3), i == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_layer_is_found_by_its_whole_name),
        cmocka_unit_test(an_exr_keeps_the_layers_from_all_but_a_npy),
        workspace_test(a_gltf_gives_its_own_indices_plus_one),
        workspace_test(a_scene_json_numbers_its_objects_and_then_its_models_materials),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
