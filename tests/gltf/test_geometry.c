/* Accessors, topology and compression. */
#include "gltf/draco_encoder.h"
#include "gltf/model.h"

#include <meshoptimizer.h>
#include <stdlib.h>

#define POSITION PRIMITIVE "/attributes/POSITION"

static void sparse_entries_lie_over_data_or_zeros(void **state) {
    Model *model = *state;
    int places = model_view(model, ARRAY(uint8_t, 0, 2)), values = model_view(model, ARRAY(float, 1, 2, 3, 4, 5, 6));
    model_set(model, "accessors/0/sparse",
              "{'count': 2, 'indices': {'bufferView': %d, 'componentType': 5121}, 'values': {'bufferView': %d}}",
              places, values);
    assert_loads(model);
    assert_xyz(model_corner(model, 0, 0), 1, 2, 3);
    assert_xyz(model_corner(model, 0, 1), 1, 0, 0);
    model_set(model, "accessors/0/bufferView", "null");
    assert_loads(model);
    assert_xyz(model_corner(model, 0, 1), 0, 0, 0);
    assert_xyz(model_corner(model, 0, 2), 4, 5, 6);
    model_set(model, "accessors/0/count", "2");
    assert_refused(model, "sparse.indices: 2 is past");
}

static void the_last_interleaved_element_needs_no_padding(void **state) {
    Model *model = *state;
    int view = model_view(model, ARRAY(float, NAN, 1, 2, 3, NAN, NAN, 4, 5, 6, NAN, NAN, 7, 8, 9));
    model_set(model, "bufferViews/1/byteStride", "20");
    model_set(model, "accessors/0/bufferView", "%d", view);
    model_set(model, "accessors/0/byteOffset", "4");
    assert_loads(model);
    assert_xyz(model_corner(model, 0, 2), 7, 8, 9);
    model_set(model, "accessors/0/byteOffset", "8");
    assert_refused(model, "accessors[0]");
}

static Point first_position(Model *model, int type, bool normalized, const void *data, size_t size) {
    model_set(model, POSITION, "%d", model_accessor(model, "VEC3", type, normalized, data, size));
    assert_loads(model);
    return model_corner(model, 0, 0);
}

static void integers_are_normalized_or_kept(void **state) {
    Model *model = *state;
    Point p = first_position(model, TYPE_INT8, true, (const int8_t[9]){-128, 127, 64}, 9);
    assert_xyz(p, -1, 1, 64 / 127.0);
    p = first_position(model, TYPE_UINT8, true, (const uint8_t[9]){0, 255, 51}, 9);
    assert_xyz(p, 0, 1, 0.2);
    p = first_position(model, TYPE_INT16, true, (const int16_t[9]){-32768, 32767, -16384}, 18);
    assert_xyz(p, -1, 1, -16384 / 32767.0);
    p = first_position(model, TYPE_UINT16, true, (const uint16_t[9]){0, 65535, 13107}, 18);
    assert_xyz(p, 0, 1, 0.2);
    p = first_position(model, TYPE_INT16, false, (const int16_t[9]){-32768, 32767, 5}, 18);
    assert_xyz(p, -32768, 32767, 5);
}

static void strips_and_fans_face_one_way(void **state) {
    Model *model = *state;
    model_set(model, POSITION, "%d", FLOATS(model, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0));
    model_set(model, PRIMITIVE "/mode", "5");
    assert_loads(model);
    assert_int_equal(model->scene.meshes[0].triangle_count, 3);
    assert_memory_equal(model->scene.meshes[0].indices, ((uint32_t[]){0, 1, 2, 1, 3, 2, 2, 3, 4}), 36);

    model_set(model, PRIMITIVE "/mode", "6");
    model_set(model, PRIMITIVE "/indices", "%d",
              model_accessor(model, "SCALAR", TYPE_UINT8, false, ARRAY(uint8_t, 2, 0, 1, 3)));
    assert_loads(model);
    assert_int_equal(model->scene.meshes[0].triangle_count, 2);
    assert_memory_equal(model->scene.meshes[0].indices, ((uint32_t[]){0, 1, 2, 1, 3, 2}), 24);
}

