/* A bad model fails alone. */
#include "batch/batches.h"

#include <sys/resource.h>

static void assert_failed(const char *input, const char *cause) {
    const json_t *record = record_of(input);
    assert_string_equal(text_of(record, "status"), "failed");
    assert_contains(text_of(record, "error"), cause);
    assert_contains(strstr(err, "error: "), input);
}

static void broken_files_fail_and_are_tried_again(void **state) {
    (void)state;
    write_models(3);
    workspace_write("models/0.gltf", "{\"asset\": ");
    assert_int_equal(mkfifo("models/pipe.glb", 0600), 0);
    run_expecting(1, TINY "absent.glb models");
    assert_contains(err, "3 of 5 models failed");
    assert_failed("absent.glb", "absent.glb");
    assert_failed("models/0.gltf", "0.gltf");
    assert_failed("models/pipe.glb", "pipe.glb");
    assert_set_has(2, 5);

    run_expecting(1, TINY "models");
    assert_contains(err, "pipe.glb");
    write_model("models/0.gltf");
    run_expecting(1, TINY "models --skip-failed");
    assert_contains(out, "1 rendered, 2 already done, 1 failed");
    assert_null(strstr(err, "pipe.glb"));
    assert_set_has(3, 5);
}

static void write_good_scenes(void) {
    write_scene("a.json", 8, 1);
    write_scene("c.json", 8, 1);
}

static void assert_only_b_failed(const char *cause) {
    assert_failed("b.json", cause);
    assert_set_has(2, 3);
    assert_true(exists("set/a/000.png") && exists("set/c/000.png"));
}

static void a_model_past_its_time_limit_fails_alone(void **state) {
    (void)state;
    write_good_scenes();
    write_endless_scene("b.json");
    run_expecting(1, BATCH "b.json a.json c.json --timeout 1.5");
    assert_only_b_failed("time limit of 1.5 s");
}

static void a_model_past_the_memory_limit_fails_alone(void **state) {
    (void)state;
    write_good_scenes();
    write_scene("b.json", 6000, 1000);
    run_expecting(1, BATCH "a.json b.json c.json --max-host-memory 200M");
    assert_only_b_failed("200 MiB");
}

/* Once it has a lane running, which is its second thread. */
static pid_t next_busy_worker(pid_t supervisor, pid_t last) {
    pid_t worker = 0;
    wait_until((worker = worker_of(supervisor)) && worker != last);
    char threads[64];
    snprintf(threads, sizeof threads, "/proc/%d/task", worker);
    wait_until(workspace_count(threads) > 1);
    return worker;
}

static void a_model_that_crashes_the_worker_fails_alone(void **state) {
    (void)state;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    write_good_scenes();
    write_endless_scene("b.json");
    pid_t supervisor = program_start(PROGRAM, BATCH "b.json a.json c.json", "err"), worker = 0;
    for (int crashes = 0; crashes < 2; crashes++) {
        worker = next_busy_worker(supervisor, worker);
        kill(worker, SIGABRT);
    }
    finish_expecting(1, supervisor);
    assert_only_b_failed("the worker crashed: Aborted");
}

/* The models are mended while the worker stands still, so they are innocent when they are tried again. */
static void assert_all_survive(int signal_number, const char *line) {
    write_endless_scene("a.json");
    write_endless_scene("c.json");
    pid_t supervisor = program_start(PROGRAM, line, "err"), worker = next_busy_worker(supervisor, 0);
    kill(supervisor, SIGSTOP);
    kill(worker, SIGSTOP);
    write_good_scenes();
    kill(worker, signal_number);
    kill(supervisor, SIGCONT);
    finish_expecting(0, supervisor);
    assert_set_has(2, 2);
}

static void a_worker_that_is_killed_once_costs_no_model(void **state) {
    (void)state;
    assert_all_survive(SIGKILL, BATCH "a.json c.json");
}

static void a_worker_that_hangs_once_costs_no_model(void **state) {
    (void)state;
    assert_all_survive(SIGSTOP, BATCH "a.json c.json --timeout 1.5");
}

static void a_folder_that_cannot_be_made_fails_alone(void **state) {
    (void)state;
    write_models(2);
    mkdir("set", 0700);
    workspace_write("set/0", "mine");
    run_expecting(1, TINY "models");
    assert_failed("models/0.gltf", "cannot write set/0");
    assert_file_holds("set/0", "mine");
    assert_set_has(2, 2);
}

static void a_full_disk_stops_the_batch_and_blames_no_model(void **state) {
    (void)state;
    write_models(3);
    run_expecting(0, TINY "models");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){20000, usual.rlim_max});
    pid_t supervisor = program_start(PROGRAM, TINY "models --res 64x64 --format pfm", "err");
    setrlimit(RLIMIT_FSIZE, &usual);
    finish_expecting(1, supervisor);
    assert_contains(err, "File too large");
    assert_set_has(3, 3);
    run_expecting(0, TINY "models");
    assert_contains(out, "3 already done");
}

static void a_bad_sky_stops_the_batch_and_blames_no_model(void **state) {
    (void)state;
    write_models(3);
    workspace_write("sky.hdr", "#?RADIANCE\n");
    run_expecting(1, TINY "models --env sky.hdr");
    assert_contains(err, "error: sky.hdr");
    assert_false(exists("set/results.jsonl"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(broken_files_fail_and_are_tried_again),
        workspace_test(a_model_past_its_time_limit_fails_alone),
        workspace_test(a_model_past_the_memory_limit_fails_alone),
        workspace_test(a_model_that_crashes_the_worker_fails_alone),
        workspace_test(a_worker_that_is_killed_once_costs_no_model),
        workspace_test(a_worker_that_hangs_once_costs_no_model),
        workspace_test(a_folder_that_cannot_be_made_fails_alone),
        workspace_test(a_bad_sky_stops_the_batch_and_blames_no_model),
        workspace_test(a_full_disk_stops_the_batch_and_blames_no_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
