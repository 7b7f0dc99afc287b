/* The parts of a frame, summed into the picture that one render of all their samples gives. */
#include "render/attachments.h"

#include <fluence/share.h>
#include <stdlib.h>

enum {
    SUMS_A_TASK = 1 << 16
};

typedef struct Parts {
    Checkpoint *files; /* By their first samples, once all are open. */
    size_t count;
} Parts;

static int compare_starts(const void *first, const void *second) {
    uint32_t a = ((const Checkpoint *)first)->header.first_sample,
             b = ((const Checkpoint *)second)->header.first_sample;
    return (a > b) - (a < b);
}

static bool check_same_frame(const Checkpoint *first, const Checkpoint *part, Report *report) {
    const CheckpointHeader *a = &first->header, *b = &part->header;
    if (a->scene_hash != b->scene_hash || a->film_scale != b->film_scale)
        return report_fail(report, "%s and %s are of different scenes", first->path, part->path);
    if (a->settings_hash != b->settings_hash || a->width != b->width || a->height != b->height ||
        a->planes != b->planes)
        return report_fail(report, "%s and %s have different settings", first->path, part->path);
    if (checkpoint_film(first).noise || checkpoint_film(part).noise)
        return report_fail(report, "%s: a render with --noise or the error layer has no parts", part->path);
    note_other_maker(part, attachments_maker(first), report);
    return true;
}

static bool check_gap(uint32_t first, uint32_t end, Report *report) {
    return first >= end || report_warn(report, "missing-samples", "no part holds samples %u:%u", first, end);
}

/* A sample that counted twice would bring no less noise, and one that is missing only leaves more. */
static bool check_coverage(Parts parts, Report *report) {
    uint32_t end = 0, wanted_end = 0;
    for (size_t i = 0; i < parts.count; i++) {
        const CheckpointHeader *header = &parts.files[i].header;
        if (header->first_sample < end)
            return report_fail(report, "%s and %s both hold samples %u:%u", parts.files[i - 1].path,
                               parts.files[i].path, header->first_sample, uint_min(end, header->end_sample));
        if (!check_gap(end, header->first_sample, report))
            return false;
        end = header->end_sample;
        wanted_end = uint_max(wanted_end, header->wanted_end);
    }
    return check_gap(end, wanted_end, report);
}

static bool open_parts(const char *const *paths, Parts parts, Report *report) {
    for (size_t i = 0; i < parts.count; i++)
        if (!checkpoint_open(&parts.files[i], paths[i], report) ||
            (i > 0 && !check_same_frame(&parts.files[0], &parts.files[i], report)))
            return false;
    qsort(parts.files, parts.count, sizeof *parts.files, compare_starts);
    return check_coverage(parts, report);
}

typedef struct Adding {
    uint64_t *total;
    const uint64_t *part;
} Adding;

static bool add_sums(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Adding *job = context;
    fluence_add_sums(job->total + begin, job->part + begin, end - begin);
    return true;
}

static bool develop(fluence_renderer *renderer, Parts parts, Arena *scratch, Report *report) {
    Film film = checkpoint_film(&parts.files[0]);
    uint32_t samples = 0, threads = renderer->options.threads;
    if (parts.count > 1 && !film_allocate(&film, film.layout, scratch, report))
        return false;
    for (size_t i = 0; i < parts.count; i++) {
        samples += parts.files[i].header.end_sample - parts.files[i].header.first_sample;
        if (parts.count > 1)
            parallel_for(threads, film_sum_count(&film.layout), SUMS_A_TASK, add_sums,
                         &(Adding){(uint64_t *)film.sums, (uint64_t *)checkpoint_film(&parts.files[i]).sums});
    }
    fluence_stats *stats = &renderer->stats;
    *stats = (fluence_stats){stats->device,
                             stats->device_name,
                             stats->tracer,
                             .width = film.layout.width,
                             .height = film.layout.height,
                             .depth = parts.files[0].header.depth,
                             .samples = samples,
                             .samples_resumed = samples};
    renderer->view = (View){.width = stats->width, .height = stats->height};
    renderer->frame = (Frame){.film = film.layout};
    return resolve_film(renderer, &film, report);
}

bool fluence_merge(fluence_renderer *renderer, const char *const *paths, size_t count, fluence_report *report) {
    forget_frame(renderer);
    renderer->frame_options = (fluence_frame_options){0};
    renderer->mounted.info = (fluence_lens_info){0};
    if (!count)
        return report_fail(report, "there are no parts to merge");

    Arena scratch = {0};
    Parts parts = {ARENA_NEW(&scratch, Checkpoint, count, report), count};
    bool ok = parts.files && open_parts(paths, parts, report) && develop(renderer, parts, &scratch, report) &&
              attachments_restore(&parts.files[0], renderer, report);
    for (size_t i = 0; parts.files && i < count; i++)
        checkpoint_close(&parts.files[i]);
    arena_release(&scratch);
    if (!ok || (renderer->frame_options.denoise && !await_device(renderer, report)) ||
        !open_denoiser(renderer, report) || !denoise_frame(renderer, report))
        return false;
    renderer->pixels = renderer->picture.pixels;
    return true;
}
