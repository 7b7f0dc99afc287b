/* From the device's film to the renderer's picture. */
#include "render/renderer.h"

bool fetch_film(fluence_renderer *renderer, Arena *arena, Film *film, Report *report) {
    return film_allocate(film, renderer->frame.film, arena, report) &&
           renderer->device->methods->read_sums(renderer->device, film, report);
}

/* Half the bytes of the sums, and the same values. */
static bool fetch_means(fluence_renderer *renderer, Report *report) {
    const FilmLayout *layout = &renderer->frame.film;
    float *pixels = arena_allocate_resident(&renderer->frame_arena, film_sum_count(layout), sizeof(float),
                                            renderer->options.threads, report);
    renderer->picture = (Picture){layout->width, layout->height, .pixels = pixels};
    return pixels &&
           renderer->device->methods->read_film(renderer->device, film_factor(layout, renderer->stats.samples), pixels,
                                                report) &&
           film_check_saturation(pixels, film_sum_count(layout), report);
}

static double root_mean_square(const float *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)values[i] * values[i];
    return sqrt(sum / (double)count);
}

bool resolve_film(fluence_renderer *renderer, const Film *film, Report *report) {
    fluence_stats *stats = &renderer->stats;
    Picture *picture = &renderer->picture;
    if (!film_resolve(film, stats->samples, renderer->options.threads, &renderer->frame_arena, picture, report))
        return false;
    stats->mean_samples = film_mean_samples(film, stats->samples);
    stats->noise = film->noise ? root_mean_square(picture->error, film_pixel_count(&film->layout)) : 0;
    return true;
}

bool resolve_frame(fluence_renderer *renderer, Report *report) {
    fluence_stats *stats = &renderer->stats;
    stats->mean_samples = stats->samples;
    stats->noise = 0;
    if (renderer->frame.film.planes == 1 && !renderer->frame.film.measures_noise)
        return fetch_means(renderer, report);

    Arena scratch = {0};
    Film film;
    bool ok = fetch_film(renderer, &scratch, &film, report) && resolve_film(renderer, &film, report);
    arena_release(&scratch);
    return ok;
}

bool render_guides(fluence_renderer *renderer, uint32_t passes, Arena *arena, GuideImages *guides, Report *report) {
    size_t count = film_pixel_count(&renderer->frame.film);
    *guides = (GuideImages){ARENA_NEW(arena, Vec3, count, report), ARENA_NEW(arena, Vec3, count, report), passes};
    return guides->albedo && guides->normal && renderer->device->methods->guide(renderer->device, guides, report);
}
