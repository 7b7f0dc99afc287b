#include "device/cpu/film.h"

#include "base/threads.h"
#include "device/cpu/target.h"

#include <stdatomic.h>

enum {
    PIXELS_A_TASK = 1024
};

typedef struct Measuring {
    const Film *film;
    uint32_t samples;
    _Atomic uint64_t total;
} Measuring;

static bool measure_pixels(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Measuring *job = context;
    for (uint32_t pixel = (uint32_t)begin; pixel < end; pixel++)
        job->film->noise[pixel] = noise_measure(job->film, pixel, job->samples);
    return true;
}

static bool pool_pixels(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    Measuring *job = context;
    uint64_t total = 0;
    for (uint32_t pixel = (uint32_t)begin; pixel < end; pixel++)
        total += noise_pool(job->film, pixel);
    atomic_fetch_add(&job->total, total);
    return true;
}

uint64_t cpu_measure_noise(const Film *film, uint32_t samples, uint32_t threads) {
    Measuring job = {film, samples, 0};
    parallel_for(threads, film_pixel_count(&film->layout), PIXELS_A_TASK, measure_pixels, &job);
    parallel_for(threads, film_pixel_count(&film->layout), PIXELS_A_TASK, pool_pixels, &job);
    return job.total;
}

uint32_t cpu_retire_pixels(const WaveJob *job, NoiseGoal goal, uint32_t *ranks) {
    uint32_t count = 0;
    for (uint32_t rank = 0; rank < film_pixel_count(&job->film.layout); rank++)
        if (noise_decide(&job->film.noise[pixel_index(job->frame, wave_pixel(job, rank))], goal))
            ranks[count++] = rank;
    return count;
}

typedef struct Resolving {
    const Film *film;
    uint32_t samples;
    const FilmImages *images;
    _Atomic uint64_t saturated;
} Resolving;

FOR_EACH_PROCESSOR static bool resolve_pixels(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    Resolving *job = context;
    uint64_t saturated = 0;
    for (uint32_t pixel = (uint32_t)begin; pixel < end; pixel++)
        saturated += film_resolve_pixel(job->film, pixel, job->samples, job->images, pixel);
    atomic_fetch_add(&job->saturated, saturated);
    return true;
}

uint64_t cpu_resolve(const Film *film, uint32_t samples, const FilmImages *images, uint32_t threads) {
    Resolving job = {film, samples, images, 0};
    parallel_for(threads, film_pixel_count(&film->layout), (size_t)16 * PIXELS_A_TASK, resolve_pixels, &job);
    return job.saturated;
}

typedef struct Probing {
    const WaveJob *job;
    const LabelImages *labels;
    const GuideImages *guides;
} Probing;

static Hit trace(const WaveJob *job, const Path *path) {
    Ray ray = path_ray(job->frame, path->start, path->heading);
    return cpu_trace_closest(job->tracer, &ray);
}

FOR_EACH_PROCESSOR static bool label_pixels(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Probing *probing = context;
    const WaveJob *job = probing->job;
    for (uint32_t pixel = (uint32_t)begin; pixel < end; pixel++) {
        Path path = label_path(job->frame, pixel);
        label_write(job->tracer->scene, job->frame, &path, trace(job, &path), probing->labels, pixel);
    }
    return !schedule_is_cancelled(&job->schedule);
}

FOR_EACH_PROCESSOR static bool guide_pixels(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Probing *probing = context;
    const WaveJob *job = probing->job;
    for (uint32_t pixel = (uint32_t)begin; pixel < end; pixel++) {
        for (uint32_t pass = 0; pass < probing->guides->passes; pass++) {
            Path path = guide_path(job->frame, pixel, pass);
            while (guide_step(job->tracer->scene, job->frame, &path, trace(job, &path), probing->guides, pixel)) {
            }
        }
    }
    return !schedule_is_cancelled(&job->schedule);
}

bool cpu_label(const WaveJob *job, const LabelImages *images, uint32_t threads) {
    return parallel_for(threads, film_pixel_count(&job->film.layout), PIXELS_A_TASK, label_pixels,
                        &(Probing){job, .labels = images});
}

bool cpu_guide(const WaveJob *job, const GuideImages *images, uint32_t threads) {
    return parallel_for(threads, film_pixel_count(&job->film.layout), PIXELS_A_TASK, guide_pixels,
                        &(Probing){job, .guides = images});
}
