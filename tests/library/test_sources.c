/* Scenes from memory and from arrays. */
#include "fixtures.h"

#define MODEL                                                                                                          \
    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1, 'material': 0}]}],"                      \
    "'materials': [{'doubleSided': true, 'pbrMetallicRoughness': {'baseColorFactor': [0.5, 0.25, 1, 1],"               \
    " 'metallicFactor': 0, 'roughnessFactor': 0.5}}], 'nodes': [{'mesh': 0, 'translation': [1, 2, 3]}]"

static Pixels picture_of_file(const char *path) {
    fluence_report *report = fluence_report_create(true);
    fluence_scene *scene = fluence_scene_load(path, NULL, report);
    Pixels pixels = picture_of(scene, report);
    fluence_scene_destroy(scene);
    fluence_report_destroy(report);
    return pixels;
}

static void memory_reads_only_the_folders_that_are_allowed(void **state) {
    (void)state;
    write_square_gltf("model.gltf", MODEL);
    Pixels expected = picture_of_file("model.gltf");
    char text[4096];
    size_t size = workspace_read("model.gltf", text, sizeof text);

    fluence_report *report = fluence_report_create(false);
    assert_null(fluence_scene_from_memory(text, size, "model.gltf", NULL, report));
    assert_contains(fluence_report_error(report), "model.gltf: buffers[0].uri");
    assert_contains(fluence_report_error(report), "--allow-path");
    fluence_report_destroy(report);

    report = fluence_report_create(true);
    fluence_scene_options options = {.allowed_paths = (const char *[]){"."}, .allowed_path_count = 1};
    fluence_scene *scene = fluence_scene_from_memory(text, size, NULL, &options, report);
    memset(text, 0, sizeof text);
    assert_memory_equal(picture_of(scene, report).values, expected.values, sizeof expected);
    assert_true(fluence_scene_has_input(scene, "square.bin"));
    fluence_scene_destroy(scene);
    fluence_report_destroy(report);
}

/* The pages of a file this large would be dropped as they were read. */
static void a_large_text_is_left_whole(void **state) {
    (void)state;
    const size_t size = 150 << 20, brackets = 4096;
    char *text = memset(malloc(size), ' ', size);
    stpcpy(text, "{\"nodes\":")[0] = ' ';
    memset(text + size - brackets, '[', brackets);
    fluence_report *report = fluence_report_create(false);
    assert_null(fluence_scene_from_memory(text, size, NULL, NULL, report));
    assert_contains(fluence_report_error(report), "nested too deeply");
    assert_null(memchr(text, 0, size));
    fluence_report_destroy(report);
    free(text);
}

