/* Progress, cancelling, and renderers that work side by side. */
#include "support/rendering.h"
#include "support/workspace.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    SIDE = 48,
    ROUNDS = 6
};

typedef struct Worker {
    const fluence_scene *scene;
    fluence_renderer_options device;
    fluence_renderer *renderer;
    fluence_report *report;
    pthread_barrier_t *meeting; /* Unless NULL, each frame waits here once, in its midst. */
    bool has_met;
    uint32_t seed;
    float pixels[ROUNDS][3 * SIDE * SIDE];
} Worker;

static fluence_scene *two_triangles(void) {
    static const float POSITIONS[] = {-1, -1, 0, 1, -1, 0, 0, 1, 0, -1, -1, 0, 0, -1, 1, 1, -1, 0};
    fluence_material material = fluence_default_material();
    fluence_arrays arrays = {&(fluence_mesh){6, 2, .positions = POSITIONS},
                             &(fluence_instance){.transform = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
                             &material,
                             NULL,
                             1,
                             1,
                             1,
                             0};
    fluence_report *report = fluence_report_create(true);
    fluence_scene *scene = fluence_scene_from_arrays(&arrays, NULL, report);
    assert_succeeds(scene, report);
    fluence_report_destroy(report);
    return scene;
}

static bool open_worker(Worker *worker) {
    worker->report = fluence_report_create(true);
    worker->renderer = fluence_renderer_create(&worker->device, worker->report);
    return worker->renderer && fluence_renderer_set_scene(worker->renderer, worker->scene, worker->report);
}

static void close_worker(Worker *worker) {
    fluence_renderer_destroy(worker->renderer);
    fluence_report_destroy(worker->report);
}

/* ---- One renderer ---- */

typedef struct Watch {
    uint32_t calls, last_done, last_total;
    bool stops, went_back;
    atomic_uint questions;
} Watch;

static bool watch_progress(void *user, const fluence_progress *progress) {
    Watch *watch = user;
    watch->calls++;
    watch->went_back |= progress->samples_done <= watch->last_done;
    watch->last_done = progress->samples_done;
    watch->last_total = progress->samples_total;
    return !watch->stops;
}

static bool cancel_in_a_while(void *user) {
    return ++((Watch *)user)->questions > 3;
}

static void progress_counts_up_and_can_stop(void **state) {
    Worker worker = {*state, .device = device_under_test()};
    assert_succeeds(open_worker(&worker), worker.report);
    Watch watch = {0};
    fluence_frame_options frame = {SIDE, SIDE, 200, .on_progress = watch_progress, .user = &watch};
    assert_succeeds(fluence_render(worker.renderer, &frame, worker.report), worker.report);
    assert_false(watch.went_back);
    assert_int_equal(watch.last_done, 200);
    assert_int_equal(watch.last_total, 200);

    watch = (Watch){.stops = true};
    frame.samples = FLUENCE_MAX_SAMPLES;
    assert_succeeds(fluence_render(worker.renderer, &frame, worker.report), worker.report);
    assert_int_equal(watch.calls, 1);
    assert_in_range(watch.last_done, 1, FLUENCE_MAX_SAMPLES - 1);
    assert_int_equal(fluence_renderer_stats(worker.renderer).samples, watch.last_done);
    close_worker(&worker);
}

static void a_cancelled_frame_fails_and_leaves_the_renderer_sound(void **state) {
    Worker worker = {*state, .device = device_under_test()};
    assert_succeeds(open_worker(&worker), worker.report);
    int flag = 0;
    fluence_frame_options small = {SIDE, SIDE, 4, .is_cancelled = fluence_cancel_when_set, .user = &flag};
    assert_succeeds(fluence_render(worker.renderer, &small, worker.report), worker.report);
    memcpy(worker.pixels[0], fluence_renderer_pixels(worker.renderer), sizeof worker.pixels[0]);

    /* The time limit only keeps a failure of this test short. */
    Watch watch = {0};
    fluence_frame_options endless = {SIDE, SIDE, .seconds = 20, .is_cancelled = cancel_in_a_while, .user = &watch};
    fluence_report *report = fluence_report_create(true);
    assert_false(fluence_render(worker.renderer, &endless, report));
    assert_contains(fluence_report_error(report), "cancel");
    assert_null(fluence_renderer_pixels(worker.renderer));
    flag = 1;
    assert_false(fluence_render(worker.renderer, &small, report));
    assert_false(fluence_render_views(worker.renderer, &small, NULL, (fluence_view[2]){0}, 2, report));
    fluence_report_destroy(report);

    flag = 0;
    assert_succeeds(fluence_render(worker.renderer, &small, worker.report), worker.report);
    assert_memory_equal(fluence_renderer_pixels(worker.renderer), worker.pixels[0], sizeof worker.pixels[0]);
    close_worker(&worker);
}

/* ---- Two ---- */

static bool meet(void *user, const fluence_progress *progress) {
    (void)progress;
    Worker *worker = user;
    if (worker->meeting && !worker->has_met)
        pthread_barrier_wait(worker->meeting);
    worker->has_met = true;
    return true;
}

/* Keeps every meeting whatever fails, so that the other thread does not wait for ever. */
static void *render_rounds(void *context) {
    Worker *worker = context;
    bool ok = open_worker(worker);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        char path[32];
        snprintf(path, sizeof path, "%u.%s", worker->seed, round % 2 ? "exr" : "png");
        fluence_frame_options frame = {SIDE,          SIDE, 8, .seed = worker->seed + round, .on_progress = meet,
                                       .user = worker};
        worker->has_met = false;
        ok = ok && fluence_render(worker->renderer, &frame, worker->report) &&
             fluence_write_image(worker->renderer, path, NULL, worker->report);
        meet(worker, NULL);
        if (ok)
            memcpy(worker->pixels[round], fluence_renderer_pixels(worker->renderer), sizeof worker->pixels[round]);
    }
    return ok ? worker : NULL;
}

