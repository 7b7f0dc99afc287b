/* Loading through the public interface, in a fresh folder, with the last result kept for inspection. */
#pragma once

#include "scene/points.h"
#include "scene/scene.h"
#include "support/workspace.h"

#define assert_color(found, red, green, blue) assert_near(vec3_length(vec3_sub(found, vec3(red, green, blue))), 0, 1e-6)

static Report *report;
static Scene *scene;

static inline void forget_load(void) {
    fluence_scene_destroy(scene);
    fluence_report_destroy(report);
    scene = NULL;
    report = NULL;
}

static inline int loading_leave(void **state) {
    forget_load();
    return workspace_leave(state);
}

#define loading_test(test) cmocka_unit_test_setup_teardown(test, workspace_enter, loading_leave)

static inline void try_load(const char *name, const fluence_scene_options *options) {
    forget_load();
    report = fluence_report_create(false);
    scene = fluence_scene_load(name, options, report);
}

static inline void load(const char *name, const fluence_scene_options *options) {
    try_load(name, options);
    if (!scene) {
        fail_msg("%s", fluence_report_error(report));
        abort(); /* fail_msg does not return, but does not say so. */
    }
}

static inline void assert_refused(const char *name, const fluence_scene_options *options, const char *cause) {
    try_load(name, options);
    assert_null(scene);
    assert_contains(fluence_report_error(report), cause);
}

/* NULL if the last load gave none with that code. */
static inline const char *message(const char *code) {
    for (size_t i = 0; i < fluence_report_message_count(report); i++)
        if (strcmp(fluence_report_message(report, i).code, code) == 0)
            return fluence_report_message(report, i).text;
    return NULL;
}

/* Single quotes become double ones. */
PRINTF_LIKE(2) static inline void write_json(const char *path, const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *c = text; (c = strchr(c, '\''));)
        *c = '"';
    workspace_write(path, text);
}

/* A glass triangle with corners at the origin, +X and +Y. `nodes` may use mesh 0, camera 0 and a 683 cd spot. */
static inline void write_model(const char *path, const char *nodes, const char *extras) {
    write_json(path,
               "{'asset': {'version': '2.0'}, 'nodes': [%s], 'extras': {%s},"
               " 'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'spot', 'spot': {}, 'intensity': 683}]}},"
               " 'cameras': [{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 1, 'aspectRatio': 2}}],"
               " 'materials': [{'extensions': {'KHR_materials_transmission': {'transmissionFactor': 1}}}],"
               " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0}]}],"
               " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}],"
               " 'bufferViews': [{'buffer': 0, 'byteLength': 36}], 'buffers': [{'byteLength': 36, 'uri':"
               " 'data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA'}]}",
               nodes, extras);
}

#define MESH_NODE "{'mesh': 0}"
#define CAMERA_NODE "{'camera': 0}"
#define LIGHT_NODE "{'translation': [1, 0, 0], 'extensions': {'KHR_lights_punctual': {'light': 0}}}"
