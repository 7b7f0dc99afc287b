/* A share is a part that stays in memory. The first holds the labels and the denoiser's guides for all. */
#include "render/fingerprint.h"

#include <fluence/share.h>

static_assert(sizeof(FilmSum) == sizeof(uint64_t), "sums are handed out as they are");

void fluence_add_sums(uint64_t *total, const uint64_t *part, size_t count) {
    for (size_t i = 0; i < count; i++)
        total[i] = film_saturating_add(total[i], part[i] < FILM_FULL ? part[i] : FILM_FULL);
}

static bool check_share(const fluence_frame_options *options, const fluence_share *share, Report *report) {
    if (!share || share->index >= share->count || !share->combine)
        return report_fail(report, "a share needs an index below its count, and a way to combine its sums");
    if (!check_separable(options, "processes share a frame", report))
        return false;
    return (!options->checkpoint.path && !options->checkpoint.end_sample) ||
           report_fail(report, "a frame that processes share has no checkpoint; use --samples and `fluence merge`");
}

/* Rounded up, so that the first share is never empty. */
static uint32_t first_sample(uint32_t total, uint32_t index, uint32_t count) {
    return (uint32_t)(((uint64_t)total * index + count - 1) / count);
}

/* Sums that are all zero if the share has no samples. */
static bool trace(fluence_renderer *renderer, const fluence_share *share, Arena *arena, Film *film, Report *report) {
    fluence_frame_options part = renderer->frame_options;
    part.samples = renderer->sample_limit;
    part.checkpoint.first_sample = first_sample(part.samples, share->index, share->count);
    part.checkpoint.end_sample = first_sample(part.samples, share->index + 1, share->count);
    if (part.checkpoint.first_sample == part.checkpoint.end_sample)
        return film_allocate(film, renderer->frame.film, arena, report);
    if (share->index > 0)
        part.layers = 0;
    return fluence_render(renderer, &part, report) && fetch_film(renderer, arena, film, report);
}

static bool combine(fluence_renderer *renderer, const fluence_share *share, uint32_t total, const Film *film,
                    Report *report) {
    fluence_stats *stats = &renderer->stats;
    fluence_sums sums = {0, stats->samples, stats->rays, (uint64_t *)film->sums, film_sum_count(&film->layout)};
    if (!fingerprint_scene(renderer->scene, &sums.frame, report))
        return false;
    sums.frame ^= fingerprint_settings(renderer) + total;
    if (!share->combine(share->user, &sums))
        return report_fail(report, "%s: the shares of the frame could not be combined", renderer->scene->path);
    stats->samples = (uint32_t)sums.samples;
    stats->rays = sums.rays;
    return true;
}

bool fluence_render_share(fluence_renderer *renderer, const fluence_frame_options *options, const fluence_share *share,
                          fluence_report *report) {
    if (!plan_frame(renderer, options, report) || !check_share(&renderer->frame_options, share, report) ||
        (share->index == 0 && !open_denoiser(renderer, report)))
        return false;
    uint32_t total = renderer->sample_limit;
    Arena scratch = {0};
    Film film;
    bool ok = trace(renderer, share, &scratch, &film, report) && combine(renderer, share, total, &film, report);
    renderer->frame_options.checkpoint.end_sample = 0;
    ok = ok && (share->index > 0 || (resolve_film(renderer, &film, report) && complete_picture(renderer, report)));
    arena_release(&scratch);
    renderer->pixels = ok && share->index == 0 ? renderer->picture.pixels : NULL;
    return ok;
}
