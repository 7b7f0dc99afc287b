#include "film/sums.h"

#include "base/threads.h"

enum {
    PIXELS_A_TASK = 1 << 14
};

bool film_allocate(Film *film, FilmLayout layout, Arena *arena, Report *report) {
    *film = (Film){layout, ARENA_NEW(arena, FilmSum, film_sum_count(&layout), report),
                   layout.measures_noise ? ARENA_NEW(arena, PixelNoise, film_pixel_count(&layout), report) : NULL};
    return film->sums && (film->noise || !layout.measures_noise);
}

typedef struct Resolving {
    const Film *film;
    uint32_t samples;
    Vec3 *colors;
    float *alpha, *error;
    Vec2 *alpha_range;
} Resolving;

static Vec2 alpha_range(const Film *film, uint32_t pixel, uint32_t samples) {
    FilmLayout unshadowed = film->layout;
    unshadowed.planes = PLANE_GROUND;
    float least = film_pixel(&unshadowed, film->sums, pixel, samples).w;
    FilmSum ground_rays = film->sums[(size_t)3 * film_place(&unshadowed, PLANE_BACKDROP, pixel) + 1];
    return vec2(least, ground_rays > 0 ? 1 : least);
}

static bool resolve_pixels(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Resolving *job = context;
    const Film *film = job->film;
    for (uint32_t i = (uint32_t)begin; i < end; i++) {
        uint32_t samples = film_pixel_samples(film, i, job->samples);
        Vec4 pixel = film_pixel(&film->layout, film->sums, i, samples);
        job->colors[i] = vec4_xyz(pixel);
        if (job->alpha)
            job->alpha[i] = pixel.w;
        if (job->alpha_range)
            job->alpha_range[i] = alpha_range(film, i, samples);
        if (job->error) {
            PixelNoise noise = noise_measure(film, i, job->samples);
            job->error[i] = noise_error(&noise);
        }
    }
    return true;
}

bool film_resolve(const Film *film, uint32_t samples, uint32_t threads, Arena *arena, Picture *picture,
                  Report *report) {
    size_t count = film_pixel_count(&film->layout);
    bool has_alpha = film->layout.planes > PLANE_BACKDROP, has_ground = film->layout.planes > PLANE_GROUND;
    Resolving job = {film,
                     samples,
                     ARENA_NEW(arena, Vec3, count, report),
                     has_alpha ? ARENA_NEW(arena, float, count, report) : NULL,
                     film->noise ? ARENA_NEW(arena, float, count, report) : NULL,
                     has_ground ? ARENA_NEW(arena, Vec2, count, report) : NULL};
    if (!job.colors || (has_alpha && !job.alpha) || (film->noise && !job.error) || (has_ground && !job.alpha_range))
        return false;
    parallel_for(thread_count(threads), count, PIXELS_A_TASK, resolve_pixels, &job);
    *picture = (Picture){film->layout.width, film->layout.height, (float *)job.colors,
                         .alpha = job.alpha, .error = job.error,  .alpha_range = (float *)job.alpha_range};
    return film_check_saturation((float *)job.colors, 3 * count, report);
}

double film_mean_samples(const Film *film, uint32_t samples) {
    uint32_t count = film_pixel_count(&film->layout);
    uint64_t total = 0;
    for (uint32_t i = 0; film->noise && i < count; i++)
        total += film_pixel_samples(film, i, samples);
    return film->noise ? (double)total / count : samples;
}

bool film_check_saturation(float *values, size_t count, Report *report) {
    size_t saturated = 0;
    for (size_t i = 0; i < count; i++)
        saturated += values[i] < 0;
    for (size_t i = 0; saturated && i < count; i++)
        values[i] = fabsf(values[i]);
    return !saturated || report_warn(report, "film-saturated",
                                     "%zu pixel values are too bright for the film and were limited", saturated);
}
