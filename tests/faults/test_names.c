/* A name from a file stays text on every way out. */
#include "support/program.h"

#include <fluence/fluence.h>
#include <glob.h>
#include <jansson.h>

/* Escape, a new line, the C1 introducer, a right-to-left override, quotes, formats and a way up. */
#define NAME "../../a\033[2J\n\xc2\x9b\xe2\x80\xae\"\\%n%s\xc3\xa9" /* NOLINT(misc-misleading-bidirectional) */
#define SHOWN "a?[2J???\"\\%n%s\xc3\xa9"
/* A file's own name need not be UTF-8. */
#define MODEL "m\033\x9b\xff%n.gltf"
#define SMALL " --device cpu --tracer wide --res 4x4 --spp 1"

static const char TRIANGLE[] =
    "{\"asset\": {\"version\": \"2.0\"}, \"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0},"
    " \"material\": 0}]}], \"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\":"
    " \"VEC3\"}], \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}], \"buffers\": [{\"byteLength\": 36, \"uri\":"
    " \"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}";

static char out[8192], err[8192];

static void write_json(const char *path, json_t *root) {
    assert_int_equal(json_dump_file(root, path, 0), 0);
    json_decref(root);
}

static void write_model(void) {
    json_t *model = json_loads(TRIANGLE, 0, NULL);
    json_object_update_new(model, json_pack("{s[s] s[{ss}] s[{ss si} {ss si s[fff]}] s[{ss s{sf}}]}", "extensionsUsed",
                                            NAME, "materials", "name", NAME, "nodes", "name", NAME, "mesh", 0, "name",
                                            NAME, "camera", 0, "translation", 0.3, 0.3, 1.0, "cameras", "type",
                                            "perspective", "perspective", "yfov", 0.2));
    write_json(MODEL, model);
}

static void assert_harmless(const char *text) {
    assert_null(strpbrk(text, "\033\x9b\xae\xff"));
}

static void run_expecting(int status, const char *line) {
    assert_int_equal(program_finish(program_start(PROGRAM, line, "err")), status);
    workspace_read("out", out, sizeof out);
    workspace_read("err", err, sizeof err);
    assert_harmless(out);
    assert_harmless(err);
}

/* The string that the keys lead to, in the JSON that `text` starts with. A key that is a digit is an index. */
static const char *string_at(const char *text, const char *const *keys) {
    static char found[1024];
    json_t *root = json_loads(text, JSON_DISABLE_EOF_CHECK, NULL), *value = root;
    for (; *keys; keys++)
        value = json_is_array(value) ? json_array_get(value, (size_t)(**keys - '0')) : json_object_get(value, *keys);
    assert_true(json_is_string(value));
    snprintf(found, sizeof found, "%s", json_string_value(value));
    json_decref(root);
    return found;
}

#define STRING_AT(text, ...) string_at(text, (const char *[]){__VA_ARGS__, NULL})

static const char *harmless_file(const char *path) {
    workspace_read(path, out, sizeof out);
    assert_harmless(out);
    return out;
}

static void only_what_could_mislead_is_replaced(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"\t\r\x7f ~", "??? ~"},
        {"\xc2\x80\xc2\x9f\xc2\xa0", "??\xc2\xa0"},
        {"\xd8\x9c\xe2\x80\x8f\xe2\x80\xa8\xe2\x81\xa9", "????"},
        {"\xd7\x90\xe6\x97\xa5\xf0\x9f\x8c\x8d", "\xd7\x90\xe6\x97\xa5\xf0\x9f\x8c\x8d"},
        {"\xc0\x9b|\xe0\x80\x9b", "??|???"},           /* Too long. */
        {"\xed\xa0\x80|\xf4\x90\x80\x80", "???|????"}, /* A surrogate, and past the last. */
        {"\xe6\x97|\xf0\x9f", "??|??"},                /* Cut short. */
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        snprintf(out, sizeof out, "%s", cases[i][0]);
        fluence_make_printable(out);
        assert_string_equal(out, cases[i][1]);
    }
}

static void on_a_terminal(void **state) {
    (void)state;
    write_model();
    run_expecting(0, "info " MODEL);
    assert_contains(out, SHOWN);
    assert_contains(out, "m???%n.gltf");
    assert_contains(strstr(err, "warning: "), SHOWN);
    run_expecting(1, "render " MODEL " --strict" SMALL);
    assert_contains(strstr(err, "error: "), SHOWN);
    assert_int_equal(mkdir("scenes", 0700), 0);
    workspace_write("scenes/\033\x9b%n.json", "{}");
    run_expecting(0, "--list");
    assert_contains(out, "??%n");
}

static void in_json(void **state) {
    (void)state;
    write_model();
    run_expecting(0, "info --json " MODEL);
    assert_string_equal(STRING_AT(out, "cameras", "0"), NAME);
    assert_string_equal(STRING_AT(out, "path"), "m???%n.gltf");
    assert_contains(STRING_AT(out, "warnings", "0", "message"), SHOWN);

    run_expecting(0, "render " MODEL SMALL " --aov node -o a.npy -o a.exr --stats stats.json");
    assert_contains(STRING_AT(harmless_file("stats.json"), "warnings", "0", "message"), SHOWN);
    assert_string_equal(STRING_AT(harmless_file("a.ids.json"), "node", "1"), NAME);
    assert_string_equal(STRING_AT(out, "material", "1"), NAME);

    static const char attribute[] = "idNames\0string";
    const char *table = memmem(out, workspace_read("a.exr", out, sizeof out), attribute, sizeof attribute);
    assert_non_null(table);
    table += sizeof attribute + sizeof(uint32_t);
    assert_harmless(table);
    assert_string_equal(STRING_AT(table, "node", "1"), NAME);
}

static void in_an_automatic_name(void **state) {
    (void)state;
    char long_name[400] = "";
    memset(long_name, 'x', sizeof long_name - 1);
    const char *const names[] = {NAME, "/../../b", "..", "", long_name};
    for (int i = 0; i < 5; i++) {
        write_json("scene.json", json_pack("{s{} s[] s{s[ii] si si si ss s[iii] s[iii] s[iii]}}", "Materials",
                                           "Objects", "Camera", "RES", 2, 2, "FOVY", 90, "ITERATIONS", 1, "DEPTH", 1,
                                           "FILE", names[i], "EYE", 0, 0, 1, "LOOKAT", 0, 0, 0, "UP", 0, 1, 0));
        run_expecting(0, "render scene.json" SMALL);
        assert_int_equal(workspace_count("img/auto_saved"), i + 1);
    }
    glob_t found;
    assert_int_equal(glob("img/auto_saved/.._.._a*.png", 0, NULL, &found), 0);
    assert_contains(found.gl_pathv[0], SHOWN);
    globfree(&found);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_could_mislead_is_replaced),
        workspace_test(on_a_terminal),
        workspace_test(in_json),
        workspace_test(in_an_automatic_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
