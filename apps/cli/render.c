/* `fluence render`: load, prepare, render, write. */
#include "clock.h"
#include "commands.h"
#include "outputs.h"
#include "progress.h"
#include "summary.h"

static bool writes_files(const Outputs *outputs) {
    return !outputs->share || outputs->share->index == 0;
}

static bool render_frame(const Outputs *outputs, fluence_renderer *renderer, Messages *messages) {
    const Options *options = outputs->options;
    fluence_frame_options frame = options->frame;
    Path checkpoint;
    frame.checkpoint.path = outputs_checkpoint(outputs, checkpoint);
    frame.checkpoint.output = &options->output;
    ProgressDisplay display;
    progress_begin(&display, &frame);
    display.is_hidden = !writes_files(outputs);
    bool ok = outputs->share ? fluence_render_share(renderer, &frame, outputs->share, messages->report)
                             : fluence_render(renderer, &frame, messages->report);
    progress_end(&display);
    if (!end_stage(messages, ok) || !writes_files(outputs))
        return ok;
    uint32_t samples = fluence_renderer_stats(renderer).samples;
    if (samples < display.samples_wanted)
        print_line(stderr, "note: ", "stopped after %u of %u samples%s", samples, display.samples_wanted,
                   frame.checkpoint.path ? "; the same command resumes" : "");
    if (frame.checkpoint.end_sample)
        print_line(stderr, "wrote ", "%s", checkpoint);
    return samples > 0 || fail("%s: stopped before the first sample", options->scene_name);
}

/* The frame's loading began at `start` and ended at `loaded`. */
static bool make_frame(const Outputs *outputs, fluence_renderer *renderer, double start, double loaded,
                       Messages *messages) {
    const Options *options = outputs->options;
    if (!render_frame(outputs, renderer, messages))
        return false;
    if (!writes_files(outputs))
        return true;
    double rendered = monotonic_seconds();
    if (outputs->frame == options->sequence.first)
        cameras_print_lens(renderer);
    if (!outputs_write_images(outputs, renderer, messages))
        return false;
    double written = monotonic_seconds();

    Summary summary = {.frame = fluence_renderer_stats(renderer),
                       .triangles = fluence_scene_describe(outputs->scene).triangles,
                       .load_seconds = loaded - start,
                       .write_seconds = written - rendered,
                       .total_seconds = written - start};
    if (!outputs_write_stats(outputs, &summary, messages))
        return false;
    summary_print(&summary, options->frame.time_stages, outputs_summary_stream(options));
    return true;
}

static bool make_later_frames(Outputs *outputs, fluence_scene *scene, fluence_renderer *renderer, Messages *messages) {
    const Sequence *sequence = &outputs->options->sequence;
    while (outputs->frame < sequence->last && !progress_stop_requested()) {
        outputs->frame++;
        double start = monotonic_seconds();
        bool ok = fluence_scene_pose(scene, outputs->frame / sequence->fps, messages->report);
        double loaded = monotonic_seconds();
        if (!end_stage(messages, ok && fluence_renderer_update_scene(renderer, messages->report)) ||
            !make_frame(outputs, renderer, start, loaded, messages))
            return false;
    }
    if (outputs->frame < sequence->last)
        print_line(stderr, "note: ", "stopped at frame %u of %u:%u", outputs->frame, sequence->first, sequence->last);
    return true;
}

bool run_render_share(const Options *options, const fluence_share *share, Messages *messages) {
    double start = monotonic_seconds();
    CameraLog cameras = {0};
    Outputs outputs = {.options = options,
                       .frame = options->sequence.first,
                       .started = time(NULL),
                       .cameras = &cameras,
                       .share = share};

    /* First, so that the GPU starts while the scene loads. */
    fluence_renderer *renderer = fluence_renderer_create(&options->renderer, messages->report);
    fluence_scene *scene = renderer ? fluence_scene_load(options->scene_name, &options->scene, messages->report) : NULL;
    if (!end_stage(messages, scene != NULL))
        return false;
    double loaded = monotonic_seconds();
    outputs.scene = scene;
    outputs.scene_name = fluence_scene_describe(scene).name;

    if ((writes_files(&outputs) && !outputs_check(&outputs, messages)) ||
        !end_stage(messages, fluence_renderer_set_scene(renderer, scene, messages->report)))
        return false;
    if (writes_files(&outputs))
        note_unused_device_flags(options, fluence_renderer_stats(renderer).device);
    return make_frame(&outputs, renderer, start, loaded, messages) &&
           make_later_frames(&outputs, scene, renderer, messages) && cameras_write(&cameras, options, messages);
}

bool run_render(const Options *options, Messages *messages) {
    return run_render_share(options, NULL, messages);
}
