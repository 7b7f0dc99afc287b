/* Running a batch again: what it keeps, what it redoes and what it leaves alone. */
#include "batch/batches.h"

#include <sys/prctl.h>

#define THREE_SCENES BATCH "a.json b.json c.json --lanes 1 --views 2 --res 16x16"

/* Returns once the first is done and the second, which never ends, is in hand. */
static pid_t start_three_scenes(void) {
    write_scene("a.json", 8, 2);
    write_endless_scene("b.json");
    write_scene("c.json", 8, 3);
    pid_t supervisor = program_start(PROGRAM, THREE_SCENES, "err");
    wait_until(exists("set/a"));
    return supervisor;
}

static void assert_resumes(void) {
    write_scene("b.json", 8, 4);
    run_expecting(0, THREE_SCENES);
    assert_contains(out, "2 rendered, 1 already done");
    assert_set_has(3, 3);
    run_expecting(0, THREE_SCENES " --out-dir whole");
    assert_true(have_same_bytes("set/a/001.png", "whole/a/001.png"));
    assert_true(have_same_bytes("set/b/001.png", "whole/b/001.png"));
}

static void a_killed_batch_takes_its_worker_along_and_resumes(void **state) {
    (void)state;
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t supervisor = start_three_scenes(), worker = worker_of(supervisor);
    kill(supervisor, SIGKILL);
    finish_expecting(-SIGKILL, supervisor);
    program_finish(worker);
    assert_false(exists("set/b"));
    assert_resumes();
}

static void files_of_a_killed_model_never_show(void **state) {
    (void)state;
    write_model("a.gltf");
    pid_t supervisor = program_start(PROGRAM, BATCH "a.gltf --views 50000 --res 32x32 --spp 8", "err");
    wait_until(workspace_count("set") == 2);
    kill(supervisor, SIGKILL);
    finish_expecting(-SIGKILL, supervisor);
    wait_until(waitpid(-1, NULL, WNOHANG) < 0);
    run_expecting(0, TINY "a.gltf --views 2");
    assert_set_has(1, 1);
    assert_int_equal(workspace_count("set/a"), 3);
}

static void a_stopped_batch_says_so_and_resumes(void **state) {
    (void)state;
    pid_t supervisor = start_three_scenes();
    kill(worker_of(supervisor), SIGTERM);
    kill(supervisor, SIGTERM);
    finish_expecting(1, supervisor);
    assert_contains(err, "2 of 3 models are not done");
    assert_set_has(1, 1);
    assert_resumes();
}

static void two_batches_never_render_one_model_at_once(void **state) {
    (void)state;
    write_endless_scene("b.json");
    pid_t first = program_start(PROGRAM, BATCH "b.json", "first-err");
    wait_until(worker_of(first));
    run_expecting(1, TINY "b.json");
    assert_contains(err, "another batch is rendering it");
    kill(first, SIGINT);
    finish_expecting(1, first);
}

static void what_another_batch_has_done_meanwhile_is_kept(void **state) {
    (void)state;
    write_models(2);
    write_endless_scene("slow.json");
    run_expecting(0, TINY "models/1.gltf --views 3");
    pid_t first = program_start(PROGRAM, BATCH "slow.json models --lanes 1 --res 32x32 --timeout 2", "first-err");
    wait_until(worker_of(first));
    kill(first, SIGSTOP);
    run_expecting(0, TINY "models --views 5");
    run_expecting(0, BATCH "models/0.gltf --res 32x32");
    kill(first, SIGCONT);
    finish_expecting(1, first);
    assert_contains(out, "1 rendered, 1 already done, 1 failed");
    assert_int_equal(workspace_count("set/1"), 2);
}

static void a_name_taken_meanwhile_is_not_overwritten(void **state) {
    (void)state;
    write_models(1);
    write_model("0.gltf");
    write_endless_scene("slow.json");
    pid_t first =
        program_start(PROGRAM, BATCH "slow.json 0.gltf --lanes 1 --res 8x8 --timeout 2 --views 1", "first-err");
    wait_until(worker_of(first));
    kill(first, SIGSTOP);
    run_expecting(0, TINY "models --format pfm");
    kill(first, SIGCONT);
    finish_expecting(1, first);
    assert_contains(text_of(record_of("0.gltf"), "error"), "has taken the name");
    assert_int_equal(workspace_count("set/0"), 2);
    run_expecting(0, TINY "0.gltf");
    assert_string_not_equal(file_of("0.gltf", "000.png"), "set/0/000.png");
}

