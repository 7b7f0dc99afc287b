/* Checkpoints as a user meets them: through the program, which is stopped, killed and given the wrong files. */
#include "resume/files.h"
#include "support/program.h"
#include "support/random.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <xxhash.h>

#define RENDER "render scene.json --device cpu --threads 2 "
/* Long enough for several batches, each of which is saved. */
#define LONG_RENDER RENDER "--res 64x48 --transparent --aov depth,node "
#define OUTPUTS(folder) " -o " folder "/a.png -o " folder "/a.exr"

enum {
    VERSION_AT = 8,
    WIDTH_AT = 32,
    END_SAMPLE_AT = 52,
    FIRST_SECTION_SIZE_AT = 88
};

static char err[8192];
static Contents contents;

static int enter(void **state) {
    int failed = workspace_enter(state);
    contents_read(KEPT "/scene.json", &contents);
    contents_write("scene.json", &contents);
    return failed;
}

static pid_t start(const char *line) {
    return program_start(PROGRAM, line, "err");
}

/* As program_finish, and reads `err`. */
static int finish(pid_t child) {
    int status = program_finish(child);
    workspace_read("err", err, sizeof err);
    return status;
}

static void run(const char *line) {
    if (finish(start(line)) != 0)
        fail_msg("`fluence %s` failed:\n%s", line, err);
}

static void assert_refused(const char *line, const char *cause) {
    assert_int_equal(finish(start(line)), 1);
    assert_contains(strstr(err, "error: "), cause);
}

static void assert_refused_and_untouched(const char *line, const char *cause) {
    contents_write("saved", &contents);
    assert_refused(line, cause);
    assert_has_contents("saved", &contents);
    assert_int_not_equal(access("a.png", F_OK), 0);
}

/* 0 while there is no file. */
static uint32_t samples_saved(void) {
    uint32_t end = 0;
    if (access("saved", F_OK) == 0) {
        contents_read("saved", &contents);
        assert_true(contents.size > END_SAMPLE_AT + sizeof end);
        memcpy(&end, contents.bytes + END_SAMPLE_AT, sizeof end);
    }
    return end;
}

static void await_save(pid_t child) {
    siginfo_t ended = {0};
    for (uint32_t before = samples_saved(); samples_saved() == before; usleep(500)) {
        assert_int_equal(waitid(P_PID, (id_t)child, &ended, WEXITED | WNOHANG | WNOWAIT), 0);
        assert_int_equal(ended.si_pid, 0);
    }
}

/* Finishes the render a few samples on, and compares it with one that was left in peace. */
static void assert_resumes_to_the_same_bytes(void) {
    char line[256];
    uint32_t samples = samples_saved() + 5;
    snprintf(line, sizeof line, LONG_RENDER "--spp %u --checkpoint saved" OUTPUTS("resumed"), samples);
    run(line);
    assert_contains(err, "resumed saved");
    snprintf(line, sizeof line, LONG_RENDER "--spp %u" OUTPUTS("whole"), samples);
    run(line);
    assert_same_folder("resumed", "whole");
}

/* The moments fall in the start, in sampling, and, by watching the folder, while a save is under way. Whatever a kill
 * does to the file stays in it, so the one comparison covers them all. */
static void twenty_kills_change_nothing(void **state) {
    (void)state;
    Rng rng = {0};
    for (int kills = 0; kills < 20; kills++) {
        pid_t child = start(LONG_RENDER "--spp 4000000 --checkpoint saved --save-every 0.001" OUTPUTS("resumed"));
        if (kills % 3 == 1)
            await_save(child);
        if (kills % 3 == 2) {
            await_save(child);
            for (int entries = workspace_count("."), looks = 0; workspace_count(".") <= entries && looks < 200000;)
                looks++;
        } else {
            usleep((useconds_t)rng_between(&rng, 0, 1e5));
        }
        assert_int_equal(kill(child, SIGKILL), 0);
        assert_int_equal(finish(child), -SIGKILL);
    }
    assert_resumes_to_the_same_bytes();
}

static void signals_save_what_was_rendered(void **state) {
    (void)state;
    const int signals[] = {SIGINT, SIGTERM};
    for (int i = 0; i < 2; i++) {
        uint32_t before = samples_saved();
        pid_t child = start(LONG_RENDER "--spp 4000000 --checkpoint saved --save-every 1e6" OUTPUTS("resumed"));
        for (err[0] = '\0'; !strstr(err, "rendering: ") && !strstr(err, "error: "); usleep(1000))
            workspace_read("err", err, sizeof err);
        assert_int_equal(samples_saved(), before);
        assert_int_equal(kill(child, signals[i]), 0);
        assert_int_equal(finish(child), 0);
        assert_true(samples_saved() > before);
        assert_contains(err, "the same command resumes");
    }
    assert_resumes_to_the_same_bytes();
}

