/* Containers, URIs, confinement and extensions. */
#include "gltf/model.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void assert_triangle(const Model *model) {
    assert_xyz(model_corner(model, 0, 1), 1, 0, 0);
    assert_xyz(model_corner(model, 0, 2), 0, 1, 0);
}

static void text_with_a_byte_order_mark_and_real_counts(void **state) {
    static const char TEXT[] =
        "\xef\xbb\xbf{\"asset\": {\"version\": \"2.0\"},\r\n\"nodes\": [{\"mesh\": 0.0}],"
        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"material\": null}]}],"
        "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"type\": \"VEC3\", \"count\": 3e0}],"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"
        "\"buffers\": [{\"uri\": \"a.bin\", \"byteLength\": 36}]}";
    Model *model = *state;
    model_write(model, "a.bin", model->blob, model->blob_size);
    model_write(model, "marked.gltf", TEXT, strlen(TEXT));
    assert_loaded(model, model_load_file(model, "marked.gltf"));
    assert_triangle(model);
}

static void data_uris(void **state) {
    Model *model = *state;
    const char *const types[] = {"application/octet-stream", "application/gltf-buffer"};
    for (int i = 0; i < 2; i++) {
        model_set(model, "buffers/0/uri", "'data:%s;base64,AAAAAAAAAAAAAAAAAACAPwAA\\nAAAAAAAAAAAAAAAAgD8AAAAA'",
                  types[i]);
        assert_loads(model);
        assert_triangle(model);
    }
    model_set(model, "buffers/0/uri", "'data:;base64,AA*A'");
    assert_refused(model, "buffers[0].uri: the data URI is malformed");
}

/* These are kept from the JSON parser, unless they hold a percent sign. */
static void long_data_uris(void **state) {
    Model *model = *state;
    const char *const cases[][2] = {{"AAAA", NULL},           {"AA==", NULL},     {"AA\\nAA", NULL},
                                    {"A\\\\AA", "malformed"}, {"AA%3D%3D", NULL}, {"A*AA", "malformed"},
                                    {"AAA~u00253D", NULL}};
    char zeros[2001] = "";
    memset(zeros, 'A', sizeof zeros - 1);
    model_set(model, "accessors/0/byteOffset", "1500");
    model_set(model, "bufferViews/0/byteLength", "1536");
    model_set(model, "extras", "'\\\"data:;base64,%s'", zeros);
    model_set(model, "asset/copyright", "'data:;base64,%s'", zeros);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        model_set(model, "buffers/0",
                  "{'byteLength': 1536, 'uri': 'data:;base64,%sAAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA%s'}",
                  zeros, cases[i][0]);
        char *text = model_json(model);
        char *backslash = strchr(text, '~'); /* Jansson would not write this escape. */
        if (backslash)
            *backslash = '\\';
        model_write(model, "long.gltf", text, strlen(text));
        free(text);
        assert_int_equal(model_load_file(model, "long.gltf"), !cases[i][1]);
        if (cases[i][1])
            assert_contains(fluence_report_error(model->report), cases[i][1]);
        else
            assert_triangle(model);
    }
}

