/* The program as a user runs it. */
#include "support/program.h"

#include <fcntl.h>
#include <glob.h>
#include <jansson.h>
#include <signal.h>

/* A lamp of radiance (2, 1, 0.5) that fills the view. */
static const char LAMP[] =
    "{\"Materials\": {\"lamp\": {\"TYPE\": \"Emitting\", \"RGB\": [1, 0.5, 0.25], \"EMITTANCE\": 2}},"
    " \"Objects\": [{\"TYPE\": \"cube\", \"MATERIAL\": \"lamp\", \"TRANS\": [0, 0, 0], \"ROTAT\": [0, 0, 0],"
    "                \"SCALE\": [50, 50, 1]}],"
    " \"Camera\": {\"RES\": [8, 6], \"FOVY\": 90, \"ITERATIONS\": 3, \"DEPTH\": 2, \"FILE\": \"lamp\","
    "              \"EYE\": [0, 0, 4], \"LOOKAT\": [0, 0, 0], \"UP\": [0, 1, 0]}}";

/* One triangle, and an extension to warn about. */
static const char TRIANGLE[] =
    "{\"asset\": {\"version\": \"2.0\"}, \"extensionsUsed\": [\"EXT_unheard_of\"], \"scenes\": [{\"nodes\": [0]}],"
    " \"nodes\": [{\"mesh\": 0}], \"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
    " \"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}],"
    " \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}], \"buffers\": [{\"byteLength\": 36, \"uri\":"
    " \"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}]}";

static char out[8192], err[8192];

static pid_t start(char *program, const char *line, const char *error_path) {
    workspace_write("lamp.json", LAMP);
    return program_start(program, line, error_path);
}

static void run_expecting(int expected, const char *line) {
    int status = program_finish(start(PROGRAM, line, "err"));
    workspace_read("out", out, sizeof out);
    workspace_read("err", err, sizeof err);
    if (status != expected)
        fail_msg("`fluence %s` gave %d, not %d:\n%s", line, status, expected, err);
}

