/* Every kind of file that the program writes, where it cannot be written or must not be. */
#include "faults/inputs.h"
#include "support/program.h"

#include <limits.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#define RENDER "render plain.json --device cpu --tracer wide "

typedef struct Kind {
    const char *path, *flags;
} Kind;

static const Kind KINDS[] = {
    {"to/a.png", "-o to/a.png"},
    {"to/a.jpg", "-o to/a.jpg"},
    {"to/a.webp", "-o to/a.webp"},
    {"to/a.exr", "-o to/a.exr"},
    {"to/a.hdr", "-o to/a.hdr"},
    {"to/a.pfm", "-o to/a.pfm"},
    {"to/a.npy", "-o to/a.npy"},
    {"to/b.depth.npy", "-o to/b.png --aov depth"},
    {"to/c.ids.json", "-o to/c.png --aov node"},
    {"to/stats.json", "-o /dev/null --stats to/stats.json"},
    {"to/cameras.json", "-o /dev/null --write-camera to/cameras.json"},
    {"to/checkpoint", "-o /dev/null --checkpoint to/checkpoint"},
};
static const Kind *const KINDS_END = KINDS + sizeof KINDS / sizeof *KINDS;

static char errors[4096];

static void name_descriptor(int descriptor, char path[32]) {
    snprintf(path, 32, "/dev/fd/%d", descriptor);
}

/* Errors come through a pipe, which no limit on files cuts short. */
static int run(const char *start, const char *flags, rlim_t most_bytes) {
    char line[512], path[32];
    snprintf(line, sizeof line, "%s%s", start, flags);
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    name_descriptor(ends[1], path);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){most_bytes ? most_bytes : usual.rlim_cur, usual.rlim_max});
    pid_t child = program_start(PROGRAM, line, path);
    setrlimit(RLIMIT_FSIZE, &usual);
    close(ends[1]);
    FILE *stream = fdopen(ends[0], "r");
    assert_non_null(stream);
    errors[fread(errors, 1, sizeof errors - 1, stream)] = '\0';
    fclose(stream);
    return program_finish(child);
}

/* The command fails for that cause, and the file at `path` is as it was. */
static void assert_kept(const char *path, const char *start, const char *flags, rlim_t most_bytes, const char *cause) {
    static char before[1 << 14], after[sizeof before];
    size_t size = workspace_read(path, before, sizeof before);
    int entries = workspace_count("to");
    if (run(start, flags, most_bytes) != 1 || !strstr(errors, "error: ") || !strstr(errors, cause))
        fail_msg("`%s%s` did not fail with \"%s\":\n%s", start, flags, cause, errors);
    assert_int_equal(workspace_read(path, after, sizeof after), size);
    assert_memory_equal(before, after, size);
    assert_int_equal(workspace_count("to"), entries);
}

static void write_every_kind(void) {
    write_inputs();
    for (const Kind *kind = KINDS; kind < KINDS_END; kind++)
        assert_int_equal(run(RENDER "--spp 1 ", kind->flags, 0), 0);
}

static void a_disk_that_fills_damages_nothing(void **state) {
    (void)state;
    write_every_kind();
    for (const Kind *kind = KINDS; kind < KINDS_END; kind++)
        assert_kept(kind->path, RENDER, kind->flags, 16, "File too large");
}

static void a_read_only_folder_damages_nothing(void **state) {
    (void)state;
    write_every_kind();
    /* The programs that root then starts must heed permissions. */
    assert_true(geteuid() != 0 || prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE) == 0);
    assert_int_equal(chmod("to", 0500), 0);
    for (const Kind *kind = KINDS; kind < KINDS_END; kind++)
        assert_kept(kind->path, RENDER, kind->flags, 0, "Permission denied");
    assert_int_equal(chmod("to", 0700), 0);
}

/* A checkpoint is read first, so it is refused for not being a file. */
static void assert_each_fails_at(const char *sink, const char *cause) {
    assert_int_equal(mkdir("to", 0700), 0);
    for (const Kind *kind = KINDS; kind < KINDS_END; kind++) {
        assert_int_equal(symlink(sink, kind->path), 0);
        assert_int_equal(run(RENDER, kind->flags, 0), 1);
        assert_contains(strstr(errors, "error: "), kind->path);
        assert_contains(errors, strstr(kind->path, "checkpoint") ? "checkpoint" : cause);
    }
    assert_true(unlink("out") == 0 && symlink(sink, "out") == 0);
    const char *const printing[] = {"--help", "info plain.json", "info plain.json --json", RENDER "-o /dev/stdout"};
    for (size_t i = 0; i < sizeof printing / sizeof *printing; i++) {
        assert_int_equal(run(printing[i], "", 0), 1);
        assert_contains(strstr(errors, "error: "), cause);
    }
}

static void a_full_device_is_an_error(void **state) {
    (void)state;
    write_inputs();
    assert_each_fails_at("/dev/full", "No space left");
}

static void a_closed_pipe_is_an_error(void **state) {
    (void)state;
    write_inputs();
    int ends[2];
    char path[32];
    assert_true(pipe(ends) == 0 && close(ends[0]) == 0);
    name_descriptor(ends[1], path);
    assert_each_fails_at(path, "Broken pipe");
    close(ends[1]);
}

typedef int Linker(const char *target, const char *path);

static void assert_no_link_replaces(const char *input, const char *start, const Kind *first, const Kind *end) {
    static int turn;
    for (const Kind *kind = first; kind < end; kind++) {
        char full[PATH_MAX];
        Linker *make_link = turn++ % 2 ? link : symlink;
        assert_true(realpath(input, full) && make_link(full, kind->path) == 0);
        assert_kept(input, start, kind->flags, 0, kind->path);
        assert_int_equal(unlink(kind->path), 0);
    }
    turn++;
}

static void no_output_replaces_an_input(void **state) {
    (void)state;
    write_inputs();
    assert_true(mkdir("to", 0700) == 0);
    const char *const inputs[] = {"scene.json", "model.glb", "map.jpg", "sky.hdr", "cameras.json"};
    const Kind *one_image_and_the_rest = KINDS + 6;
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
        assert_no_link_replaces(inputs[i], "render scene.json --device cpu --tracer wide --camera-file cameras.json ",
                                one_image_and_the_rest, KINDS_END);

    assert_int_equal(run(RENDER, "--aov depth,node --samples 0:2 --checkpoint part", 0), 0);
    const Kind merged[] = {{"to/a.png", "-o to/a.png"}, {"to/a.depth.npy", "-o to/a"}, {"to/a.ids.json", "-o to/a"}};
    assert_no_link_replaces("part", "merge part --device cpu ", merged, merged + 3);
    assert_no_link_replaces("part", RENDER "--checkpoint part ", one_image_and_the_rest, KINDS_END - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(a_disk_that_fills_damages_nothing), workspace_test(a_read_only_folder_damages_nothing),
        workspace_test(a_full_device_is_an_error),         workspace_test(a_closed_pipe_is_an_error),
        workspace_test(no_output_replaces_an_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