static void other_settings_replace_the_files_and_only_those(void **state) {
    (void)state;
    write_model("a.gltf");
    run_expecting(0, TINY "a.gltf --views 3 --aov depth,node");
    run_expecting(0, TINY "--aov=depth,node --views=3 ./a.gltf --threads 1 --lanes 3 --timeout 99");
    assert_contains(out, "1 already done");
    workspace_write("set/a/007.png", "mine");
    run_expecting(0, TINY "a.gltf --views 2 --format jpg");
    assert_int_equal(workspace_count("set/a"), 4);
    assert_true(exists("set/a/001.jpg"));
    assert_set_has(1, 1);

    run_expecting(1, TINY "a.gltf --scene absent");
    assert_int_equal(workspace_count("set/a"), 4);
    run_expecting(1, TINY "a.gltf --views 8");
    assert_contains(err, "would replace files");
    assert_file_holds("set/a/007.png", "mine");
    assert_int_equal(workspace_count("set/a"), 4);
    run_expecting(0, TINY "a.gltf");
    assert_int_equal(workspace_count("set/a"), 3);
}

static void write_floats(const char *path, const char *header, const float *values, size_t count) {
    FILE *file = fopen(path, "w");
    fputs(header, file);
    fwrite(values, sizeof *values, count, file);
    assert_int_equal(fclose(file), 0);
}

static void assert_renders(int count) {
    char expected[32];
    snprintf(expected, sizeof expected, " %d rendered", count);
    run_expecting(0, TINY "a.gltf b.gltf --env sky.hdr --aov depth");
    assert_contains(out, expected);
    assert_set_has(2, 2);
}

static void what_changed_or_went_missing_is_redone(void **state) {
    (void)state;
    const float corners[10] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    write_floats("a.bin", "", corners, 9);
    write_gltf("a.gltf", 1, "a.bin", "");
    write_model("b.gltf");
    write_sky("sky.hdr", 1);
    assert_renders(2);
    write_gltf("b.gltf", 10, TRIANGLE_DATA, "");
    assert_renders(1);
    write_floats("a.bin", "", corners, 10);
    assert_renders(1);
    remove("set/a/000.depth.npy");
    workspace_write("set/b/000.png", "");
    assert_renders(2);
    write_sky("sky.hdr", 2);
    assert_renders(2);
    remove("b.gltf");
    assert_renders(0);
}

static void a_lens_that_is_found_by_name_counts_by_its_content(void **state) {
    (void)state;
    write_model("a.gltf");
    assert_int_equal(mkdir("scenes", 0700) | mkdir("scenes/lenses", 0700), 0);
    static const int radii[] = {25, 25, 30};
    for (int i = 0; i < 3; i++) {
        write_formatted("scenes/lenses/own.json",
                        "{\"surfaces\": [{\"radius\": 0, \"thickness\": 1, \"aperture\": 10, \"stop\": true},"
                        "{\"radius\": %d, \"thickness\": 3, \"aperture\": 20, \"ior\": 1.5},"
                        "{\"radius\": 0, \"thickness\": 0, \"aperture\": 20}]}",
                        radii[i]);
        run_expecting(0, TINY "a.gltf --lens own");
        assert_contains(out, i == 1 ? " 0 rendered" : " 1 rendered");
    }
}

/* Their paths fill several of the worker's packets, and two lanes send theirs at once. */
static void a_model_of_thousands_of_files_is_recorded_whole(void **state) {
    (void)state;
    enum {
        IMAGES = 2000
    };
    static char images[1 << 19] = "\"images\": [";
    char name[256], *end = images + strlen(images);
    for (int i = 0; i < IMAGES; i++) {
        snprintf(name, sizeof name, "%0200d.png", i);
        end += sprintf(end, "{\"uri\": \"%s\"}%s", name, i + 1 < IMAGES ? "," : "],");
    }
    workspace_write(name, "old");
    write_gltf("a.gltf", 1, TRIANGLE_DATA, images);
    write_gltf("b.gltf", 2, TRIANGLE_DATA, images);
    run_expecting(0, TINY "a.gltf b.gltf");
    assert_int_equal(json_object_size(json_object_get(record_of("a.gltf"), "also_read")), IMAGES);
    assert_string_equal(text_of(record_of("b.gltf"), "device"), "cpu");
    workspace_write(name, "newer");
    run_expecting(0, TINY "a.gltf b.gltf");
    assert_contains(out, "2 rendered");
}

static void pictures_outlive_the_files_that_they_were_made_from(void **state) {
    (void)state;
    const float corners[9] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    write_floats("a.bin", "", corners, 9);
    write_gltf("a.gltf", 1, "a.bin", "");
    run_expecting(0, TINY "a.gltf");
    remove("a.bin");
    run_expecting(0, TINY "a.gltf");
    assert_contains(out, "1 already done");
    run_expecting(1, TINY "a.gltf --seed 1");
    assert_contains(err, "a.bin: it is no longer there");
    file_of("a.gltf", "000.png");

    write_model("a.gltf");
    run_expecting(0, TINY "a.gltf");
    assert_contains(out, "1 rendered");
}

