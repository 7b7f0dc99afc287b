#include "render/resume.h"

#include "base/clock.h"
#include "render/attachments.h"
#include "render/fingerprint.h"

#define DEFAULT_SAVE_SECONDS 60

bool check_separable(const fluence_frame_options *options, const char *where, Report *report) {
    return !(options->noise > 0 || (options->layers & FLUENCE_LAYER_ERROR)) ||
           report_fail(report,
                       "--noise and the error layer follow all of a pixel's samples in order, so they cannot be used "
                       "where %s",
                       where);
}

bool resume_check_options(const fluence_frame_options *options, uint32_t *limit, Report *report) {
    const fluence_checkpoint_options *checkpoint = &options->checkpoint;
    uint32_t first = checkpoint->first_sample, end = checkpoint->end_sample;
    if (!(checkpoint->seconds >= 0))
        return report_fail(report, "the time between checkpoints must be 0 or more");
    if (!first && !end)
        return true;
    if (first >= end || end > FLUENCE_MAX_SAMPLES)
        return report_fail(report, "samples %u:%u are no part: the first must be below the end, which is at most %d",
                           first, end, FLUENCE_MAX_SAMPLES);
    if (options->samples && end > options->samples)
        return report_fail(report, "samples %u:%u reach past the frame's %u", first, end, options->samples);
    if (!check_separable(options, "--samples splits the frame", report))
        return false;
    *limit = end - first;
    return true;
}

static bool check_earlier(const Resumption *resumption, const FilmLayout *layout, uint32_t limit, Report *report) {
    const char *path = resumption->earlier.path;
    const CheckpointHeader *found = &resumption->earlier.header, *ours = &resumption->header;
    FilmLayout found_layout = checkpoint_film(&resumption->earlier).layout;
    if (found->scene_hash != ours->scene_hash || found->film_scale != layout->scale)
        return report_fail(report, "%s: the checkpoint is of another scene, or the scene has changed", path);
    if (found->settings_hash != ours->settings_hash || found->width != layout->width ||
        found->height != layout->height || found->planes != layout->planes ||
        found_layout.measures_noise != layout->measures_noise)
        return report_fail(report,
                           "%s: the checkpoint (%ux%u, depth %u) has other settings; the size, camera, depth, seed, "
                           "film and estimator must be the same",
                           path, found->width, found->height, found->depth);
    return (found->first_sample == ours->first_sample && found->end_sample - found->first_sample <= limit) ||
           report_fail(report, "%s: the checkpoint holds samples %u:%u, which are not the start of %u:%u", path,
                       found->first_sample, found->end_sample, ours->first_sample, ours->first_sample + limit);
}

/* Time and noise limits promise no count. */
static uint32_t wanted_end(const fluence_frame_options *options, uint32_t limit) {
    if (options->checkpoint.end_sample)
        return uint_max(options->checkpoint.end_sample, options->samples);
    return options->seconds > 0 || options->noise > 0 ? 0 : limit;
}

bool resume_open(fluence_renderer *renderer, uint32_t limit, Report *report) {
    const fluence_frame_options *options = &renderer->frame_options;
    const char *path = options->checkpoint.path;
    Resumption *resumption = &renderer->resumption;
    if (!path)
        return true;
    *resumption = (Resumption){.header = {.settings_hash = fingerprint_settings(renderer),
                                          .first_sample = options->checkpoint.first_sample,
                                          .wanted_end = wanted_end(options, limit),
                                          .depth = renderer->frame.depth}};
    if (!fingerprint_scene(renderer->scene, &resumption->header.scene_hash, report))
        return false;
    bool exists = file_id(path).inode != 0;
    return (!exists || (checkpoint_open(&resumption->earlier, path, report) &&
                        check_earlier(resumption, &renderer->frame.film, limit, report))) &&
           fluence_check_writable(path, report) &&
           settle_output(renderer, options->checkpoint.output, true, &resumption->output, report);
}

static void schedule_save(fluence_renderer *renderer) {
    double seconds = renderer->frame_options.checkpoint.seconds;
    renderer->resumption.next_save = clock_seconds() + (seconds > 0 ? seconds : DEFAULT_SAVE_SECONDS);
}

/* Labels do not depend on the samples, so the first part holds them for all. */
static bool keep_labels(fluence_renderer *renderer, Report *report) {
    renderer->picture = (Picture){0};
    bool ok = renderer->resumption.header.first_sample > 0 || render_layers(renderer, report);
    renderer->resumption.labelled = renderer->picture;
    return ok;
}

bool resume_restore(fluence_renderer *renderer, Report *report) {
    const Checkpoint *earlier = &renderer->resumption.earlier;
    if (!renderer->frame_options.checkpoint.path)
        return true;
    if (!keep_labels(renderer, report))
        return false;
    schedule_save(renderer);
    if (!earlier->file.size)
        return true;

    const CheckpointHeader *header = &earlier->header;
    const char *maker = renderer_maker(renderer, &renderer->frame_arena, report);
    if (!maker)
        return false;
    report_note(report, "resumed", "resumed %s, which held samples %u:%u", earlier->path, header->first_sample,
                header->end_sample);
    note_other_maker(earlier, maker, report);
    renderer->stats.samples = renderer->stats.samples_resumed = header->end_sample - header->first_sample;
    Film film = checkpoint_film(earlier);
    return renderer->device->methods->write_sums(renderer->device, &film, report);
}

static bool save(fluence_renderer *renderer, Report *report) {
    Resumption *resumption = &renderer->resumption;
    Checkpoint checkpoint = {.path = renderer->frame_options.checkpoint.path, .header = resumption->header};
    checkpoint.header.end_sample = checkpoint.header.first_sample + renderer->stats.samples;
    Arena scratch = {0};
    Film film;
    bool ok = fetch_film(renderer, &scratch, &film, report);
    if (ok) {
        checkpoint_add_film(&checkpoint, &film);
        renderer->stats.mean_samples = film_mean_samples(&film, renderer->stats.samples);
    }
    ok = ok && attachments_store(renderer, &checkpoint, &scratch, report) && checkpoint_write(&checkpoint, report);
    arena_release(&scratch);
    resumption->samples_saved = ok ? renderer->stats.samples : resumption->samples_saved;
    schedule_save(renderer);
    return ok;
}

/* A full disk must not cost the samples that are still in memory. */
static bool save_or_warn(fluence_renderer *renderer, Report *report) {
    Report *trouble = fluence_report_create(false);
    bool ok =
        (trouble && save(renderer, trouble)) ||
        report_warn(report, "checkpoint-unsaved", "%s", trouble ? fluence_report_error(trouble) : "out of memory");
    fluence_report_destroy(trouble);
    return ok;
}

bool resume_save_if_due(fluence_renderer *renderer, Report *report) {
    return !renderer->frame_options.checkpoint.path || clock_seconds() < renderer->resumption.next_save ||
           save_or_warn(renderer, report);
}

bool resume_save_last(fluence_renderer *renderer, uint32_t limit, Report *report) {
    const fluence_checkpoint_options *options = &renderer->frame_options.checkpoint;
    if (!options->path || renderer->stats.samples == renderer->resumption.samples_saved)
        return true;
    /* A finished picture is worth having without its checkpoint. A part, or a frame that was stopped, is not. */
    bool is_finished =
        renderer->stats.samples == limit || !renderer->device->active_pixels || renderer->frame_options.seconds > 0;
    return is_finished && !options->end_sample ? save_or_warn(renderer, report) : save(renderer, report);
}
