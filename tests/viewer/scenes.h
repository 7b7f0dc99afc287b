/* Small scenes for the viewer's tests, and the check that a command gives a file again. */
#pragma once

#include "support/program.h"

/* A ball of radius 1 at the origin, seen from 6 along +Z, before a wall whose face is at z = -4. */
static inline void write_ball(const char *path, const char *name, const char *size, const char *camera_keys) {
    char text[2048];
    snprintf(text, sizeof text,
             "{'Camera': {'RES': [%s], 'FOVY': 40, 'ITERATIONS': 4, 'DEPTH': 3, 'FILE': '%s', %s"
             "  'EYE': [0, 0, 6], 'LOOKAT': [0, 0, 0], 'UP': [0, 1, 0]},"
             " 'Environment': {'RGB': [0.6, 0.7, 0.9]},"
             " 'Materials': {'red': {'TYPE': 'Diffuse', 'RGB': [0.8, 0.2, 0.1]}},"
             " 'Objects': ["
             "  {'TYPE': 'sphere', 'MATERIAL': 'red', 'TRANS': [0, 0, 0], 'ROTAT': [0, 0, 0], 'SCALE': [2, 2, 2]},"
             "  {'TYPE': 'cube', 'MATERIAL': 'red', 'TRANS': [0, 0, -5], 'ROTAT': [0, 0, 0], 'SCALE': [12, 4, 2]}]}",
             size, name, camera_keys);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    workspace_write(path, text);
}

/* A triangle that slides along X for a second, with two variants and a point light, so its exposure is metered. */
static inline void write_slider(const char *path) {
    static const float NUMBERS[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, /* times */ 0, 1, /* places */ 0, 0, 0, 0.5f, 0, 0};
    char text[] =
        "{'asset': {'version': '2.0'}, 'buffers': [{'uri': 'slider.bin', 'byteLength': 68}],"
        " 'bufferViews': [{'buffer': 0, 'byteLength': 68}],"
        " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
        "  {'bufferView': 0, 'byteOffset': 36, 'componentType': 5126, 'count': 2, 'type': 'SCALAR',"
        "   'min': [0], 'max': [1]},"
        "  {'bufferView': 0, 'byteOffset': 44, 'componentType': 5126, 'count': 2, 'type': 'VEC3'}],"
        " 'materials': [{}, {'pbrMetallicRoughness': {'baseColorFactor': [0, 1, 0, 1]}}],"
        " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0,"
        "  'extensions': {'KHR_materials_variants': {'mappings': [{'material': 1, 'variants': [1]}]}}}]}],"
        " 'extensions': {'KHR_materials_variants': {'variants': [{'name': '1'}, {'name': '1'}]},"
        "  'KHR_lights_punctual': {'lights': [{'type': 'point', 'intensity': 50}]}},"
        " 'nodes': [{'mesh': 0}, {'translation': [0, 0, 1], 'extensions': {'KHR_lights_punctual': {'light': 0}}}],"
        " 'animations': [{'samplers': [{'input': 1, 'output': 2}],"
        "  'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}]}]}";
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    workspace_write(path, text);
    FILE *file = fopen("slider.bin", "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(NUMBERS, sizeof NUMBERS, 1, file), 1);
    fclose(file);
}

/* In this shell, `fluence` is the program under test: that of the build, or the one in $FLUENCE_FOLDER. */
static inline pid_t shell_start(const char *line) {
    char script[8192];
    snprintf(script, sizeof script, "PATH=\"${FLUENCE_FOLDER:-$1}:$PATH\"; %s", line);
    pid_t child = 0;
    assert_int_equal(
        posix_spawnp(&child, "sh", NULL, NULL, (char *[]){"sh", "-c", script, "sh", PROGRAM_FOLDER, NULL}, environ), 0);
    return child;
}

/* The exit status, or the negated signal. */
__attribute__((format(printf, 1, 2))) static inline int shell(const char *format, ...) {
    char line[8000];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    return program_finish(shell_start(line));
}

static inline void assert_command_gives(const char *command, const char *path) {
    assert_int_equal(setenv("SAVED", path, 1), 0);
    if (shell("%s -o again.png >again.log 2>&1 && cmp again.png \"$SAVED\" || ! cat again.log", command) != 0)
        fail_msg("%s is not the picture of: %s", path, command);
}
