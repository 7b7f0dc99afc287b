#include "film/sums.h"

#include "base/threads.h"
#include "device/cpu/film.h"

#include <inttypes.h>

enum {
    PIXELS_A_TASK = 1 << 14
};

bool film_allocate(Film *film, FilmLayout layout, Arena *arena, Report *report) {
    *film = (Film){layout, ARENA_NEW(arena, FilmSum, film_sum_count(&layout), report),
                   layout.measures_noise ? ARENA_NEW(arena, PixelNoise, film_pixel_count(&layout), report) : NULL};
    return film->sums && (film->noise || !layout.measures_noise);
}

bool film_allocate_images(FilmLayout layout, uint32_t threads, Arena *arena, FilmImages *images, Picture *picture,
                          Report *report) {
    size_t count = film_pixel_count(&layout);
    bool has_alpha = layout.planes > PLANE_BACKDROP, has_ground = layout.planes > PLANE_GROUND;
    *images = (FilmImages){
        .colors = arena_allocate_resident(arena, count, sizeof(Vec3), threads, report),
        .alpha = has_alpha ? arena_allocate_resident(arena, count, sizeof(float), threads, report) : NULL,
        .alpha_range = has_ground ? arena_allocate_resident(arena, count, sizeof(Vec2), threads, report) : NULL};
    *picture = (Picture){layout.width, layout.height, (float *)images->colors, images->alpha,
                         .alpha_range = (float *)images->alpha_range};
    return images->colors && (!has_alpha || images->alpha) && (!has_ground || images->alpha_range);
}

typedef struct Measuring {
    const Film *film;
    uint32_t samples;
    float *error;
} Measuring;

static bool measure_errors(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Measuring *job = context;
    for (uint32_t i = (uint32_t)begin; i < end; i++) {
        PixelNoise noise = noise_measure(job->film, i, job->samples);
        job->error[i] = noise_error(&noise);
    }
    return true;
}

bool film_resolve(const Film *film, uint32_t samples, uint32_t threads, Arena *arena, Picture *picture,
                  Report *report) {
    size_t count = film_pixel_count(&film->layout);
    Measuring job = {film, samples, film->noise ? ARENA_NEW(arena, float, count, report) : NULL};
    FilmImages images;
    if (!film_allocate_images(film->layout, threads, arena, &images, picture, report) || (film->noise && !job.error))
        return false;
    picture->error = job.error;
    if (job.error)
        parallel_for(threads, count, PIXELS_A_TASK, measure_errors, &job);
    return film_check_saturation(cpu_resolve(film, samples, &images, threads), report);
}

double film_mean_samples(const Film *film, uint32_t samples) {
    uint32_t count = film_pixel_count(&film->layout);
    uint64_t total = 0;
    for (uint32_t i = 0; film->noise && i < count; i++)
        total += film_pixel_samples(film, i, samples);
    return film->noise ? (double)total / count : samples;
}

bool film_check_saturation(uint64_t count, Report *report) {
    return !count || report_warn(report, "film-saturated",
                                 "%" PRIu64 " pixel values are too bright for the film and were limited", count);
}