static void parts_merge_and_say_what_is_wrong(void **state) {
    (void)state;
    run(RENDER "--spp 9 --aov uv --tonemap aces --lens gauss.50mm -o whole/a.png");
    run(RENDER "--spp 9 --aov uv --tonemap aces --lens gauss.50mm --samples 0:2 --checkpoint a");
    run(RENDER "--spp 9 --aov uv --tonemap aces --lens gauss.50mm --samples 2:5 --checkpoint b");
    run(RENDER "--spp 9 --aov uv --tonemap aces --lens gauss.50mm --samples 5:9 --checkpoint c");
    assert_int_not_equal(access("img", F_OK), 0);
    run("merge c a b --strict --out merged/a.png");
    assert_same_folder("merged", "whole");

    run("merge b -o a.png");
    assert_contains(err, "no part holds samples 0:2; no part holds samples 5:9 [missing-samples");
    assert_refused("merge a c --strict -o a.png", "no part holds samples 2:5");
    assert_refused("merge a b c b -o a.png", "b and b both hold samples 2:5");
    assert_refused("merge a b c", "needs --out");
    assert_refused("merge a absent -o a.png", "absent: cannot read the checkpoint");
    assert_refused("merge a --spp 4 -o a.png", "--spp does not apply");
    run(RENDER "--lens gauss.50mm --f-stop 8 --samples 2:5 --checkpoint d.png");
    assert_refused("merge a d.png -o a.png", "different settings");
    assert_refused("merge d.png -o ./d.png", "would replace a checkpoint");
    run(RENDER "--lens gauss.50mm --env 1,1,1 --samples 2:5 --checkpoint e");
    assert_refused("merge a e -o a.png", "different scenes");

    assert_refused(RENDER "--samples 0:4", "needs --checkpoint");
    assert_refused(RENDER "--samples 4:4 --checkpoint f", "FIRST:END");
    assert_refused(RENDER "--samples 0:4 --checkpoint f -o a.png", "a part has no image");
    assert_refused(RENDER "--samples 0:4 --checkpoint f --spp 3", "reach past");
    assert_refused(RENDER "--samples 0:4 --checkpoint f --noise 0.1", "--noise");
    assert_refused(RENDER "--samples 0:4 --checkpoint f --aov error", "error layer");
    assert_refused(RENDER "--checkpoint f.png -o f.png", "would replace a checkpoint");
}

static void another_frames_file_is_refused(void **state) {
    (void)state;
    run(RENDER "--checkpoint saved -o first.png");
    contents_read("saved", &contents);
    char flags[] = "--seed 1;--res 4x6;--depth 3;--fovy 80;--eye 0,0,5;--lens thin --aperture 1;--transparent;"
                   "--noise 0.1;--aov error;--clamp 2;--brdf gltf;--no-aa;--no-rr;--no-nee;--no-light-tree";
    char *rest = flags, line[256];
    for (const char *flag; (flag = strsep(&rest, ";"));) {
        snprintf(line, sizeof line, RENDER "--checkpoint saved -o a.png %s", flag);
        assert_refused_and_untouched(line, "has other settings");
    }
    assert_refused_and_untouched(RENDER "--checkpoint saved -o a.png --env 1,1,1", "another scene");
    assert_refused_and_untouched(RENDER "--checkpoint saved -o a.png --ground", "another scene");
    assert_refused_and_untouched(RENDER "--checkpoint saved -o a.png --spp 7", "holds samples 0:8");
    assert_refused_and_untouched(RENDER "--checkpoint saved --samples 8:16", "holds samples 0:8");
    assert_refused(RENDER "--checkpoint . -o a.png", "cannot read the checkpoint");
    assert_refused(RENDER "--checkpoint /dev/null -o a.png", "not a regular file");
    run(RENDER "--checkpoint saved -o a.png --spp 9 --tracer wide --exposure 2 --aov depth");
    assert_contains(err, "has the bytes of neither");
}

static void assert_unreadable(const char *cause) {
    assert_refused_and_untouched(RENDER "--checkpoint saved -o a.png", cause);
    assert_refused_and_untouched("merge saved -o a.png", cause);
    contents_read("good", &contents);
}

