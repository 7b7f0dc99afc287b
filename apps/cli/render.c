/* `fluence render`: load, prepare, render, write. */
#include "commands.h"
#include "outputs.h"
#include "progress.h"
#include "summary.h"

static bool render_frame(const Options *options, fluence_renderer *renderer, Messages *messages) {
    fluence_frame_options frame = options->frame;
    ProgressDisplay display;
    progress_begin(&display, &frame);
    bool ok = fluence_render(renderer, &frame, messages->report);
    progress_end(&display);
    if (!end_stage(messages, ok))
        return false;
    uint32_t samples = fluence_renderer_stats(renderer).samples;
    if (samples < display.samples_wanted)
        print_line(stderr, "note: ", "stopped after %u of %u samples", samples, display.samples_wanted);
    return samples > 0 || fail("%s: stopped before the first sample", options->scene_name);
}

bool run_render(const Options *options, Messages *messages) {
    double start = monotonic_seconds();
    Outputs outputs = {.options = options, .started = time(NULL)};
    Summary summary = {0};

    /* First, so that the GPU starts while the scene loads. */
    fluence_renderer *renderer = fluence_renderer_create(&options->renderer, messages->report);
    fluence_scene *scene = renderer ? fluence_scene_load(options->scene_name, &options->scene, messages->report) : NULL;
    if (!end_stage(messages, scene != NULL))
        return false;
    summary.load_seconds = monotonic_seconds() - start;
    outputs.scene = fluence_scene_describe(scene);

    if (!outputs_check(&outputs, messages) ||
        !end_stage(messages, fluence_renderer_set_scene(renderer, scene, messages->report)) ||
        !render_frame(options, renderer, messages))
        return false;

    double rendered = monotonic_seconds();
    if (!outputs_write_images(&outputs, renderer, messages))
        return false;
    double written = monotonic_seconds();

    summary.frame = fluence_renderer_stats(renderer);
    summary.triangles = outputs.scene.triangles;
    summary.write_seconds = written - rendered;
    summary.total_seconds = written - start;
    if (options->stats_path && !summary_write_json(&summary, options->stats_path, messages))
        return false;
    summary_print(&summary, options->frame.time_stages, outputs_summary_stream(options));
    return true;
}
