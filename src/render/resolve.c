/* From the device's film to the renderer's picture. */
#include "render/renderer.h"

bool fetch_film(fluence_renderer *renderer, Arena *arena, Film *film, Report *report) {
    return film_allocate(film, renderer->frame.film, arena, report) &&
           renderer->device->methods->read_sums(renderer->device, film, report);
}

bool resolve_images(fluence_renderer *renderer, const FilmImages *images, Report *report) {
    uint64_t saturated = 0;
    return renderer->device->methods->resolve(renderer->device, renderer->stats.samples, images, &saturated, report) &&
           film_check_saturation(saturated, report);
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
    FilmImages images;
    if (!renderer->frame.film.measures_noise)
        return film_allocate_images(renderer->frame.film, renderer->options.threads, &renderer->frame_arena, &images,
                                    &renderer->picture, report) &&
               resolve_images(renderer, &images, report);

    Arena scratch = {0};
    Film film;
    bool ok = fetch_film(renderer, &scratch, &film, report) && resolve_film(renderer, &film, report);
    arena_release(&scratch);
    return ok;
}
