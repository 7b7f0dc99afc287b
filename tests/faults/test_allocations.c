/* Each allocation of a job fails in turn. The job must then fail and say why, or make the same files as ever. */
#include "base/file.h"
#include "faults/inputs.h"
#include "faults/scarcity.h"
#include "support/scenes.h"
#include "support/workspace.h"

#include <glob.h>
#include <inttypes.h>

/* ---- Jobs: each writes into out/ ---- */

typedef struct Job Job;

struct Job {
    const char *scene;
    fluence_scene_options options;
    fluence_tracer tracer;
    fluence_frame_options frame;
    bool (*use)(const Job *job, fluence_scene *scene, fluence_renderer *renderer, Report *report);
    const char *image;
    const char *spared, *leaky; /* As in Scarcity. */
};

static bool render(const Job *job, fluence_scene *scene, fluence_renderer *renderer, Report *report) {
    (void)scene;
    const char *image = job->image ? job->image : "out/a.pfm";
    return fluence_render(renderer, &job->frame, report) && fluence_write_image(renderer, image, NULL, report) &&
           fluence_write_layers(renderer, image, report);
}

static bool pose(const Job *job, fluence_scene *scene, fluence_renderer *renderer, Report *report) {
    return fluence_scene_pose(scene, 1, report) && fluence_renderer_update_scene(renderer, report) &&
           render(job, scene, renderer, report);
}

static bool render_part(const Job *job, fluence_renderer *renderer, const char *path, uint32_t first, uint32_t end,
                        Report *report) {
    fluence_frame_options frame = job->frame;
    frame.samples = 0;
    frame.checkpoint = (fluence_checkpoint_options){path, .first_sample = first, .end_sample = end};
    return fluence_render(renderer, &frame, report);
}

static bool resume_and_merge(const Job *job, fluence_scene *scene, fluence_renderer *renderer, Report *report) {
    (void)scene;
    const char *const parts[] = {"out/0.part", "out/1.part"};
    return render_part(job, renderer, parts[0], 0, 1, report) && render_part(job, renderer, parts[0], 0, 2, report) &&
           render_part(job, renderer, parts[1], 2, 3, report) && fluence_merge(renderer, parts, 2, report) &&
           fluence_write_image(renderer, "out/a.pfm", NULL, report) && fluence_write_layers(renderer, "out/a", report);
}

static bool render_views(const Job *job, fluence_scene *scene, fluence_renderer *renderer, Report *report) {
    (void)scene;
    fluence_frame_options frame = job->frame;
    if (!fluence_read_camera("cameras.json", NULL, &frame, report))
        return false;
    fluence_view views[] = {{frame.camera, .image = "out/a.png"}, {{.fovy = 30}, .image = "out/b.hdr"}};
    return fluence_render_views(renderer, &frame, NULL, views, 2, report) &&
           fluence_write_cameras("out/cameras.json", &views->traced, &views->image, 1, report);
}

static bool refine(const Job *job, fluence_scene *scene, fluence_renderer *renderer, Report *report) {
    (void)scene;
    uint8_t levels[8 * 6 * 4];
    return fluence_begin_frame(renderer, &job->frame, report) && fluence_add_samples(renderer, 1, report) &&
           fluence_show_frame(renderer, NULL, levels, report) &&
           fluence_finish_frame(renderer, FLUENCE_LAYER_NODE, false, report) &&
           fluence_write_file("out/levels", levels, sizeof levels, report);
}

static bool run_job(const Job *job, Report *report) {
    fluence_renderer_options device = {FLUENCE_DEVICE_CPU, .tracer = job->tracer ? job->tracer : FLUENCE_TRACER_WIDE,
                                       .threads = 2};
    fluence_scene_options options = job->options;
    options.threads = 2;
    fluence_renderer *renderer = fluence_renderer_create(&device, report);
    fluence_scene *scene = renderer ? fluence_scene_load(job->scene, &options, report) : NULL;
    bool ok = scene && fluence_renderer_set_scene(renderer, scene, report) &&
              (job->use ? job->use : render)(job, scene, renderer, report);
    fluence_renderer_destroy(renderer);
    fluence_scene_destroy(scene);
    return ok;
}

/* ---- Judging ---- */

/* A hash of every file in out/, which is emptied. */
static uint64_t take_outputs(void) {
    uint64_t hash = 0;
    glob_t found = {0};
    glob("out/*", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        Bytes file;
        assert_int_equal(file_map(found.gl_pathv[i], &file), 0);
        for (size_t k = 0; k < file.size; k++)
            hash = (hash + file.data[k] + 1) * 0x100000001b3u;
        file_unmap(&file);
        assert_int_equal(unlink(found.gl_pathv[i]), 0);
    }
    globfree(&found);
    assert_int_equal(workspace_count("out"), 0); /* No temporary file is left. */
    return hash;
}

