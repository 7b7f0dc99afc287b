/* Rays that pass through the pool between batches: those of labels, of guides and of the tests. */
#include "device/cuda/gpu.h"

static bool label_run(Gpu *gpu, PixelRun run, const LabelImages *images, Report *report) {
    const Wavefront *wavefront = &gpu->wavefronts[0];
    static_assert((size_t)3 * LABEL_COUNT * sizeof(uint32_t) <= (size_t)2 * SCRATCH_SLOT_BYTES, "labels must fit");
    LabelImages staged = *images;
    uint32_t *scratch = gpu_cleared_scratch(gpu, (size_t)2 * SCRATCH_SLOT_BYTES * run.count);
    for (uint32_t label = 0; label < LABEL_COUNT; label++)
        staged.words[label] = images->words[label] ? scratch + (size_t)3 * run.count * label : NULL;

    launch_begin_probes(wavefront, run, PASS_OF_LABELS, gpu->stream);
    if (!gpu_launch_trace(gpu, 0, run.count, report))
        return false;
    launch_write_labels(wavefront, run.count, &staged, gpu->stream);
    for (uint32_t label = 0; label < LABEL_COUNT; label++) {
        size_t channels = label_channels(label);
        if (images->words[label])
            gpu_copy(gpu, images->words[label] + channels * run.first, staged.words[label],
                     channels * run.count * sizeof(uint32_t));
    }
    return gpu_finish(gpu, "making labels", report);
}

static size_t label_bytes(const Gpu *gpu, uint32_t label) {
    return (size_t)film_pixel_count(&gpu->film.layout) * label_channels(label) * sizeof(uint32_t);
}

static bool fetch_staged(const Gpu *gpu, const LabelImages *images, Report *report) {
    for (uint32_t label = 0; label < LABEL_COUNT; label++)
        if (images->words[label])
            cudaMemcpyAsync(images->words[label], gpu->staged_labels.words[label], label_bytes(gpu, label),
                            cudaMemcpyDeviceToHost, gpu->side_stream);
    return cuda_check(cudaStreamSynchronize(gpu->side_stream), "fetching labels", report) &&
           cuda_check(cudaGetLastError(), "fetching labels", report);
}

bool gpu_label(Device *device, const LabelImages *images, Report *report) {
    Gpu *gpu = (Gpu *)device;
    bool ok = gpu_select(gpu, report);
    if (ok && gpu->has_staged_labels)
        return fetch_staged(gpu, images, report);
    for (PixelRun run = gpu_run_from(gpu, 0); ok && run.count; run = gpu_run_from(gpu, run.first + run.count))
        ok = label_run(gpu, run, images, report);
    return ok;
}

bool gpu_stage_labels(Device *device, uint32_t labels, Vec3 origin, bool *staged, Report *report) {
    const uint64_t share_of_free = 4; /* This is a luxury, and the denoiser may want memory too. */
    Gpu *gpu = (Gpu *)device;
    size_t bytes = 0;
    for (uint32_t label = 0; label < LABEL_COUNT; label++)
        bytes += labels >> label & 1 ? label_bytes(gpu, label) : 0;
    *staged = false;
    if (!gpu_select(gpu, report))
        return false;
    if (bytes > gpu_bytes_free(&gpu->budget) / share_of_free)
        return true;
    char *memory = gpu_allocate(&gpu->label_memory, bytes, "the layers", report);
    if (!memory)
        return false;
    device->peak_bytes = gpu->budget.peak;
    gpu->staged_labels = (LabelImages){.origin = origin};
    for (uint32_t label = 0; label < LABEL_COUNT; label++) {
        if (labels >> label & 1) {
            gpu->staged_labels.words[label] = (uint32_t *)memory;
            memory += label_bytes(gpu, label);
        }
    }
    return *staged = gpu->has_staged_labels = gpu_label(device, &gpu->staged_labels, report);
}

void gpu_release_labels(Gpu *gpu) {
    gpu_release(&gpu->label_memory);
    gpu->has_staged_labels = false;
}

static bool guide_run(Gpu *gpu, PixelRun run, const GuideImages *images, Report *report) {
    const Wavefront *wavefront = &gpu->wavefronts[0];
    size_t bytes = run.count * sizeof(Vec3);
    Vec3 *scratch = gpu_cleared_scratch(gpu, 2 * bytes);
    GuideImages staged = {scratch, scratch + run.count, images->passes};
    for (uint32_t pass = 0; pass < images->passes; pass++) {
        launch_begin_probes(wavefront, run, pass, gpu->stream);
        for (int segment = 0; segment < GUIDE_SEGMENTS; segment++) {
            if (!gpu_launch_trace(gpu, 0, run.count, report))
                return false;
            launch_step_guides(wavefront, run.count, &staged, gpu->stream);
        }
    }
    gpu_copy(gpu, images->albedo + run.first, staged.albedo, bytes);
    gpu_copy(gpu, images->normal + run.first, staged.normal, bytes);
    return gpu_finish(gpu, "making guides", report);
}

bool gpu_guide(Device *device, const GuideImages *images, Report *report) {
    Gpu *gpu = (Gpu *)device;
    bool ok = gpu_select(gpu, report);
    for (PixelRun run = gpu_run_from(gpu, 0); ok && run.count; run = gpu_run_from(gpu, run.first + run.count))
        ok = guide_run(gpu, run, images, report);
    return ok;
}

static void scatter_part(const Gpu *gpu, void *parts, const void *first_part, size_t size, uint32_t count) {
    cudaMemcpy2DAsync(parts, size, first_part, sizeof(Path), size, count, cudaMemcpyHostToDevice, gpu->stream);
}

bool gpu_intersect(Device *device, const Path *paths, uint32_t count, Hit *hits, Report *report) {
    Gpu *gpu = (Gpu *)device;
    const Wavefront *wavefront = &gpu->wavefronts[0];
    bool ok = gpu_select(gpu, report);
    for (uint32_t done = 0; ok && done < count; done += gpu->pool_slots) {
        Round round = {.counts.slots = uint_min(gpu->pool_slots, count - done)};
        gpu_copy(gpu, wavefront->round, &round, sizeof round);
        scatter_part(gpu, wavefront->paths.starts, &paths[done].start, sizeof(PathStart), round.counts.slots);
        scatter_part(gpu, wavefront->paths.headings, &paths[done].heading, sizeof(PathHeading), round.counts.slots);
        ok = gpu_launch_trace(gpu, 0, round.counts.slots, report);
        gpu_copy(gpu, hits + done, wavefront->hits, round.counts.slots * sizeof(Hit));
        ok = ok && gpu_finish(gpu, "tracing", report);
    }
    return ok;
}