static void two_renderers_at_once_give_the_bytes_of_each_alone(void **state) {
    static Worker alone, together[2];
    fluence_scene *scene = two_triangles();
    pthread_barrier_t meeting;
    pthread_barrier_init(&meeting, NULL, 2);
    pthread_t threads[2];
    void *results[2];
    (void)state;
    for (uint32_t i = 0; i < 2; i++) {
        together[i] = (Worker){scene, device_under_test(), .meeting = &meeting, .seed = 100 * i};
        together[i].device.threads += i;
        assert_int_equal(pthread_create(&threads[i], NULL, render_rounds, &together[i]), 0);
    }
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], &results[i]);
    for (int i = 0; i < 2; i++) {
        assert_succeeds(results[i], together[i].report);
        close_worker(&together[i]);
        alone = (Worker){scene, device_under_test(), .seed = together[i].seed};
        assert_succeeds(render_rounds(&alone), alone.report);
        assert_memory_equal(alone.pixels, together[i].pixels, sizeof alone.pixels);
        close_worker(&alone);
    }
    assert_memory_not_equal(together[0].pixels, together[1].pixels, sizeof alone.pixels);
    pthread_barrier_destroy(&meeting);
    fluence_scene_destroy(scene);
}

static int make_scene(void **state) {
    *state = two_triangles();
    return 0;
}

static int destroy_scene(void **state) {
    fluence_scene_destroy(*state);
    return 0;
}

int main(int argc, char **argv) {
    choose_device_under_test(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(progress_counts_up_and_can_stop, make_scene, destroy_scene),
        cmocka_unit_test_setup_teardown(a_cancelled_frame_fails_and_leaves_the_renderer_sound, make_scene,
                                        destroy_scene),
        workspace_test(two_renderers_at_once_give_the_bytes_of_each_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