static void bad_memory_is_refused(void **state) {
    (void)state;
    const struct {
        const char *bytes;
        size_t size;
        const char *error;
    } cases[] = {{NULL, 9, "memory: the pointer to its bytes is NULL"},
                 {"", 0, "memory: the file is empty"},
                 {"glTF\2\0\0\0\xff\0\0\0", 12, "memory: the file is cut short"},
                 {"{\"asset\": 1234", 12, "memory: line 1: invalid JSON"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fluence_report *report = fluence_report_create(false);
        assert_null(fluence_scene_from_memory(cases[i].bytes, cases[i].size, NULL, NULL, report));
        assert_contains(fluence_report_error(report), cases[i].error);
        fluence_report_destroy(report);
    }
}

/* The same as MODEL. */
typedef struct Model {
    float positions[12], uvs[8];
    uint32_t indices[6];
    uint8_t texels[8];
    fluence_mesh mesh;
    fluence_texture texture;
    fluence_material material;
    fluence_instance instance;
    fluence_arrays arrays;
    fluence_scene_options options;
} Model;

static void make_model(Model *m) {
    *m = (Model){.texels = {255, 0, 0, 255, 0, 255, 0, 255},
                 .mesh = {4, 2, m->positions, m->indices, .uvs = m->uvs},
                 .texture = {2, 1, m->texels, .nearest = true},
                 .material = fluence_default_material(),
                 .instance.transform = {{1, 0, 0, 1}, {0, 1, 0, 2}, {0, 0, 1, 3}},
                 .arrays = {&m->mesh, &m->instance, &m->material, &m->texture, 1, 1, 1, 1}};
    memcpy(m->positions, SQUARE_POSITIONS, sizeof m->positions);
    memcpy(m->indices, SQUARE_INDICES, sizeof m->indices);
    memcpy(m->uvs, SQUARE_UVS, sizeof m->uvs);
    m->material.base_color[0] = 0.5f;
    m->material.base_color[1] = 0.25f;
}

/* Also shows that the scene keeps nothing of the caller's. */
static Pixels picture_of_model(Model *model) {
    fluence_report *report = fluence_report_create(true);
    fluence_scene *scene = fluence_scene_from_arrays(&model->arrays, &model->options, report);
    memset(model, 0xff, sizeof *model);
    Pixels pixels = picture_of(scene, report);
    fluence_scene_destroy(scene);
    fluence_report_destroy(report);
    return pixels;
}

static void arrays_give_the_bytes_of_the_same_gltf(void **state) {
    (void)state;
    write_square_gltf("model.gltf", MODEL);
    Model model;
    make_model(&model);
    assert_memory_equal(picture_of_model(&model).values, picture_of_file("model.gltf").values, sizeof(Pixels));
}

static void a_texture_lies_left_to_right(void **state) {
    (void)state;
    Model model;
    make_model(&model);
    model.material.unlit = true;
    model.material.base_color_texture = 0;
    Pixels pixels = picture_of_model(&model);
    const float *left = &pixels.values[3 * (SIDE * SIDE / 2 + SIDE / 2 - 3)], *right = left + 3 * 6;
    for (int channel = 0; channel < 3; channel++) {
        assert_near(left[channel], channel == 0 ? 0.5 : 0, 1e-5);
        assert_near(right[channel], channel == 1 ? 0.25 : 0, 1e-5);
    }
}

static void assert_refused(const Model *model, bool strict, const char *error) {
    fluence_report *report = fluence_report_create(strict);
    assert_null(fluence_scene_from_arrays(&model->arrays, &model->options, report));
    assert_contains(fluence_report_error(report), error);
    fluence_report_destroy(report);
}

#define REFUSED(strict, change, error) (make_model(&m), (change), assert_refused(&m, strict, error))

static void bad_arrays_are_refused_by_name(void **state) {
    (void)state;
    Model m;
    REFUSED(false, m.indices[5] = 4, "arrays: meshes[0].indices: index 4 is past the mesh's 4 vertices");
    REFUSED(false, m.mesh.indices = NULL, "meshes[0].indices: without them, 2 triangles need 6 vertices");
    REFUSED(false, m.positions[7] = NAN, "meshes[0].positions: a position is NaN or infinite");
    REFUSED(false, m.mesh.positions = NULL, "meshes[0]: it needs positions");
    REFUSED(false, m.mesh.triangle_count = 0, "meshes[0]: it needs positions and at least one triangle");
    REFUSED(false, m.mesh.triangle_count = 0x55555556, "meshes[0]: it has over");
    REFUSED(false, m.instance.mesh = 1, "instances[0].mesh: there is no meshes[1]");
    REFUSED(false, m.instance.material = 7, "instances[0].material: there is no materials[7]");
    REFUSED(false, m.instance.transform[1][1] = NAN, "instances[0].transform");
    REFUSED(false, m.instance.transform[0][0] = 3e38, "past the range of a float");
    REFUSED(false, m.material.normal_texture = 1, "materials[0].normal_texture: there is no textures[1]");
    REFUSED(false, m.material.emission[2] = INFINITY, "materials[0].emission: it is NaN or infinite");
    REFUSED(false, m.material.alpha_mode = 3, "materials[0].alpha_mode");
    REFUSED(false, m.texture.texels = NULL, "textures[0]: it has no texels");
    REFUSED(false, m.texture.width = 40000, "textures[0]: it is 40000x1");
    REFUSED(false, m.texture.wrap = 3, "textures[0].wrap");
    REFUSED(false, m.arrays.materials = NULL, "materials: there should be 1, but the pointer is NULL");
    REFUSED(false, m.arrays.instance_count = 0, "nothing to draw");
    REFUSED(false, m.options.animated = true, "no scenes, variants or animations");
}

static void doubtful_arrays_warn(void **state) {
    (void)state;
    Model m;
    REFUSED(true, m.material.roughness = 2, "materials[0].roughness: 2 is out of range, so 1 is used");
    REFUSED(true, m.uvs[0] = NAN, "meshes[0].uvs: NaN or infinity is read as 0");
    REFUSED(true, (m.mesh.uvs = NULL, m.material.base_color_texture = 0), "instances[0]: its mesh lacks the UVs");

    fluence_report *report = fluence_report_create(false);
    fluence_scene *scene = fluence_scene_from_arrays(&m.arrays, NULL, report);
    picture_of(scene, report);
    assert_string_equal(fluence_report_message(report, 0).code, "missing-uv-set");
    fluence_scene_destroy(scene);
    fluence_report_destroy(report);
}

static Pixels picture_under(fluence_environment sky, fluence_report *report) {
    fluence_scene *scene = fluence_scene_load("square.gltf", &(fluence_scene_options){.environment = sky}, report);
    Pixels pixels = picture_of(scene, report);
    assert_true(fluence_scene_has_input(scene, "sky.hdr"));
    fluence_scene_destroy(scene);
    return pixels;
}

static void a_shared_sky_gives_the_bytes_of_its_file(void **state) {
    (void)state;
    write_square_gltf("square.gltf", "'nodes': [{'mesh': 0}],"
                                     " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1}]}]");
    workspace_write("sky.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x60\x40\x86\x40\x60\x80\x80");
    fluence_report *report = fluence_report_create(false);
    fluence_sky *shared = fluence_sky_load("sky.hdr", 0, report);
    assert_non_null(shared);
    for (int i = 0; i < 4; i++) {
        fluence_environment sky = {FLUENCE_ENVIRONMENT_FILE, "sky.hdr",
                                   .has_strength = true,     .strength = i == 2 ? 1 : 3,
                                   .has_rotation = true,     .rotation = 50 * (float)i};
        Pixels expected = picture_under(sky, report);
        sky.file = NULL;
        sky.sky = shared;
        Pixels found = picture_under(sky, report);
        assert_true(relative_difference(&expected, &found) == 0);
    }
    fluence_sky_destroy(shared);
    assert_null(fluence_sky_load(NULL, 0, report));
    assert_contains(fluence_report_error(report), "not named");
    fluence_report_destroy(report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(memory_reads_only_the_folders_that_are_allowed),
        cmocka_unit_test(a_large_text_is_left_whole),
        cmocka_unit_test(bad_memory_is_refused),
        workspace_test(arrays_give_the_bytes_of_the_same_gltf),
        cmocka_unit_test(a_texture_lies_left_to_right),
        cmocka_unit_test(bad_arrays_are_refused_by_name),
        cmocka_unit_test(doubtful_arrays_warn),
        workspace_test(a_shared_sky_gives_the_bytes_of_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