static int occurrences(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void assert_refused(const char *line, const char *cause) {
    run_expecting(1, line);
    assert_int_equal(occurrences(err, "error: "), 1);
    assert_contains(strstr(err, "error: "), cause);
    assert_string_equal(out, "");
}

static void assert_is_png(const char *path) {
    char signature[5];
    workspace_read(path, signature, sizeof signature);
    assert_string_equal(signature, "\x89PNG");
}

static void assert_shows_lamp(const char *path) {
    static char file[1 << 16];
    float last_pixel[3];
    size_t size = workspace_read(path, file, sizeof file);
    memcpy(last_pixel, file + size - sizeof last_pixel, sizeof last_pixel);
    assert_near(last_pixel[0], 2.0, 1e-5);
    assert_near(last_pixel[2], 0.5, 1e-5);
}

static json_t *load_json(const char *path) {
    json_t *root = json_load_file(path, 0, NULL);
    assert_non_null(root);
    return root;
}

static json_int_t integer_at(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static void describes_itself(void **state) {
    (void)state;
    run_expecting(0, "--help");
    assert_contains(out, "--tonemap NAME");
    assert_contains(out, "agx-punchy, agx, aces");
    run_expecting(0, "--version");
    assert_contains(out, "fluence ");
    run_expecting(0, "devices");
    assert_contains(out, "cpu      ready");
    assert_int_equal(mkdir("scenes", 0700), 0);
    workspace_write("scenes/glow.json", LAMP);
    run_expecting(0, "--list");
    assert_contains(out, "glow");
}

static void writes_every_output(void **state) {
    (void)state;
    run_expecting(0, "lamp.json --headless --out=new/a.pfm -o b.png -o c --exposure 9");
    assert_contains(out, "headless: 8x6, 3 spp, ");
    assert_shows_lamp("new/a.pfm");
    assert_is_png("b.png");
    assert_is_png("c.png");
}

static void names_the_output_itself(void **state) {
    (void)state;
    run_expecting(0, "render lamp.json --spp 5");
    glob_t found;
    assert_int_equal(glob("img/auto_saved/lamp.2*-*-*_*-*-*z.5samp.png", 0, NULL, &found), 0);
    assert_contains(err, found.gl_pathv[0]);
    globfree(&found);
}

static void standard_output_holds_only_what_was_sent_there(void **state) {
    (void)state;
    run_expecting(0, "render lamp.json -o /dev/stdout");
    assert_is_png("out");
    assert_contains(err, "headless: ");
    run_expecting(0, "render lamp.json -o a.png --stats /dev/stdout");
    json_decref(load_json("out"));
}

static void failures_are_one_line_and_leave_nothing(void **state) {
    (void)state;
    assert_refused("render absent.glb -o new/a.png", "absent.glb");
    assert_refused("lamp.json", "`fluence render lamp.json`");
    assert_refused("render lamp.json --spp 4\nx", "--spp: expected a whole number from 1 to 4194304, not \"4?x\"");
    assert_refused("render lamp.json --device cuda:99 -o new/a.png", "cuda");
    assert_refused("render lamp.json -o a.png -o lamp.json/b.png", "lamp.json/b.png");
    assert_refused("render lamp.json -o new/", "new/");
    assert_refused("render lamp.json -o a.png --stats a.png", "the same file");
    assert_int_equal(workspace_count("."), 3); /* The scene and the two streams. */
}

static void inputs_are_not_replaced(void **state) {
    (void)state;
    assert_refused("render lamp.json -o a.png --stats ./lamp.json", "replace the scene");
    assert_file_holds("lamp.json", LAMP);
    run_expecting(0, "render lamp.json -o sky.hdr");
    assert_int_equal(symlink("sky.hdr", "link.hdr"), 0);
    assert_refused("render lamp.json --env sky.hdr -o link.hdr", "replace the scene or one of its files");
}

/* Unused files count too: they are the user's all the same. */
static void files_that_a_scene_names_are_not_replaced(void **state) {
    (void)state;
    run_expecting(0, "render lamp.json -o sky.hdr -o a+b.png -o map7.png --stats data.bin");
    json_t *model = json_loads(TRIANGLE, 0, NULL), *scene = json_loads(LAMP, 0, NULL);
    json_object_set_new(model, "images", json_pack("[{ss} {ss}]", "uri", "a%2Bb.png", "uri", "map7.png"));
    json_array_append_new(json_object_get(model, "buffers"), json_pack("{ss}", "uri", "data.bin"));
    json_object_set_new(scene, "Environment", json_pack("{ss}", "FILE", "sky.hdr"));
    json_t *object = json_array_get(json_object_get(scene, "Objects"), 0);
    json_object_update_new(object, json_pack("{ss ss}", "TYPE", "mesh", "FILE", "model.gltf"));
    assert_true(json_dump_file(model, "model.gltf", 0) == 0 && json_dump_file(scene, "set.json", 0) == 0);
    json_decref(model);
    json_decref(scene);

    assert_refused("render model.gltf -o a+b.png", "a+b.png: writing here would replace");
    assert_refused("render model.gltf -o a.png --stats data.bin", "data.bin: writing here would replace");
    assert_refused("render model.gltf -o map#.png --frames 5:9", "map7.png: writing here would replace");
    assert_refused("render set.json -o sky.hdr", "sky.hdr: writing here would replace");
    assert_refused("render set.json -o a.png --stats model.gltf", "model.gltf: writing here would replace");
    assert_refused("render set.json -o map7.png", "map7.png: writing here would replace");
}

static void a_lens_is_not_replaced_however_it_is_named(void **state) {
    (void)state;
    run_expecting(0, "render lamp.json -o a.png --stats scenes/lenses/old.json");
    assert_refused("render lamp.json --lens old -o a.png --stats scenes/lenses/old.json", "replace the camera or lens");
    json_t *scene = json_loads(LAMP, 0, NULL);
    json_object_set_new(json_object_get(scene, "Camera"), "LENS", json_string("old"));
    assert_int_equal(json_dump_file(scene, "set.json", 0), 0);
    json_decref(scene);
    assert_refused("render set.json --lens pinhole -o a.png --stats scenes/lenses/old.json", "one of its files");
}

static void outputs_do_not_replace_each_other(void **state) {
    (void)state;
    assert_refused("render lamp.json -o new/a.png --checkpoint ./new//a.png", "replace a checkpoint");
    assert_refused("render lamp.json -o a.png --stats ./a.png", "the same file");
    assert_refused("render lamp.json -o a.png --write-camera ./a.png", "names another output");
    assert_refused("render lamp.json -o a.png --aov depth --checkpoint a.depth.npy", "replace a checkpoint");
    assert_refused("render lamp.json -o a.png --aov node --stats a.ids.json", "the same file");
    run_expecting(0, "render lamp.json -o new/a.png --aov depth --stats other/a.png");
}

static void a_camera_that_cannot_be_written_is_refused_before_rendering(void **state) {
    (void)state;
    json_t *model = json_loads(TRIANGLE, 0, NULL);
    json_object_set_new(model, "cameras",
                        json_pack("[{ss s{si si}}]", "type", "orthographic", "orthographic", "xmag", 1, "ymag", 1));
    json_object_set_new(json_array_get(json_object_get(model, "nodes"), 0), "camera", json_integer(0));
    assert_int_equal(json_dump_file(model, "flat.gltf", 0), 0);
    json_decref(model);
    assert_refused("render flat.gltf --res 8x8 -o a.png --write-camera t.json", "an orthographic camera");
    assert_refused("render lamp.json --lens gauss.50mm --strict -o a.png --write-camera t.json", "nearest pinhole");
    assert_int_not_equal(access("a.png", F_OK), 0);
}

static void a_webp_that_is_too_large_is_refused_before_rendering(void **state) {
    (void)state;
    assert_refused("render lamp.json --res 16384x1 -o a.png -o a.webp", "at most 16383 pixels a side, not 16384x1");
    assert_int_not_equal(access("a.png", F_OK), 0);
}

static void frames_are_numbered(void **state) {
    (void)state;
    run_expecting(0, "render lamp.json --frames 9:10 --fps 12.5 -o #/a.pfm -o #/b##_###.png -o #/c# --stats #/s.json");
    assert_shows_lamp("#/a.0009.pfm");
    assert_shows_lamp("#/a.0010.pfm");
    assert_is_png("#/b##_010.png");
    assert_is_png("#/c10.png");
    assert_int_equal(access("#/s.0010.json", F_OK), 0);
    assert_int_equal(workspace_count("#"), 8);
    assert_refused("render lamp.json --frames 3:2", "--frames: expected FIRST:LAST");
    assert_refused("render lamp.json --fps 30", "--fps needs --frames");
    assert_refused("render lamp.json --frames 0:1 --frame-time 1", "give one of them");
}

static void stats_hold_the_warnings_whatever_the_names(void **state) {
    (void)state;
    workspace_write("caf\xe9-\xc3\xa9.gltf", TRIANGLE);
    run_expecting(0, "render caf\xe9-\xc3\xa9.gltf --res 8x4 --spp 2 --device cpu -o a.png --stats stats.json");
    assert_int_equal(occurrences(err, "EXT_unheard_of"), 1);
    json_t *stats = load_json("stats.json");
    assert_true(integer_at(stats, "width") == 8 && integer_at(stats, "height") == 4);
    assert_true(integer_at(stats, "spp") == 2 && integer_at(stats, "triangles") == 1);
    assert_string_equal(json_string_value(json_object_get(stats, "device")), "cpu");
    const json_t *warning = json_array_get(json_object_get(stats, "warnings"), 0);
    assert_contains(json_string_value(json_object_get(warning, "message")), "caf?-\xc3\xa9.gltf");
    assert_contains(err, json_string_value(json_object_get(warning, "code")));
    assert_int_equal(integer_at(warning, "count"), 1);
    json_decref(stats);
    assert_refused("render caf\xe9-\xc3\xa9.gltf --strict", "EXT_unheard_of");
}

static void info_counts_what_is_there(void **state) {
    (void)state;
    workspace_write("triangle.gltf", TRIANGLE);
    run_expecting(0, "info triangle.gltf --json");
    json_t *info = load_json("out");
    assert_int_equal(integer_at(info, "triangles"), 1);
    assert_int_equal(json_array_size(json_object_get(info, "warnings")), 1);
    assert_near(json_real_value(json_array_get(json_object_get(info, "bounds_max"), 1)), 1.0, 1e-6);
    json_decref(info);
    run_expecting(0, "info lamp.json");
    assert_contains(out, "cubes               1\n");
}

static void timing_has_a_row_for_each_bounce(void **state) {
    (void)state;
    run_expecting(0, "render lamp.json -o a.png --timing");
    assert_contains(out, "TIMING,ms_per_sample,");
    assert_contains(out, "BOUNCE,depth,alive_in,alive_out,intersect,sort,shade,compact\nBOUNCE,0,48.0,");
}

/* Starts a render of minutes with a terminal as its standard error, and waits for the bar. */
static pid_t start_long_render(const char *output, int *terminal) {
    *terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_int_equal(unlockpt(*terminal), 0);
    char line[256];
    snprintf(line, sizeof line, "render lamp.json --device cpu --res 64x64 --spp 4194304 --stats stats.json -o %s",
             output);
    pid_t child = start(PROGRAM, line, ptsname(*terminal));
    memset(err, 0, sizeof err);
    for (size_t used = 0; !strstr(err, " left\033[K"); used++)
        assert_int_equal(read(*terminal, err + used, used + 1 < sizeof err), 1);
    return child;
}

static void a_signal_writes_what_has_been_rendered(void **state) {
    (void)state;
    const int signals[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < 2; i++) {
        int terminal = -1;
        pid_t child = start_long_render("a.pfm", &terminal);
        kill(child, signals[i]);
        assert_int_equal(program_finish(child), 0);
        close(terminal);
        assert_shows_lamp("a.pfm");
        json_t *stats = load_json("stats.json");
        assert_in_range(integer_at(stats, "spp"), 1, 4194303);
        json_decref(stats);
        assert_true(unlink("a.pfm") == 0 && unlink("stats.json") == 0);
    }
}

/* Nothing reads the pipe, so the first signal alone would never end the program. */
static void a_second_signal_kills(void **state) {
    (void)state;
#ifdef __SANITIZE_THREAD__
    skip(); /* The sanitizer holds a signal back until `open` returns. */
#endif
    assert_int_equal(mkfifo("stuck.png", 0600), 0);
    int terminal = -1, status = 0;
    pid_t child = start_long_render("stuck.png", &terminal);
    while (kill(child, SIGINT) == 0 && waitpid(child, &status, WNOHANG) == 0)
        usleep(50000);
    close(terminal);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
}

static void the_api_example_runs(void **state) {
    (void)state;
    workspace_write("triangle.gltf", TRIANGLE);
    assert_int_equal(program_finish(start(TURNTABLE, "triangle.gltf views", "err")), 0);
    assert_is_png("views/view3.png");
}

static void flags_without_effect_say_so(void **state) {
    (void)state;
    run_expecting(0, "render lamp.json --device cpu --max-memory 1G --optix-validate --samples 0:3 --checkpoint part");
    assert_contains(err, "note: --max-memory has no effect");
    assert_contains(err, "note: --optix-validate has no effect");
    run_expecting(0, "merge part --background white -o a.png");
    assert_contains(err, "note: --background has no effect");
    run_expecting(0, "render lamp.json --device cpu --transparent --samples 0:3 --checkpoint clear");
    assert_null(strstr(err, "no effect"));
    run_expecting(0, "merge clear --background white -o a.png");
    assert_null(strstr(err, "no effect"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(flags_without_effect_say_so),
        workspace_test(describes_itself),
        workspace_test(writes_every_output),
        workspace_test(names_the_output_itself),
        workspace_test(standard_output_holds_only_what_was_sent_there),
        workspace_test(failures_are_one_line_and_leave_nothing),
        workspace_test(inputs_are_not_replaced),
        workspace_test(files_that_a_scene_names_are_not_replaced),
        workspace_test(a_lens_is_not_replaced_however_it_is_named),
        workspace_test(outputs_do_not_replace_each_other),
        workspace_test(a_camera_that_cannot_be_written_is_refused_before_rendering),
        workspace_test(a_webp_that_is_too_large_is_refused_before_rendering),
        workspace_test(frames_are_numbered),
        workspace_test(stats_hold_the_warnings_whatever_the_names),
        workspace_test(info_counts_what_is_there),
        workspace_test(timing_has_a_row_for_each_bounce),
        workspace_test(a_signal_writes_what_has_been_rendered),
        workspace_test(a_second_signal_kills),
        workspace_test(the_api_example_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