static void what_makes_no_triangle_is_skipped(void **state) {
    Model *model = *state;
    model_set(model, "meshes/0/primitives",
              "[{'attributes': {'POSITION': 0}, 'mode': 1}, {'attributes': {}}, {'attributes': {'POSITION': %d}},"
              " {'attributes': {'POSITION': 0}, 'indices': %d}]",
              FLOATS(model, "VEC3", 0, 0, 0),
              model_accessor(model, "SCALAR", TYPE_UINT16, false, ARRAY(uint16_t, 2, 0, 1, 1)));
    assert_loads(model);
    assert_true(model->scene.mesh_count == 1 && model->scene.instance_count == 1);
    assert_xyz(model_corner(model, 0, 0), 0, 1, 0);
    assert_contains(model_warning(model, "points-or-lines"), "primitives[0]");
    assert_contains(model_warning(model, "empty-primitive"), "primitives[1]");
    assert_contains(model_warning(model, "empty-primitive"), "primitives[2]");
    assert_contains(model_warning(model, "incomplete-triangle"), "primitives[3]");
}

static void bad_indices_and_attributes_are_refused(void **state) {
    Model *model = *state;
    model_set(model, PRIMITIVE "/attributes/NORMAL", "%d", FLOATS(model, "VEC3", 0, 0, 1));
    assert_refused(model, "NORMAL: it has 1 elements, but the primitive has 3 vertices");
    model_set(model, PRIMITIVE "/attributes/NORMAL", "%d", FLOATS(model, "SCALAR", 0, 0, 1));
    assert_refused(model, "it is used as VEC3");
    model_set(model, PRIMITIVE "/indices", "%d", FLOATS(model, "SCALAR", 0, 1, 2));
    assert_refused(model, "indices must be unsigned");
    model_set(model, PRIMITIVE "/indices", "%d",
              model_accessor(model, "SCALAR", TYPE_UINT32, false, ARRAY(uint32_t, 0, 3, 2)));
    assert_refused(model, "primitives[0].indices: index 3 is past");
}

static void only_a_position_that_is_not_finite_is_fatal(void **state) {
    Model *model = *state;
    int spoilt = FLOATS(model, "VEC3", 0, 0, 1, NAN, INFINITY, 1, 0, 0, 1);
    model_set(model, PRIMITIVE "/attributes/NORMAL", "%d", spoilt);
    assert_loads(model);
    assert_xyz(model->scene.meshes[0].normals[1], 0, 0, 1);
    assert_contains(model_warning(model, "non-finite-attribute"), "NORMAL");
    model_set(model, POSITION, "%d", spoilt);
    assert_refused(model, "POSITION: a position is NaN or infinite");
}

static void vertex_colours_become_rgba(void **state) {
    Model *model = *state;
    model_set(model, PRIMITIVE "/attributes/COLOR_0", "%d", FLOATS(model, "VEC3", 0.25f, 2, -1, 0, 0, 0, 0, 0, 0));
    assert_loads(model);
    assert_xyz(model->scene.meshes[0].colors[0], 0.25, 1, 0);
    assert_near(model->scene.meshes[0].colors[0].w, 1, 0);
    model_set(model, PRIMITIVE "/attributes/COLOR_0", "%d",
              model_accessor(model, "VEC4", TYPE_UINT8, true, (const uint8_t[12]){255, 0, 51, 102}, 12));
    assert_loads(model);
    assert_xyz(model->scene.meshes[0].colors[0], 1, 0, 0.2);
    assert_near(model->scene.meshes[0].colors[0].w, 0.4, 1e-6);
}

static void tangents_count_only_beside_normals(void **state) {
    Model *model = *state;
    model_add(model, "materials", "{'normalTexture': {'index': %d}}", model_texture(model, (const uint8_t[4]){0}, 1));
    model_set(model, PRIMITIVE "/material", "0");
    model_set(model, PRIMITIVE "/attributes/TANGENT", "%d", FLOATS(model, "VEC4", 1, 0, 0, -1, 1, 0, 0, 0, 1, 0, 0, 1));
    assert_loads(model);
    assert_true(!model->scene.meshes[0].normals && !model->scene.meshes[0].tangents);
    model_set(model, PRIMITIVE "/attributes/NORMAL", "0");
    assert_loads(model);
    assert_near(model->scene.meshes[0].tangents[0].w, -1, 0);
    assert_near(model->scene.meshes[0].tangents[1].w, 1, 0);
}

enum {
    MANY = 300000 /* Enough vertices to be split over threads. */
};

/* Vertex i is at (i, 0, 0). */
static int add_many_positions(Model *model) {
    Vec3 *positions = test_calloc(MANY, sizeof *positions);
    for (int i = 0; i < MANY; i++)
        positions[i].x = (float)i;
    int accessor = model_accessor(model, "VEC3", TYPE_FLOAT, false, positions, MANY * sizeof *positions);
    test_free(positions);
    return accessor;
}

