/* One frame from its first sample to its pixels. */
#include "render/renderer.h"

#include "base/clock.h"
#include "prepare/frame.h"

static bool check_limit(const char *what, uint32_t value, uint32_t limit, Report *report) {
    return (value >= 1 && value <= limit) ||
           report_fail(report, "the %s is %u; it must be 1 to %u", what, value, limit);
}

static uint32_t first_nonzero(uint32_t first, uint32_t second) {
    return first ? first : second;
}

static uint32_t sample_limit(const fluence_renderer *renderer) {
    const fluence_frame_options *options = &renderer->frame_options;
    uint32_t usual = first_nonzero(renderer->scene->samples, renderer->device->default_samples);
    return first_nonzero(options->samples, options->seconds > 0 || options->noise > 0 ? FLUENCE_MAX_SAMPLES : usual);
}

static bool check_film_options(const fluence_frame_options *options, Report *report) {
    if (!(options->seconds >= 0 && options->noise >= 0 && options->clamp >= 0))
        return report_fail(report, "the time limit, the noise limit and the clamp must each be 0 or more");
    return check_layer_set(options->layers, report);
}

void forget_frame(fluence_renderer *renderer) {
    renderer->pixels = NULL;
    renderer->is_open = renderer->is_metered = false;
    renderer->labels = (Labels){0};
    renderer->guides = (GuideImages){0};
    arena_release(&renderer->frame_arena);
    arena_release(&renderer->probe_arena);
}

bool plan_frame(fluence_renderer *renderer, const fluence_frame_options *options, Report *report) {
    const Scene *scene = renderer->scene;
    if (!scene)
        return report_fail(report, "the renderer has no scene");
    forget_frame(renderer);
    renderer->frame_options = options ? *options : (fluence_frame_options){0};
    options = &renderer->frame_options;
    const View *view = &renderer->view;
    uint32_t depth = first_nonzero(options->depth, scene->depth);
    renderer->sample_limit = sample_limit(renderer);
    if (!check_film_options(options, report) || !resume_check_options(options, &renderer->sample_limit, report) ||
        !renderer_resolve_view(renderer, report) ||
        !check_limit("number of samples", renderer->sample_limit, FLUENCE_MAX_SAMPLES, report) ||
        !check_limit("depth", depth, FLUENCE_MAX_DEPTH, report))
        return false;

    renderer->frame = prepare_frame(&renderer->prepared, view, depth, options);
    renderer->schedule = (Schedule){!options->no_compaction, options->sort_by_material, options->time_stages,
                                    options->is_cancelled, options->user};
    renderer->usual_output = scene->output;
    renderer->batch_paths = renderer->device->first_batch_paths;
    renderer->tally = (Tally){.bounces = options->time_stages ? renderer->bounce_sums : NULL};
    memset(renderer->bounce_sums, 0, depth * sizeof *renderer->bounce_sums);
    fluence_stats *stats = &renderer->stats;
    *stats = (fluence_stats){stats->device,
                             stats->device_name,
                             stats->tracer,
                             view->width,
                             view->height,
                             depth,
                             .prepare_seconds = stats->prepare_seconds};
    return true;
}

bool begin_film(fluence_renderer *renderer, Report *report) {
    return renderer->device->methods->begin_frame(renderer->device, &renderer->frame, renderer->schedule,
                                                  renderer->sample_limit, report);
}

void update_stats(fluence_renderer *renderer) {
    fluence_stats *stats = &renderer->stats;
    const Tally *tally = &renderer->tally;
    double samples = uint_max(stats->samples - stats->samples_resumed, 1);
    stats->peak_device_bytes = renderer->device->peak_bytes;
    stats->rays = tally->rays;
    stats->generate_ms = tally->generate_ms / samples;
    stats->bounces = tally->bounces ? renderer->bounce_means : NULL;
    stats->bounce_count = tally->bounces ? stats->depth : 0;
    for (uint32_t i = 0; i < stats->bounce_count; i++) {
        fluence_bounce_stats sum = tally->bounces[i];
        renderer->bounce_means[i] =
            (fluence_bounce_stats){sum.alive_in / samples, sum.alive_out / samples, sum.intersect_ms / samples,
                                   sum.sort_ms / samples, sum.shade_ms / samples};
    }
    renderer->mounted.info.blocked_share =
        (double)tally->blocked / stats->width / stats->height / fmax(stats->mean_samples - stats->samples_resumed, 1);
}

bool complete_picture(fluence_renderer *renderer, Report *report) {
    double start = clock_seconds();
    if (!render_layers(renderer, report))
        return false;
    renderer->stats.render_seconds += clock_seconds() - start;
    renderer->picture.settings = describe_settings(renderer, &renderer->frame_arena, report);
    return renderer->picture.settings && denoise_frame(renderer, report);
}

/* Leaves on the device an empty film, or that of the checkpoint. */
static bool begin_or_resume(fluence_renderer *renderer, Report *report) {
    bool ok = open_denoiser(renderer, report) && resume_open(renderer, renderer->sample_limit, report) &&
              begin_film(renderer, report) && gather_guides(renderer, report);
    double start = clock_seconds();
    ok = ok && (renderer->frame_options.checkpoint.first_sample > 0 || start_labels(renderer, report));
    renderer->stats.render_seconds = clock_seconds() - start;
    ok = ok && resume_restore(renderer, report);
    checkpoint_close(&renderer->resumption.earlier);
    return ok;
}

bool fluence_render(fluence_renderer *renderer, const fluence_frame_options *options, fluence_report *report) {
    bool ok = plan_frame(renderer, options, report) && begin_or_resume(renderer, report) &&
              sample_frame(renderer, renderer->sample_limit, report) &&
              resume_save_last(renderer, renderer->sample_limit, report) && resolve_frame(renderer, report) &&
              complete_picture(renderer, report);
    await_labels(renderer);
    if (!ok)
        return false;
    update_stats(renderer);
    renderer->pixels = renderer->picture.pixels;
    return true;
}
