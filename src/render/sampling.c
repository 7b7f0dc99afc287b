/* Batches of samples, until the first limit is reached: of samples, of time or of noise. */
#include "render/renderer.h"

#include "base/clock.h"

#include <inttypes.h>

/* How long a batch of samples aims to take: short enough for progress and Ctrl-C, and long against the idle time at
 * its end, when the last paths drain. */
#define BATCH_SECONDS 0.25

/* Fewer samples say too little about a pixel to retire it. */
#define LEAST_ADAPTIVE_SAMPLES 16

/* Noise is measured at powers of two, whatever the batches, so that the picture does not depend on the clock. */
static uint32_t next_measurement(uint32_t samples) {
    return samples ? 2u << highest_bit(samples) : 1;
}

static bool measure_noise(fluence_renderer *renderer, uint32_t samples, Report *report) {
    Device *device = renderer->device;
    uint64_t total = 0;
    if (!device->methods->measure_noise(device, samples, &total, report))
        return false;
    NoiseGoal goal = {renderer->frame_options.noise,
                      (float)((double)total / NOISE_UNITS / film_pixel_count(&renderer->frame.film))};
    return goal.level == 0 || samples < LEAST_ADAPTIVE_SAMPLES || device->methods->retire_pixels(device, goal, report);
}

static bool add_batch(fluence_renderer *renderer, uint32_t count, Report *report) {
    Device *device = renderer->device;
    uint32_t first = renderer->stats.samples;
    if (!device->methods->render(device, renderer->frame_options.checkpoint.first_sample + first, count,
                                 &renderer->tally, report))
        return false;
    renderer->stats.samples += count;
    return !renderer->frame.film.measures_noise || first + count < next_measurement(first) ||
           measure_noise(renderer, first + count, report);
}

static bool check_dropped(const fluence_renderer *renderer, Report *report) {
    return !renderer->tally.dropped ||
           report_warn(report, "light-dropped",
                       "%" PRIu64 " rays brought light that was not a finite number; it was left out",
                       renderer->tally.dropped);
}

static uint32_t batch_end(const fluence_renderer *renderer, uint32_t end) {
    return renderer->frame.film.measures_noise ? uint_min(end, next_measurement(renderer->stats.samples)) : end;
}

bool add_samples(fluence_renderer *renderer, uint32_t count, Report *report) {
    for (uint32_t end = renderer->stats.samples + count; renderer->stats.samples < end;)
        if (!add_batch(renderer, batch_end(renderer, end) - renderer->stats.samples, report))
            return false;
    return check_dropped(renderer, report);
}

/* The count at which sampling is now expected to end. Under a noise limit, only the next chance is known. */
static uint32_t expected_end(const fluence_renderer *renderer, uint32_t limit, double seconds_left, double rate) {
    uint32_t done = renderer->stats.samples, active = renderer->device->active_pixels;
    if (!active || seconds_left <= 0)
        return done;
    if (renderer->frame_options.noise > 0)
        limit = uint_min(limit, next_measurement(done));
    return (uint32_t)fmin(limit, done + ceil(seconds_left * rate / active));
}

bool sample_frame(fluence_renderer *renderer, uint32_t limit, Report *report) {
    const fluence_frame_options *options = &renderer->frame_options;
    Device *device = renderer->device;
    fluence_stats *stats = &renderer->stats;
    double start = clock_seconds(), time_limit = options->seconds > 0 ? options->seconds : INFINITY;
    double paths = 0;
    uint32_t end = device->active_pixels ? limit : 0;
    bool go_on = true;
    double seconds_before = stats->render_seconds;
    while (go_on && stats->samples < end) {
        uint32_t count = (uint32_t)fmin(fmax(renderer->batch_paths / device->active_pixels, 1),
                                        batch_end(renderer, end) - stats->samples);
        paths += (double)count * device->active_pixels;
        if (!add_batch(renderer, count, report) || !resume_save_if_due(renderer, report))
            return false;
        double seconds = clock_seconds() - start, rate = paths / seconds;
        stats->render_seconds = seconds_before + seconds;
        renderer->batch_paths = BATCH_SECONDS * rate;
        end = expected_end(renderer, limit, time_limit - seconds, rate);
        fluence_progress progress = {stats->samples, end, seconds, stats->samples_resumed};
        go_on = !options->on_progress || options->on_progress(options->user, &progress);
    }
    return check_dropped(renderer, report);
}