static void large_accessors_are_read_whole(void **state) {
    Model *model = *state;
    model->options.threads = 4;
    uint32_t *indices = test_calloc(MANY, sizeof *indices);
    for (uint32_t i = 0; i < MANY; i++)
        indices[i] = MANY - 1 - i;
    model_set(model, POSITION, "%d", add_many_positions(model));
    model_set(model, PRIMITIVE "/indices", "%d",
              model_accessor(model, "SCALAR", TYPE_UINT32, false, indices, MANY * sizeof *indices));
    test_free(indices);
    assert_loads(model);
    for (uint32_t i = 0; i < MANY; i++)
        assert_near(model_corner(model, 0, i).x, MANY - 1 - i, 0);
    memcpy(model->blob + model->blob_size - 4, &(uint32_t){MANY}, 4);
    assert_refused(model, "index 300000 is past");
}

static void a_small_primitive_keeps_only_its_own_vertices(void **state) {
    Model *model = *state;
    model_set(model, POSITION, "%d", add_many_positions(model));
    model_set(model, PRIMITIVE "/indices", "%d",
              model_accessor(model, "SCALAR", TYPE_UINT32, false, ARRAY(uint32_t, 7, 200000, 9)));
    assert_loads(model);
    assert_int_equal(model->scene.meshes[0].vertex_count, 3);
    assert_xyz(model_corner(model, 0, 1), 200000, 0, 0);
}

/* Returns the size of the stream. The positions span 7, so 3 bits hold them exactly. */
static size_t compress_triangle(Model *model, int bits) {
    uint8_t packed[512];
    size_t size = draco_encode_triangle((const float[]){1, 2, 3, 4, 5, 6, 7, 8, 10},
                                        (const uint8_t[]){0, 0, 0, 255, 51, 0, 9, 9, 9}, bits, packed, sizeof packed);
    assert_true(size > 0);
    model_set(model, "accessors/0/bufferView", "null");
    model_set(model, PRIMITIVE "/extensions/KHR_draco_mesh_compression",
              "{'bufferView': %d, 'attributes': {'POSITION': 1, 'COLOR_0': 0}}", model_view(model, packed, size));
    return size;
}

static void quantized_draco(void **state) {
    Model *model = *state;
    compress_triangle(model, 3);
    model_set(model, PRIMITIVE "/extensions/KHR_draco_mesh_compression/attributes/COLOR_0", "null");
    assert_loads(model);
    assert_xyz(model_corner(model, 0, 0), 1, 2, 3);
    assert_xyz(model_corner(model, 0, 1), 4, 5, 6);
    assert_xyz(model_corner(model, 0, 2), 7, 8, 10);
}

static void draco(void **state) {
    Model *model = *state;
    size_t size = compress_triangle(model, 0);
    model_set(model, PRIMITIVE "/attributes/COLOR_0", "%d",
              model_add(model, "accessors", "{'type': 'VEC3', 'componentType': 5121, 'normalized': true, 'count': 3}"));
    assert_loads(model);
    const SceneMesh *mesh = &model->scene.meshes[0];
    assert_xyz(model_corner(model, 0, 1), 4, 5, 6);
    assert_xyz(mesh->colors[mesh->indices[1]], 1, 0.2, 0);

    model_set(model, PRIMITIVE "/extensions/KHR_draco_mesh_compression/attributes/COLOR_0", "7");
    assert_refused(model, "no such attribute");
    model_set(model, "bufferViews/1/byteLength", "%zu", size / 2);
    assert_refused(model, "KHR_draco_mesh_compression: the compressed data cannot be decoded");
}

/* A view of a buffer that holds nothing, as the extension's fallback buffers do. */
static int add_meshopt_view(Model *model, const char *prefix, const uint8_t *packed, size_t size, const char *fields) {
    size_t offset = model->blob_size;
    model_view(model, packed, size);
    return model_add(model, "bufferViews",
                     "{'buffer': %d, 'byteLength': 36, 'extensions': {'%s_meshopt_compression':"
                     " {'buffer': 0, 'byteOffset': %zu, 'byteLength': %zu, 'count': 3, %s}}}",
                     model_add(model, "buffers", "{'byteLength': 36}"), prefix, offset, size, fields);
}

