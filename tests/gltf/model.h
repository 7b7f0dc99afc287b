/* Builds a glTF in a temporary folder and loads it. JSON is written with ' for ", and may hold printf formats. */
#pragma once

#include "import/gltf/gltf.h"
#include "support/test.h"

#include <jansson.h>

enum {
    MODEL_PATH_SIZE = 512,
    TYPE_INT8 = 5120,
    TYPE_UINT8 = 5121,
    TYPE_INT16 = 5122,
    TYPE_UINT16 = 5123,
    TYPE_UINT32 = 5125,
    TYPE_FLOAT = 5126
};

typedef struct Model {
    char folder[64];
    json_t *root;
    uint8_t *blob; /* Buffer 0. */
    size_t blob_size;
    GltfOptions options;
    bool strict;
    /* From the last load. */
    Scene scene;
    GltfHints hints;
    Report *report;
} Model;

/* The test's state is a Model. It starts as one triangle, (0,0,0) (1,0,0) (0,1,0), in accessor 0, mesh 0 and node 0,
 * with no scenes. */
#define MODEL_TEST(test) cmocka_unit_test_setup_teardown(test, model_setup, model_teardown)
int model_setup(void **state);
int model_teardown(void **state);

#define PRIMITIVE "meshes/0/primitives/0"

/* Sets the value at a path such as "nodes/0/scale", making objects on the way. "null" removes it. */
PRINTF_LIKE(3) void model_set(Model *model, const char *path, const char *format, ...);
/* These append to a root array and return the index. */
PRINTF_LIKE(3) int model_add(Model *model, const char *list, const char *format, ...);
int model_view(Model *model, const void *data, size_t size);
int model_accessor(Model *model, const char *type, int component_type, bool normalized, const void *data, size_t size);
/* A texture of a PNG that is one row of RGBA texels. */
int model_texture(Model *model, const uint8_t *texels, int width);

#define ARRAY(Type, ...) (const Type[]){__VA_ARGS__}, sizeof((const Type[]){__VA_ARGS__})
#define FLOATS(model, type, ...) model_accessor(model, type, TYPE_FLOAT, false, ARRAY(float, __VA_ARGS__))

/* Names are relative to the temporary folder. The path lasts until the next call. */
const char *model_path(const Model *model, const char *name);
void model_write(const Model *model, const char *name, const void *data, size_t size);
/* The caller frees both. */
char *model_json(const Model *model);
uint8_t *model_glb(Model *model, size_t *size);

bool model_load_file(Model *model, const char *name);
/* As model/scene.glb. */
bool model_load(Model *model);

/* The text of that warning, or NULL. */
const char *model_warning(const Model *model, const char *code);
/* In world space. */
Point model_corner(const Model *model, uint32_t instance, uint32_t corner);

#define assert_loaded(model, ok)                                                                                       \
    do {                                                                                                               \
        if (!(ok))                                                                                                     \
            fail_msg("%s", fluence_report_error((model)->report));                                                     \
    } while (0)
#define assert_loads(model) assert_loaded(model, model_load(model))

#define assert_refused(model, part)                                                                                    \
    do {                                                                                                               \
        assert_false(model_load(model));                                                                               \
        assert_contains(fluence_report_error((model)->report), part);                                                  \
    } while (0)

#define assert_xyz(found, expected_x, expected_y, expected_z)                                                          \
    do {                                                                                                               \
        assert_near((found).x, expected_x, 1e-6);                                                                      \
        assert_near((found).y, expected_y, 1e-6);                                                                      \
        assert_near((found).z, expected_z, 1e-6);                                                                      \
    } while (0)
