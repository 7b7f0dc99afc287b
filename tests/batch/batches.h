/* Small models, running a batch on them, and reading what it leaves in the folder "set". */
#pragma once

#include "support/program.h"

#include <jansson.h>
#include <signal.h>
#include <stdbool.h>

#define BATCH "batch --device cpu --out-dir set "
#define TINY BATCH "--res 8x8 --spp 2 --env 1,1,1 "

enum {
    POLL_MICROSECONDS = 2000,
    POLLS = 30000
};

#define wait_until(condition)                                                                                          \
    for (int polls = 0; !(condition); usleep(POLL_MICROSECONDS))                                                       \
    assert_true(++polls < POLLS)

static char out[8192], err[1 << 16];

static inline void write_formatted(const char *path, const char *format, ...) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    assert_int_equal(fclose(file), 0);
}

#define TRIANGLE_DATA "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"

/* The triangle (0,0,0), (1,0,0), (0,1,0), times `size`. `more` is members for the root, each with its comma. */
static inline void write_gltf(const char *path, int size, const char *buffer, const char *more) {
    write_formatted(path,
                    "{%s \"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}],"
                    " \"nodes\": [{\"mesh\": 0, \"scale\": [%d, %d, %d]}], \"materials\": [{\"doubleSided\": true}],"
                    " \"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"material\": 0}]}],"
                    " \"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}],"
                    " \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}], \"buffers\": [{\"byteLength\": 36, "
                    "\"uri\": \"%s\"}]}",
                    more, size, size, size, buffer);
}

static inline void write_model(const char *path) {
    write_gltf(path, 1, TRIANGLE_DATA, "");
}

/* A ball under a lamp. Its own size and samples decide how much memory and time it takes. */
static inline void write_scene(const char *path, int side, int samples) {
    write_formatted(
        path,
        "{\"Materials\": {\"lamp\": {\"TYPE\": \"Emitting\", \"RGB\": [1, 1, 1], \"EMITTANCE\": 4},"
        "  \"clay\": {\"TYPE\": \"Diffuse\", \"RGB\": [0.8, 0.4, 0.2]}}, \"Objects\": ["
        "  {\"TYPE\": \"cube\", \"MATERIAL\": \"lamp\", \"TRANS\": [0, 2, 1], \"ROTAT\": [0, 0, 0], \"SCALE\": [2, "
        "0.1, 2]},"
        "  {\"TYPE\": \"sphere\", \"MATERIAL\": \"clay\", \"TRANS\": [0, 0, 0], \"ROTAT\": [0, 0, 0], \"SCALE\": [2, "
        "2, 2]}],"
        " \"Camera\": {\"RES\": [%d, %d], \"FOVY\": 90, \"ITERATIONS\": %d, \"DEPTH\": 3, \"FILE\": \"ball\","
        "  \"EYE\": [0, 0, 3], \"LOOKAT\": [0, 0, 0], \"UP\": [0, 1, 0]}}",
        side, side, samples);
}

static inline void write_endless_scene(const char *path) {
    write_scene(path, 256, 4000000);
}

/* Grey, and twice as bright for each `stop`. The spaces make the size tell them apart too. */
static inline void write_sky(const char *path, int stop) {
    write_formatted(path, "#?RADIANCE\n#%*s\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x80\x80%c", stop, "",
                    127 + stop);
}

/* models/0.gltf and on. */
static inline void write_models(int count) {
    mkdir("models", 0700);
    for (int i = 0; i < count; i++) {
        char path[32];
        snprintf(path, sizeof path, "models/%d.gltf", i);
        write_gltf(path, 1 + i, TRIANGLE_DATA, "");
    }
}

static inline void finish_expecting(int expected, pid_t child) {
    int status = program_finish(child);
    workspace_read("out", out, sizeof out);
    workspace_read("err", err, sizeof err);
    if (status != expected)
        fail_msg("the program gave %d, not %d:\n%s", status, expected, err);
}

static inline void run_expecting(int expected, const char *line) {
    finish_expecting(expected, program_start(PROGRAM, line, "err"));
}

static inline bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

static inline bool have_same_bytes(const char *first, const char *second) {
    static char a[1 << 20], b[1 << 20];
    size_t size = workspace_read(first, a, sizeof a);
    assert_in_range(size, 1, sizeof a - 2);
    return size == workspace_read(second, b, sizeof b) && memcmp(a, b, size) == 0;
}

/* Every line must be JSON. The array lasts until the next call. */
static inline json_t *read_records(void) {
    static json_t *records;
    json_decref(records);
    records = json_array();
    FILE *file = fopen("set/results.jsonl", "r");
    assert_non_null(file);
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;)
        assert_int_equal(json_array_append_new(records, json_loads(line, 0, NULL)), 0);
    free(line);
    fclose(file);
    return records;
}

static inline const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* There must be just one. */
static inline json_t *record_of(const char *input) {
    json_t *records = read_records(), *found = NULL;
    for (size_t i = 0; i < json_array_size(records); i++) {
        if (strcmp(text_of(json_array_get(records, i), "input"), input) == 0) {
            assert_null(found);
            found = json_array_get(records, i);
        }
    }
    assert_non_null(found);
    return found;
}

/* A file in the folder of a model that succeeded. The path lasts for two calls. */
static inline const char *file_of(const char *input, const char *file) {
    static char paths[2][512];
    static int turn;
    const json_t *record = record_of(input);
    assert_string_equal(text_of(record, "status"), "ok");
    snprintf(paths[turn ^= 1], sizeof *paths, "set/%s/%s", text_of(record, "name"), file);
    assert_true(exists(paths[turn]));
    return paths[turn];
}

/* The folders, results.jsonl and its locks, and no draft. */
static inline void assert_set_has(int folders, int records) {
    assert_int_equal(workspace_count("set"), folders + 2);
    assert_int_equal(json_array_size(read_records()), records);
}

/* 0 while it has none. */
static inline pid_t worker_of(pid_t supervisor) {
    char path[64], children[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/children", supervisor, supervisor);
    workspace_read(path, children, sizeof children);
    return (pid_t)strtol(children, NULL, 10);
}