static void uris_are_decoded_once(void **state) {
    Model *model = *state;
    const char *const cases[][2] = {{"a%20b.bin", "model/a b.bin"},        {"c d+e.bin", "model/c d+e.bin"},
                                    {"sub/%C3%A9.bin", "model/sub/é.bin"}, {"%2520.bin", "model/%20.bin"},
                                    {"100%.bin", "model/100%.bin"},        {"sub\\\\w.bin", "model/sub/w.bin"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        model_set(model, "buffers/0/uri", "'%s'", cases[i][0]);
        assert_refused(model, "No such file");
        model_write(model, cases[i][1], model->blob, model->blob_size);
        assert_loads(model);
        assert_triangle(model);
    }
}

static void every_truncation_of_a_glb_is_refused(void **state) {
    Model *model = *state;
    size_t size = 0;
    uint8_t *glb = model_glb(model, &size);
    for (size_t length = 0; length <= size; length++) {
        model_write(model, "cut.glb", glb, length);
        assert_int_equal(model_load_file(model, "cut.glb"), length == size);
    }
    free(glb);
    assert_triangle(model);
}

static void other_versions_and_stand_ins_are_named(void **state) {
    Model *model = *state;
    model_set(model, "asset/version", "'1.0'");
    assert_refused(model, "this is glTF 1.0");
    static const char POINTER[] = "version https://git-lfs.github.com/spec/v1\n";
    model_write(model, "pointer.glb", POINTER, strlen(POINTER));
    assert_false(model_load_file(model, "pointer.glb"));
    assert_contains(fluence_report_error(model->report), "git lfs pull");
}

static void paths_outside_the_folder_need_permission(void **state) {
    Model *model = *state;
    static char private_folder[MODEL_PATH_SIZE];
    char absolute[MODEL_PATH_SIZE];
    snprintf(private_folder, sizeof private_folder, "%s", model_path(model, "model-private"));
    snprintf(absolute, sizeof absolute, "%s", model_path(model, "model-private/data.bin"));
    model_write(model, "model-private/data.bin", model->blob, model->blob_size);
    assert_loads(model);
    assert_int_equal(symlink(absolute, model_path(model, "model/link.bin")), 0);
    assert_int_equal(symlink(private_folder, model_path(model, "model/linked")), 0);

    const char *const uris[] = {absolute, "../model-private/data.bin", "%2e%2e/model-private/data.bin", "link.bin",
                                "linked/data.bin"};
    static const char *const allowed[] = {private_folder};
    model->options.allowed_paths = allowed;
    for (size_t i = 0; i < sizeof uris / sizeof *uris; i++) {
        model_set(model, "buffers/0/uri", "'%s'", uris[i]);
        model->options.allowed_path_count = 0;
        assert_refused(model, "--allow-path /");
        model->options.allowed_path_count = 1;
        assert_loads(model);
        assert_triangle(model);
    }
}

static void an_image_outside_the_folder_is_an_error_too(void **state) {
    Model *model = *state;
    model_write(model, "private.png", "x", 1);
    model_set(model, "images", "[{'uri': '../private.png'}]");
    model_set(model, "textures", "[{'source': 0}]");
    model_set(model, "materials", "[{'normalTexture': {'index': 0}}]");
    model_set(model, PRIMITIVE "/material", "0");
    assert_refused(model, "--allow-path");
}

static void a_file_in_memory_has_no_folder_of_its_own(void **state) {
    Model *model = *state;
    size_t size = 0;
    uint8_t *glb = model_glb(model, &size);
    model->options.contents = (Bytes){glb, size};
    assert_loaded(model, model_load_file(model, "absent/scene.glb"));
    free(glb);
    assert_triangle(model);
    assert_null(model->scene.inputs);

    model_write(model, "model/data.bin", model->blob, model->blob_size);
    model_set(model, "buffers/0/uri", "'data.bin'");
    glb = model_glb(model, &size);
    model->options.contents = (Bytes){glb, size};
    assert_refused(model, "outside the allowed paths");
    static const char *allowed[1];
    allowed[0] = model->folder;
    model->options.allowed_paths = allowed;
    model->options.allowed_path_count = 1;
    assert_loads(model);
    assert_triangle(model);
    free(glb);
}

static void urls_are_not_followed(void **state) {
    Model *model = *state;
    model_set(model, "buffers/0/uri", "'file://%s/a.bin'", model->folder);
    assert_refused(model, "is not fetched");
}

static void declared_sizes_must_be_there(void **state) {
    Model *model = *state;
    model_set(model, "accessors/0/count", "2000000000");
    assert_refused(model, "accessors[0]: its 2000000000 elements end at byte 24000000000");
    model_set(model, "bufferViews/0/byteOffset", "4294967280");
    assert_refused(model, "bufferViews[0]: it ends at byte 4294967316");
    model_set(model, "buffers/0/byteLength", "1099511627776");
    assert_refused(model, "buffers[0].byteLength");
    model_set(model, "accessors/0/bufferView", "null");
    assert_refused(model, "too many for an accessor with no bufferView");
}

static void messages_name_the_element(void **state) {
    Model *model = *state;
    model_set(model, "accessors/0/count", "'three'");
    assert_refused(model, "scene.glb: accessors[0].count: expected an integer, found a string");
    model_set(model, "accessors/0/count", "2.5");
    assert_refused(model, "found 2.5");
    model_set(model, "accessors/0/count", "null");
    assert_refused(model, "accessors[0].count: required");
    model_set(model, "nodes/0/mesh", "1");
    assert_refused(model, "nodes[0].mesh: there is no meshes[1]");
    model_set(model, "nodes/0/scale", "[1, 1e300, 1]");
    assert_refused(model, "nodes[0].scale[1]: 1e+300 is too large");
    model_set(model, "nodes/0/scale", "[1, 1]");
    assert_refused(model, "nodes[0].scale: expected 3 numbers, found 2");
}

static void unsupported_extensions(void **state) {
    Model *model = *state;
    model_set(model, "extensionsUsed", "['KHR_texture_transform', 'EXT_%%s_unheard_of']");
    assert_loads(model);
    assert_contains(model_warning(model, "unsupported-extension"), "EXT_%s_unheard_of");
    model->strict = true;
    assert_refused(model, "EXT_%s_unheard_of");
    model->strict = false;
    model_set(model, "extensionsRequired", "['EXT_needed']");
    assert_refused(model, "extensionsRequired: EXT_needed");
}

static void pbrt_extras(void **state) {
    Model *model = *state;
    model_set(model, "extras/pbrt/render", "{'resolution': [640, 480], 'max_depth': 5}");
    model_set(model, "extras/pbrt/light_sources",
              "[{'pbrt': 'infinite', 'source': 'maps/sky.exr'}, {'pbrt': 'infinite'},"
              " {'pbrt': 'distant', 'radiance_rgb': [1, 2, 3], 'from': [2, 0, 0], 'to': [0, 0, 0],"
              "  'pbrt_transform': [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 5, 5, 5, 1]}]");
    assert_loads(model);
    assert_true(model->hints.width == 640 && model->hints.height == 480 && model->hints.depth == 6);
    assert_int_equal(model->hints.sun_count, 1);
    assert_xyz(model->hints.suns[0].direction, 0, -1, 0);
    assert_xyz(model->hints.suns[0].intensity, 1, 2, 3);
    assert_false(model->hints.has_sky);
    assert_contains(model_warning(model, "missing-sky"), "../source/maps/sky.latlong.exr");

    model_write(model, "source/maps/sky.latlong.exr", "x", 1);
    assert_loads(model);
    assert_true(model->hints.has_sky);
    assert_contains(model->hints.sky_file, "/source/maps/sky.latlong.exr");

    model_write(model, "private.latlong.exr", "x", 1);
    model_set(model, "extras/pbrt/light_sources/0/source", "'../private.exr'");
    assert_refused(model, "--allow-path");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MODEL_TEST(text_with_a_byte_order_mark_and_real_counts),
        MODEL_TEST(data_uris),
        MODEL_TEST(long_data_uris),
        MODEL_TEST(uris_are_decoded_once),
        MODEL_TEST(every_truncation_of_a_glb_is_refused),
        MODEL_TEST(other_versions_and_stand_ins_are_named),
        MODEL_TEST(paths_outside_the_folder_need_permission),
        MODEL_TEST(an_image_outside_the_folder_is_an_error_too),
        MODEL_TEST(a_file_in_memory_has_no_folder_of_its_own),
        MODEL_TEST(urls_are_not_followed),
        MODEL_TEST(declared_sizes_must_be_there),
        MODEL_TEST(messages_name_the_element),
        MODEL_TEST(unsupported_extensions),
        MODEL_TEST(pbrt_extras),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