static void set_and_seal(size_t offset, uint32_t value) {
    memcpy(contents.bytes + offset, &value, sizeof value);
    uint64_t checksum = XXH3_64bits(contents.bytes, contents.size - sizeof checksum);
    memcpy(contents.bytes + contents.size - sizeof checksum, &checksum, sizeof checksum);
}

static void foreign_newer_and_damaged_files_are_refused(void **state) {
    (void)state;
    run(RENDER "--checkpoint good -o first.png");
    contents_read("first.png", &contents);
    assert_unreadable("not a Fluence checkpoint");
    contents.size = 0;
    assert_unreadable("not a Fluence checkpoint");
    set_and_seal(VERSION_AT, 2);
    assert_unreadable("needs a newer Fluence");
    const size_t size = contents.size, lengths[] = {8, 71, size / 2, size - 1, size + 1};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        contents.size = lengths[i];
        assert_unreadable("damaged");
    }
    for (size_t at = VERSION_AT + 4; at < size; at += size / 9) {
        contents.bytes[at] ^= 4;
        assert_unreadable("checksum");
    }
    const size_t fields[] = {VERSION_AT + 4, WIDTH_AT, END_SAMPLE_AT, FIRST_SECTION_SIZE_AT};
    for (size_t i = 0; i < 2 * sizeof fields / sizeof *fields; i++) {
        set_and_seal(fields[i / 2], i % 2 ? UINT32_MAX : 0);
        assert_unreadable("contradicts itself");
    }
}

/* The limit lets the picture through and not the checkpoint. */
static void a_failed_save_keeps_the_old_file_and_the_picture(void **state) {
    (void)state;
    run(RENDER "--res 32x32 --checkpoint saved -o a.png");
    contents_read("saved", &contents);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){8192, usual.rlim_max}), 0);
    int part_status = finish(start(RENDER "--res 32x32 --checkpoint saved --samples 0:9"));
    int whole_status = finish(start(RENDER "--res 32x32 --checkpoint saved --spp 9 -o b.png"));
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(part_status, 1);
    assert_int_equal(whole_status, 0);
    assert_contains(err, "[checkpoint-unsaved]");
    assert_contains(err, "wrote b.png");
    assert_has_contents("saved", &contents);
}

/* Never make these files anew: users hold their like. version-1/README.md says how they were made. */
static void version_1_still_merges_and_resumes(void **state) {
    (void)state;
    contents_read(KEPT "/whole.checkpoint", &contents);
    contents_write("saved", &contents);
    run("merge saved -o a.pfm");
    assert_same_file("a.pfm", KEPT "/picture.pfm");
    assert_same_file("a.depth.npy", KEPT "/picture.depth.npy");
    assert_same_file("a.error.npy", KEPT "/picture.error.npy");
    assert_same_file("a.ids.json", KEPT "/picture.ids.json");
    run("merge saved -o a.png");
    contents_read("a.png", &contents);
    const char line[] = "Fluence 0.1.0: spp=8 seed=7 depth=4 device=cpu tracer=embree tonemap=neutral exposure=1.5";
    assert_non_null(memmem(contents.bytes, contents.size, line, strlen(line)));

    run(RENDER "--seed 7 --transparent --aov error --spp 11 --checkpoint saved -o b.pfm");
    assert_contains(err, "held samples 0:8");
    assert_int_equal(samples_saved(), 11);
}

static void denoising_without_a_denoiser_is_refused_first(void **state) {
    (void)state;
    assert_int_equal(setenv("FLUENCE_OIDN", "./absent.so", 1), 0);
    int status = finish(start(RENDER "--res 512x512 --spp 4000000 --denoise -o a.png"));
    unsetenv("FLUENCE_OIDN");
    assert_int_equal(status, 1);
    assert_contains(err, "error: --denoise has no denoiser: install micromamba and run scripts/build");
}

#define scene_test(test) cmocka_unit_test_setup_teardown(test, enter, workspace_leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(twenty_kills_change_nothing),
        scene_test(signals_save_what_was_rendered),
        scene_test(parts_merge_and_say_what_is_wrong),
        scene_test(another_frames_file_is_refused),
        scene_test(foreign_newer_and_damaged_files_are_refused),
        scene_test(a_failed_save_keeps_the_old_file_and_the_picture),
        scene_test(version_1_still_merges_and_resumes),
        scene_test(denoising_without_a_denoiser_is_refused_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
