/* What a file says once is held once, however many of its parts refer to it. */
#include "gltf/model.h"

static void an_accessor_is_decoded_once_for_each_use(void **state) {
    Model *model = *state;
    int both = FLOATS(model, "VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1);
    model_set(model, "meshes/0/primitives",
              "[{'attributes': {'POSITION': 0, 'NORMAL': %1$d, 'COLOR_0': %1$d}},"
              " {'attributes': {'POSITION': 0, 'NORMAL': %1$d, 'COLOR_0': %1$d}}]",
              both);
    assert_loads(model);
    const SceneMesh *meshes = model->scene.meshes;
    assert_ptr_equal(meshes[0].normals, meshes[1].normals);
    assert_ptr_equal(meshes[0].colors, meshes[1].colors);
    assert_xyz(meshes[1].colors[2], 0, 0, 1);
}

static void nodes_share_their_cameras_name(void **state) {
    Model *model = *state;
    model_add(model, "cameras", "{'name': 'own', 'type': 'perspective', 'perspective': {'yfov': 1}}");
    model_set(model, "nodes", "[{'camera': 0}, {'camera': 0, 'name': 'node'}, {'camera': 0}]");
    assert_loads(model);
    assert_string_equal(model->scene.cameras[0].name, "own");
    assert_string_equal(model->scene.cameras[1].name, "node");
    assert_ptr_equal(model->scene.cameras[2].name, model->scene.cameras[0].name);
}

/* The parser is handed "@0" in place of the first long run of base64. */
static void a_data_uri_cannot_borrow_anothers_digits(void **state) {
    Model *model = *state;
    model_set(model, "buffers/0/uri", "'data:;base64,%02000d'", 0);
    model_add(model, "buffers", "{'byteLength': 36, 'uri': 'data:;base64,@0'}");
    int view = model_add(model, "bufferViews", "{'buffer': 1, 'byteLength': 36}");
    model_set(
        model, PRIMITIVE "/attributes/NORMAL", "%d",
        model_add(model, "accessors", "{'bufferView': %d, 'type': 'VEC3', 'componentType': 5126, 'count': 3}", view));
    assert_refused(model, "buffers[1].uri: the data URI is malformed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MODEL_TEST(an_accessor_is_decoded_once_for_each_use),
        MODEL_TEST(nodes_share_their_cameras_name),
        MODEL_TEST(a_data_uri_cannot_borrow_anothers_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