static void meshopt(void **state) {
    Model *model = *state;
    uint8_t filtered[36], packed[1024];
    meshopt_encodeFilterExp(filtered, 3, 12, 16, (const float[]){1, 2, 3, 4, 5, 6, 7, 8, 10});
    meshopt_encodeVertexVersion(0);
    size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, 3, 12);
    model_set(model, "accessors/0/bufferView", "%d",
              add_meshopt_view(model, "EXT", packed, size,
                               "'mode': 'ATTRIBUTES', 'byteStride': 12, 'filter': 'EXPONENTIAL'"));
    size = meshopt_encodeIndexSequence(packed, sizeof packed, (const unsigned[]){2, 0, 1}, 3);
    int view = add_meshopt_view(model, "KHR", packed, size, "'mode': 'INDICES', 'byteStride': 2");
    model_set(
        model, PRIMITIVE "/indices", "%d",
        model_add(model, "accessors", "{'bufferView': %d, 'type': 'SCALAR', 'componentType': 5123, 'count': 3}", view));
    assert_loads(model);
    assert_xyz(model_corner(model, 0, 0), 7, 8, 10);
    assert_xyz(model_corner(model, 0, 2), 4, 5, 6);

    model_set(model, "bufferViews/2/extensions/EXT_meshopt_compression/byteLength", "9");
    assert_refused(model, "damaged");
    model_set(model, "bufferViews/2/extensions/EXT_meshopt_compression/byteStride", "6");
    assert_refused(model, "mode ATTRIBUTES cannot hold");
}

static int add_filtered_shorts(Model *model, const char *type, const char *filter, const int16_t filtered[12]) {
    uint8_t packed[1024];
    char fields[128];
    meshopt_encodeVertexVersion(0);
    size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, 3, 8);
    snprintf(fields, sizeof fields, "'mode': 'ATTRIBUTES', 'byteStride': 8, 'filter': '%s'", filter);
    int view = add_meshopt_view(model, "EXT", packed, size, fields);
    json_t *views = json_object_get(model->root, "bufferViews");
    json_object_set_new(json_array_get(views, (size_t)view), "byteStride", json_integer(8));
    return model_add(model, "accessors",
                     "{'bufferView': %d, 'type': '%s', 'componentType': 5122, 'normalized': true, 'count': 3}", view,
                     type);
}

static void meshopt_directions_rotations_and_triangles(void **state) {
    Model *model = *state;
    int16_t filtered[12];
    meshopt_encodeFilterOct(filtered, 3, 8, 16, (const float[]){0, 0, 1, 0, 0.6f, 0, -0.8f, 0, 0, 1, 0, 0});
    model_set(model, PRIMITIVE "/attributes/NORMAL", "%d", add_filtered_shorts(model, "VEC3", "OCTAHEDRAL", filtered));
    meshopt_encodeFilterQuat(filtered, 3, 8, 16, (const float[]){0, 0, 0, 1, 0, 0, 0.6f, 0.8f, 1, 0, 0, 0});
    model_set(model, "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/ROTATION", "%d",
              add_filtered_shorts(model, "VEC4", "QUATERNION", filtered));
    uint8_t packed[1024];
    size_t size = meshopt_encodeIndexBuffer(packed, sizeof packed, (const unsigned[]){0, 1, 2}, 3);
    int view = add_meshopt_view(model, "EXT", packed, size, "'mode': 'TRIANGLES', 'byteStride': 2");
    model_set(
        model, PRIMITIVE "/indices", "%d",
        model_add(model, "accessors", "{'bufferView': %d, 'type': 'SCALAR', 'componentType': 5123, 'count': 3}", view));
    assert_loads(model);
    assert_near(model->scene.meshes[0].normals[1].x, 0.6, 1e-4);
    assert_near(model->scene.meshes[0].normals[1].z, -0.8, 1e-4);
    assert_near(model_corner(model, 1, 1).x, 0.28, 1e-4);
    assert_near(model_corner(model, 1, 1).y, 0.96, 1e-4);

    model_set(model, PRIMITIVE "/attributes/COLOR_0", "%d", add_filtered_shorts(model, "VEC4", "COLOR", filtered));
    assert_refused(model, "filter COLOR is not supported");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MODEL_TEST(sparse_entries_lie_over_data_or_zeros),
        MODEL_TEST(the_last_interleaved_element_needs_no_padding),
        MODEL_TEST(integers_are_normalized_or_kept),
        MODEL_TEST(strips_and_fans_face_one_way),
        MODEL_TEST(what_makes_no_triangle_is_skipped),
        MODEL_TEST(bad_indices_and_attributes_are_refused),
        MODEL_TEST(only_a_position_that_is_not_finite_is_fatal),
        MODEL_TEST(vertex_colours_become_rgba),
        MODEL_TEST(tangents_count_only_beside_normals),
        MODEL_TEST(large_accessors_are_read_whole),
        MODEL_TEST(a_small_primitive_keeps_only_its_own_vertices),
        MODEL_TEST(draco),
        MODEL_TEST(quantized_draco),
        MODEL_TEST(meshopt),
        MODEL_TEST(meshopt_directions_rotations_and_triangles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
