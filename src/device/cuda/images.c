/* The GPU's work on whole images, between batches: copies of the film, its pixels and its noise. */
#include "device/carver.h"
#include "device/cuda/gpu.h"

static bool copy_film(const Gpu *gpu, const Film *to, const Film *from, Report *report) {
    if (!gpu_select(gpu, report))
        return false;
    gpu_copy(gpu, to->sums, from->sums, film_sum_count(&from->layout) * sizeof(FilmSum));
    if (from->noise)
        gpu_copy(gpu, to->noise, from->noise, film_pixel_count(&from->layout) * sizeof(PixelNoise));
    return gpu_finish(gpu, "copying the film", report);
}

bool gpu_read_sums(Device *device, const Film *film, Report *report) {
    Gpu *gpu = (Gpu *)device;
    return copy_film(gpu, film, &gpu->film, report);
}

bool gpu_write_sums(Device *device, const Film *film, Report *report) {
    Gpu *gpu = (Gpu *)device;
    return copy_film(gpu, &gpu->film, film, report) &&
           (!film->noise || gpu_retire_pixels(device, (NoiseGoal){0}, report));
}

/* Where a run's share of an image is made. */
static void *stage(Carver *scratch, const void *image, size_t bytes) {
    return carve(scratch, image ? bytes : 0);
}

static void deliver(const Gpu *gpu, void *image, const void *staged, PixelRun run, size_t pixel_bytes) {
    if (image)
        gpu_copy(gpu, (char *)image + run.first * pixel_bytes, staged, run.count * pixel_bytes);
}

bool gpu_resolve(Device *device, uint32_t samples, const FilmImages *images, uint64_t *saturated, Report *report) {
    Gpu *gpu = (Gpu *)device;
    if (!gpu_select(gpu, report))
        return false;
    unsigned long long *count = gpu_cleared_scratch(gpu, sizeof *count);
    size_t channels = images->development.channels;
    for (PixelRun run = gpu_run_from(gpu, 0); run.count; run = gpu_run_from(gpu, run.first + run.count)) {
        Carver scratch = {(char *)count, .used = CARVER_ALIGNMENT};
        FilmImages staged = {.development = images->development};
        staged.colors = stage(&scratch, images->colors, run.count * sizeof(Vec3));
        staged.alpha = stage(&scratch, images->alpha, run.count * sizeof(float));
        staged.alpha_range = stage(&scratch, images->alpha_range, run.count * sizeof(Vec2));
        staged.levels = stage(&scratch, images->levels, run.count * channels);
        launch_resolve(&gpu->film, run, samples, &staged, count, gpu->stream);
        deliver(gpu, images->colors, staged.colors, run, sizeof(Vec3));
        deliver(gpu, images->alpha, staged.alpha, run, sizeof(float));
        deliver(gpu, images->alpha_range, staged.alpha_range, run, sizeof(Vec2));
        deliver(gpu, images->levels, staged.levels, run, channels);
    }
    gpu_copy(gpu, saturated, count, sizeof *count);
    return gpu_finish(gpu, "reading the film", report);
}

bool gpu_measure_noise(Device *device, uint32_t samples, uint64_t *total, Report *report) {
    Gpu *gpu = (Gpu *)device;
    if (!gpu_select(gpu, report))
        return false;
    unsigned long long *sum = gpu_cleared_scratch(gpu, sizeof *sum);
    launch_measure_noise(&gpu->film, samples, sum, gpu->stream);
    gpu_copy(gpu, total, sum, sizeof *total);
    return gpu_finish(gpu, "measuring noise", report);
}

bool gpu_retire_pixels(Device *device, NoiseGoal goal, Report *report) {
    Gpu *gpu = (Gpu *)device;
    if (!gpu_select(gpu, report))
        return false;
    PixelCounts *counts = gpu_cleared_scratch(gpu, sizeof *counts);
    launch_list_pixels(&gpu->wavefronts[0].frame, gpu->film.noise, goal, gpu->pixels, counts, gpu->stream);
    gpu_copy(gpu, &gpu->pixel_counts, counts, sizeof *counts);
    bool ok = gpu_finish(gpu, "choosing pixels", report);
    device->active_pixels = gpu->pixel_counts.traced + gpu->pixel_counts.open;
    return ok;
}
