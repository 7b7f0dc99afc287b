/* One frame from its first sample to its pixels. */
#include "render/renderer.h"

#include "base/clock.h"
#include "prepare/frame.h"

/* How long a batch of samples aims to take: short enough for progress and Ctrl-C, and long against the idle time at
 * its end, when the last paths drain. */
#define BATCH_SECONDS 0.25

static bool check_limit(const char *what, uint32_t value, uint32_t limit, Report *report) {
    return (value >= 1 && value <= limit) ||
           report_fail(report, "the %s is %u; it must be 1 to %u", what, value, limit);
}

static uint32_t first_nonzero(uint32_t first, uint32_t second) {
    return first ? first : second;
}

static bool render_batches(fluence_renderer *renderer, uint32_t total, Tally *tally, Report *report) {
    Device *device = renderer->device;
    const fluence_frame_options *options = &renderer->frame_options;
    fluence_progress progress = {.samples_total = total};
    double start = clock_seconds();
    double batch = (double)device->first_batch_paths / ((double)renderer->view.width * renderer->view.height);
    bool go_on = true;
    while (go_on && progress.samples_done < total) {
        uint32_t count = (uint32_t)fmin(fmax(batch, 1), total - progress.samples_done);
        if (!device->methods->render(device, progress.samples_done, count, tally, report))
            return false;
        progress.samples_done += count;
        progress.seconds = clock_seconds() - start;
        batch = BATCH_SECONDS * progress.samples_done / progress.seconds;
        go_on = !options->on_progress || options->on_progress(options->user, &progress);
    }
    renderer->stats.samples = progress.samples_done;
    renderer->stats.render_seconds = progress.seconds;
    return true;
}

static void keep_tally(fluence_stats *stats, const Tally *tally) {
    stats->rays = tally->rays;
    stats->generate_ms = tally->generate_ms / stats->samples;
    stats->bounces = tally->bounces;
    stats->bounce_count = tally->bounces ? stats->depth : 0;
    for (uint32_t i = 0; i < stats->bounce_count; i++) {
        fluence_bounce_stats *bounce = &tally->bounces[i];
        *bounce = (fluence_bounce_stats){bounce->alive_in / stats->samples, bounce->alive_out / stats->samples,
                                         bounce->intersect_ms / stats->samples, bounce->sort_ms / stats->samples,
                                         bounce->shade_ms / stats->samples};
    }
}

/* film_mean marks a saturated sum by its sign. */
static bool check_saturation(float *values, size_t count, Report *report) {
    size_t saturated = 0;
    for (size_t i = 0; i < count; i++)
        saturated += values[i] < 0;
    for (size_t i = 0; saturated && i < count; i++)
        values[i] = fabsf(values[i]);
    return !saturated || report_warn(report, "film-saturated",
                                     "%zu pixel values are too bright for the film and were limited", saturated);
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
    uint32_t samples = first_nonzero(options->samples, first_nonzero(scene->samples, device->default_samples));
    uint32_t depth = first_nonzero(options->depth, scene->depth);
    if (!view_resolve(scene, &options->camera, options->width, options->height, view, report) ||
        !check_limit("number of samples", samples, FLUENCE_MAX_SAMPLES, report) ||
        !check_limit("depth", depth, FLUENCE_MAX_DEPTH, report) ||
        !check_limit("width", view->width, FLUENCE_MAX_IMAGE_SIDE, report) ||
        !check_limit("height", view->height, FLUENCE_MAX_IMAGE_SIDE, report))
        return false;

    arena_release(&renderer->frame_arena);
    size_t value_count = (size_t)3 * view->width * view->height;
    float *pixels = ARENA_NEW(&renderer->frame_arena, float, value_count, report);
    fluence_bounce_stats *bounces = ARENA_NEW(&renderer->frame_arena, fluence_bounce_stats, depth, report);
    Tally tally = {.bounces = options->time_stages ? bounces : NULL};
    Frame frame = prepare_frame(&renderer->prepared, view, depth, options);
    Schedule schedule = {!options->no_compaction, options->sort_by_material, options->time_stages};
    fluence_stats *stats = &renderer->stats;
    stats->bounce_count = 0;
    if (!pixels || !bounces || !device->methods->begin_frame(device, &frame, schedule, samples, report) ||
        !render_batches(renderer, samples, &tally, report))
        return false;

    double factor = 1 / ((double)renderer->prepared.kernel.film_scale * stats->samples);
    if (!device->methods->read_film(device, factor, pixels, report) || !check_saturation(pixels, value_count, report))
        return false;
    stats->width = view->width;
    stats->height = view->height;
    stats->depth = depth;
    stats->peak_device_bytes = device->peak_bytes;
    keep_tally(stats, &tally);
    renderer->pixels = pixels;
    return true;
}
