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
    return options->layers <= FLUENCE_LAYERS_ALL || report_fail(report, "there are no layers %#x", options->layers);
}

static void keep_tally(fluence_stats *stats, const Tally *tally) {
    double samples = uint_max(stats->samples - stats->samples_resumed, 1);
    stats->rays = tally->rays;
    stats->generate_ms = tally->generate_ms / samples;
    stats->bounces = tally->bounces;
    stats->bounce_count = tally->bounces ? stats->depth : 0;
    for (uint32_t i = 0; i < stats->bounce_count; i++) {
        fluence_bounce_stats *bounce = &tally->bounces[i];
        *bounce = (fluence_bounce_stats){bounce->alive_in / samples, bounce->alive_out / samples,
                                         bounce->intersect_ms / samples, bounce->sort_ms / samples,
                                         bounce->shade_ms / samples};
    }
}

static bool finish_picture(fluence_renderer *renderer, Report *report) {
    if (!resolve_frame(renderer, report))
        return false;
    double start = clock_seconds();
    if (!render_layers(renderer, report))
        return false;
    renderer->stats.render_seconds += clock_seconds() - start;
    renderer->picture.settings = describe_settings(renderer, &renderer->frame_arena, report);
    return renderer->picture.settings && denoise_frame(renderer, report);
}

/* Leaves on the device an empty film, or that of the checkpoint. */
static bool begin_frame(fluence_renderer *renderer, uint32_t samples, Report *report) {
    const fluence_frame_options *options = &renderer->frame_options;
    Schedule schedule = {!options->no_compaction, options->sort_by_material, options->time_stages};
    renderer->usual_output = renderer->scene->output;
    renderer->stats.samples_resumed = 0;
    bool ok = open_denoiser(renderer, report) && resume_open(renderer, samples, report) &&
              renderer->device->methods->begin_frame(renderer->device, &renderer->frame, schedule, samples, report) &&
              gather_guides(renderer, report) && resume_restore(renderer, report);
    checkpoint_close(&renderer->resumption.earlier);
    return ok;
}

bool fluence_render(fluence_renderer *renderer, const fluence_frame_options *options, fluence_report *report) {
    const Scene *scene = renderer->scene;
    Device *device = renderer->device;
    if (!scene)
        return report_fail(report, "the renderer has no scene");
    renderer->pixels = NULL;
    renderer->frame_options = options ? *options : (fluence_frame_options){0};
    options = &renderer->frame_options;
    View *view = &renderer->view;
    uint32_t samples = sample_limit(renderer);
    uint32_t depth = first_nonzero(options->depth, scene->depth);
    if (!check_film_options(options, report) || !resume_check_options(options, &samples, report) ||
        !renderer_resolve_view(renderer, report) ||
        !check_limit("number of samples", samples, FLUENCE_MAX_SAMPLES, report) ||
        !check_limit("depth", depth, FLUENCE_MAX_DEPTH, report) ||
        !check_limit("width", view->width, FLUENCE_MAX_IMAGE_SIDE, report) ||
        !check_limit("height", view->height, FLUENCE_MAX_IMAGE_SIDE, report))
        return false;

    arena_release(&renderer->frame_arena);
    fluence_bounce_stats *bounces = ARENA_NEW(&renderer->frame_arena, fluence_bounce_stats, depth, report);
    Tally tally = {.bounces = options->time_stages ? bounces : NULL};
    renderer->frame = prepare_frame(&renderer->prepared, view, depth, options);
    fluence_stats *stats = &renderer->stats;
    stats->samples = stats->bounce_count = 0;
    if (!bounces || !begin_frame(renderer, samples, report) || !sample_frame(renderer, samples, &tally, report) ||
        !resume_save_last(renderer, samples, report) || !finish_picture(renderer, report))
        return false;

    stats->width = view->width;
    stats->height = view->height;
    stats->depth = depth;
    stats->peak_device_bytes = device->peak_bytes;
    keep_tally(stats, &tally);
    renderer->mounted.info.blocked_share =
        (double)tally.blocked / view->width / view->height / fmax(stats->mean_samples - stats->samples_resumed, 1);
    renderer->pixels = renderer->picture.pixels;
    return true;
}