static void a_sky_that_changes_under_a_batch_stops_it(void **state) {
    (void)state;
    write_sky("sky.hdr", 1);
    write_endless_scene("b.json");
    write_model("c.gltf");
    pid_t supervisor = program_start(PROGRAM, BATCH "b.json c.gltf --lanes 1 --res 32x32 --env sky.hdr", "err");
    wait_until(worker_of(supervisor));
    kill(supervisor, SIGSTOP);
    pid_t worker = worker_of(supervisor);
    kill(worker, SIGSTOP);
    write_sky("sky.hdr", 2);
    write_scene("b.json", 8, 1);
    kill(worker, SIGKILL);
    kill(supervisor, SIGCONT);
    finish_expecting(1, supervisor);
    assert_contains(err, "has changed or gone since the batch began");
    assert_false(exists("set/b") || exists("set/c"));
}

static void a_torn_line_costs_only_its_model(void **state) {
    (void)state;
    write_models(3);
    run_expecting(0, TINY "models");
    struct stat status;
    assert_int_equal(stat("set/results.jsonl", &status), 0);
    assert_int_equal(truncate("set/results.jsonl", status.st_size - 40), 0);
    run_expecting(0, TINY "models");
    assert_contains(out, "1 rendered, 2 already done");
    assert_set_has(3, 3);
}

static void a_journal_of_another_kind_is_left_alone(void **state) {
    (void)state;
    static const char *const journals[][2] = {{"{\"version\": 2}\n", "version 2"},
                                              {"{\"loss\": 0.1}\n", "line 1 is not a record"},
                                              {"\nepoch 1\n", "line 2 is not a record"}};
    write_model("a.gltf");
    mkdir("set", 0700);
    for (int i = 0; i < 3; i++) {
        workspace_write("set/results.jsonl", journals[i][0]);
        run_expecting(1, TINY "a.gltf");
        assert_contains(err, journals[i][1]);
        assert_file_holds("set/results.jsonl", journals[i][0]);
    }
}

/* Its models lie in a folder that no machine has, so that their ids are the same on all. */
static void version_1_is_still_understood(void **state) {
    (void)state;
    char sample[8192];
    workspace_read(SAMPLES "/version-1.jsonl", sample, sizeof sample);
    mkdir("set", 0700);
    mkdir("set/chair", 0700);
    workspace_write("set/results.jsonl", sample);
    static const char *const files[] = {"set/chair/000.png", "set/chair/000.depth.npy", "set/chair/transforms.json"};
    for (int i = 0; i < 3; i++)
        workspace_write(files[i], "made");
    run_expecting(1, TINY "/absent/chair.gltf /absent/broken.gltf --aov depth --transparent --skip-failed");
    assert_contains(out, "0 rendered, 1 already done, 1 failed");
    assert_file_holds("set/results.jsonl", sample);
}

static void a_slip_does_not_wipe_out_a_set(void **state) {
    (void)state;
    write_models(20);
    run_expecting(0, TINY "models");
    run_expecting(1, TINY "models --lens absent");
    assert_contains(err, "failed in a row");
    assert_int_equal(workspace_count("set"), 20 + 2);
    run_expecting(0, TINY "models");
    assert_contains(out, "5 rendered, 15 already done");

    assert_int_equal(rename("models", "moved"), 0);
    run_expecting(1, TINY "models/0.gltf --seed 1");
    assert_contains(err, "no longer there");
    assert_set_has(20, 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(a_killed_batch_takes_its_worker_along_and_resumes),
        workspace_test(files_of_a_killed_model_never_show),
        workspace_test(a_stopped_batch_says_so_and_resumes),
        workspace_test(two_batches_never_render_one_model_at_once),
        workspace_test(what_another_batch_has_done_meanwhile_is_kept),
        workspace_test(a_name_taken_meanwhile_is_not_overwritten),
        workspace_test(other_settings_replace_the_files_and_only_those),
        workspace_test(what_changed_or_went_missing_is_redone),
        workspace_test(a_lens_that_is_found_by_name_counts_by_its_content),
        workspace_test(a_model_of_thousands_of_files_is_recorded_whole),
        workspace_test(pictures_outlive_the_files_that_they_were_made_from),
        workspace_test(a_sky_that_changes_under_a_batch_stops_it),
        workspace_test(a_torn_line_costs_only_its_model),
        workspace_test(a_journal_of_another_kind_is_left_alone),
        workspace_test(version_1_is_still_understood),
        workspace_test(a_slip_does_not_wipe_out_a_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