typedef struct Attempt {
    ScarcityCounts counts;
    bool ok;
    uint64_t files;
    char error[256];
} Attempt;

static Attempt try_job(const Job *job, int64_t first, bool lasting) {
    Report *report = fluence_report_create(false);
    scarcity_begin((Scarcity){first, lasting, job->spared, job->leaky});
    Attempt attempt = {.ok = run_job(job, report)};
    attempt.counts = scarcity_end();
    attempt.files = take_outputs();
    snprintf(attempt.error, sizeof attempt.error, "%s",
             fluence_report_error(report) ? fluence_report_error(report) : "");
    fluence_report_destroy(report);
    return attempt;
}

static const char *find_fault(const Attempt *attempt, uint64_t right_files) {
    if (attempt->counts.held > 0 && !attempt->counts.leak_is_excused)
        return "a leak";
    if (attempt->ok)
        return attempt->files != right_files ? "other files" : attempt->error[0] ? "an error, yet success" : NULL;
    return strcasestr(attempt->error, "memory") || strstr(attempt->error, "bad_alloc") ? NULL : "the wrong cause";
}

static void fail_each_allocation(void **state) {
    const Job *job = *state;
    try_job(job, INT64_MAX, false); /* What libraries and threads keep for good is taken here. */
    Attempt usual = try_job(job, INT64_MAX, false);
    if (!usual.ok || !usual.files)
        fail_msg("without a failure: %s", usual.error);
    int64_t failed = 0, harmless = 0, faults = 0;
    for (int64_t run = 0; run < 2 * usual.counts.requests; run++) {
        bool lasting = run % 2;
        Attempt attempt = try_job(job, run / 2, lasting);
        /* A library's pool of threads takes and frees memory in its own time. A leak comes back. */
        for (int again = 0; again < 3 && attempt.counts.held > 0 && !attempt.counts.leak_is_excused; again++)
            attempt = try_job(job, run / 2, lasting);
        const char *fault = find_fault(&attempt, usual.files);
        if (fault)
            print_error("allocation %" PRId64 "%s: %s: %s\n", run / 2, lasting ? " on" : "", fault, attempt.error);
        faults += fault != NULL;
        failed += !lasting && attempt.counts.failures;
        harmless += !lasting && attempt.counts.failures && attempt.ok;
    }
    print_message("%" PRId64 " allocations: %" PRId64 " failed, %" PRId64 " of them harmlessly\n",
                  usual.counts.requests, failed, harmless);
    assert_int_equal(faults, 0);
    assert_true(failed > harmless);
}

static void *workspace;

static int enter(void **state) {
    (void)state;
    if (workspace_enter(&workspace) != 0 || mkdir("out", 0700) != 0)
        return -1;
    write_inputs();
    return 0;
}

static int leave(void **state) {
    (void)state;
    return workspace_leave(&workspace);
}

#define JOB(title, ...)                                                                                                \
    {                                                                                                                  \
        .name = title, .test_func = fail_each_allocation, .initial_state = &(Job) {                                    \
            __VA_ARGS__                                                                                                \
        }                                                                                                              \
    }
#define SMALL .width = 8, .height = 6, .samples = 2
#define GREY_SKY .environment = {FLUENCE_ENVIRONMENT_COLOR, .color = {1, 1, 1}}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        JOB("model", "model.glb", {GREY_SKY, .animated = true, .ground = true, .normalize = true}, .frame = {SMALL},
            .use = pose, .image = "out/a.png"),
        JOB("scene", "scene.json",
            .frame = {.camera = {.lens = FLUENCE_LENS_REAL,
                                 .lens_file = "gauss.50mm",
                                 .no_exit_pupil = true,
                                 .units_per_meter = 0.1}}),
        JOB("draco", "packed.glb", {GREY_SKY}, .frame = {SMALL}),
        JOB("layers", "plain.json", .frame = {.layers = FLUENCE_LAYERS_ALL}, .image = "out/a.npy"),
        JOB("checkpoints", "plain.json", .frame.layers = FLUENCE_LAYER_NODE, .use = resume_and_merge),
        JOB("views", "plain.json", .frame.layers = FLUENCE_LAYER_DEPTH, .use = render_views),
        JOB("progressive", "plain.json", .use = refine),
        JOB("jpeg", "plain.json", .image = "out/a.jpg", .leaky = "jpeg.so"),
        JOB("webp", "plain.json", .image = "out/a.webp"),
        JOB("exr", "plain.json", .frame.layers = FLUENCE_LAYER_NODE, .image = "out/a.exr", .leaky = "libOpenEXR"),
        JOB("exr_sky", "plain.json", {.environment = {FLUENCE_ENVIRONMENT_FILE, "sky.exr"}}, .leaky = "libOpenEXR"),
        JOB("embree", "scene.json", .tracer = FLUENCE_TRACER_EMBREE, .spared = "libembree"),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, enter, leave);
}
