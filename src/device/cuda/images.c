/* The GPU's work on whole images, between batches: copies of the film, noise, labels and guides. */
#include "device/cuda/gpu.h"

static bool finish(const Gpu *gpu, const char *doing, Report *report) {
    return cuda_check(cudaStreamSynchronize(gpu->stream), doing, report) &&
           cuda_check(cudaGetLastError(), doing, report);
}

static void copy(const Gpu *gpu, void *to, const void *from, size_t bytes) {
    cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, gpu->stream);
}

static bool copy_film(const Gpu *gpu, const Film *to, const Film *from, Report *report) {
    if (!gpu_select(gpu, report))
        return false;
    copy(gpu, to->sums, from->sums, film_sum_count(&from->layout) * sizeof(FilmSum));
    if (from->noise)
        copy(gpu, to->noise, from->noise, film_pixel_count(&from->layout) * sizeof(PixelNoise));
    return finish(gpu, "copying the film", report);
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

/* The survivors' queue is idle between batches. It is one block, of SCRATCH_SLOT_BYTES a slot. */
static void *cleared_scratch(const Gpu *gpu, size_t bytes) {
    void *scratch = gpu->wavefronts[0].survivors.starts;
    cudaMemsetAsync(scratch, 0, bytes, gpu->stream);
    return scratch;
}

bool gpu_measure_noise(Device *device, uint32_t samples, uint64_t *total, Report *report) {
    Gpu *gpu = (Gpu *)device;
    if (!gpu_select(gpu, report))
        return false;
    unsigned long long *sum = cleared_scratch(gpu, sizeof *sum);
    launch_measure_noise(&gpu->film, samples, sum, gpu->stream);
    copy(gpu, total, sum, sizeof *total);
    return finish(gpu, "measuring noise", report);
}

bool gpu_retire_pixels(Device *device, NoiseGoal goal, Report *report) {
    Gpu *gpu = (Gpu *)device;
    if (!gpu_select(gpu, report))
        return false;
    uint32_t *count = cleared_scratch(gpu, sizeof *count);
    launch_retire_pixels(&gpu->wavefronts[0].frame, gpu->film.noise, goal, gpu->ranks, count, gpu->stream);
    copy(gpu, &device->active_pixels, count, sizeof *count);
    return finish(gpu, "choosing pixels", report);
}

/* The run from `first` on. At two slots of scratch a pixel, every label fits. */
static PixelRun run_from(const Gpu *gpu, uint32_t first) {
    static_assert((size_t)3 * LABEL_COUNT * sizeof(uint32_t) <= (size_t)2 * SCRATCH_SLOT_BYTES, "labels must fit");
    return (PixelRun){first, uint_min(gpu->wavefronts[0].capacity / 2, film_pixel_count(&gpu->film.layout) - first)};
}

static bool label_run(Gpu *gpu, PixelRun run, const LabelImages *images, Report *report) {
    const Wavefront *wavefront = &gpu->wavefronts[0];
    LabelImages staged = *images;
    uint32_t *scratch = cleared_scratch(gpu, (size_t)2 * SCRATCH_SLOT_BYTES * run.count);
    for (uint32_t label = 0; label < LABEL_COUNT; label++)
        staged.words[label] = images->words[label] ? scratch + (size_t)3 * run.count * label : NULL;

    launch_begin_probes(wavefront, run, PASS_OF_LABELS, gpu->stream);
    if (!gpu_launch_trace(gpu, 0, report))
        return false;
    launch_write_labels(wavefront, run.count, &staged, gpu->stream);
    for (uint32_t label = 0; label < LABEL_COUNT; label++) {
        size_t channels = label_channels(label);
        if (images->words[label])
            copy(gpu, images->words[label] + channels * run.first, staged.words[label],
                 channels * run.count * sizeof(uint32_t));
    }
    return finish(gpu, "making labels", report);
}

bool gpu_label(Device *device, const LabelImages *images, Report *report) {
    Gpu *gpu = (Gpu *)device;
    bool ok = gpu_select(gpu, report);
    for (PixelRun run = run_from(gpu, 0); ok && run.count; run = run_from(gpu, run.first + run.count))
        ok = label_run(gpu, run, images, report);
    return ok;
}

static bool guide_run(Gpu *gpu, PixelRun run, const GuideImages *images, Report *report) {
    const Wavefront *wavefront = &gpu->wavefronts[0];
    size_t bytes = run.count * sizeof(Vec3);
    Vec3 *scratch = cleared_scratch(gpu, 2 * bytes);
    GuideImages staged = {scratch, scratch + run.count, images->passes};
    for (uint32_t pass = 0; pass < images->passes; pass++) {
        launch_begin_probes(wavefront, run, pass, gpu->stream);
        for (int segment = 0; segment < GUIDE_SEGMENTS; segment++) {
            if (!gpu_launch_trace(gpu, 0, report))
                return false;
            launch_step_guides(wavefront, run.count, &staged, gpu->stream);
        }
    }
    copy(gpu, images->albedo + run.first, staged.albedo, bytes);
    copy(gpu, images->normal + run.first, staged.normal, bytes);
    return finish(gpu, "making guides", report);
}

bool gpu_guide(Device *device, const GuideImages *images, Report *report) {
    Gpu *gpu = (Gpu *)device;
    bool ok = gpu_select(gpu, report);
    for (PixelRun run = run_from(gpu, 0); ok && run.count; run = run_from(gpu, run.first + run.count))
        ok = guide_run(gpu, run, images, report);
    return ok;
}
