/* Launches rounds of the wavefront until a batch of samples has drained. */
#include "device/cuda/gpu.h"

bool gpu_launch_trace(Gpu *gpu, uint32_t parity, Report *report) {
    const Wavefront *wavefront = &gpu->wavefronts[parity];
    if (gpu->optix)
        return optix_launch(gpu->optix, parity, 2 * wavefront->capacity, gpu->stream, report);
    if (gpu->base.tracer == FLUENCE_TRACER_WIDE)
        launch_wide_trace(wavefront, gpu->multiprocessors, gpu->stream);
    else
        launch_brute_trace(wavefront, gpu->stream);
    return true;
}

static void mark(const Gpu *gpu, uint32_t parity, int moment) {
    if (gpu->schedule.time_stages || moment == MARK_GENERATED)
        cudaEventRecord(gpu->marks[parity][moment], gpu->stream);
}

static bool await(const Gpu *gpu, uint32_t parity, int moment, Report *report) {
    return cuda_check(cudaEventSynchronize(gpu->marks[parity][moment]), "rendering", report);
}

static bool launch_round(Gpu *gpu, uint32_t parity, Batch batch, Report *report) {
    const Wavefront *wavefront = &gpu->wavefronts[parity];
    mark(gpu, parity, MARK_BEGUN);
    launch_generate(wavefront, batch, &gpu->echoes[parity], gpu->stream);
    mark(gpu, parity, MARK_GENERATED);
    if (!gpu_launch_trace(gpu, parity, report))
        return false;
    mark(gpu, parity, MARK_TRACED);
    if (gpu->schedule.sort) {
        /* CUB takes its count from the host. */
        if (!await(gpu, parity, MARK_GENERATED, report))
            return false;
        launch_sort(wavefront, gpu->echoes[parity].slots, &gpu->sort, gpu->stream);
    }
    mark(gpu, parity, MARK_SORTED);
    launch_shade(wavefront, gpu->stream);
    mark(gpu, parity, MARK_SHADED);
    return cuda_check(cudaGetLastError(), "launching a kernel", report);
}

static double stage_ms(const Gpu *gpu, uint32_t parity, int end) {
    float ms = 0;
    cudaEventElapsedTime(&ms, gpu->marks[parity][end - 1], gpu->marks[parity][end]);
    return ms;
}

/* In lockstep, a round that begins new paths is at the first bounce, and each later one is a bounce deeper. */
typedef struct Lockstep {
    uint32_t begun, bounce;
} Lockstep;

static void tally_stages(const Gpu *gpu, uint32_t parity, Lockstep *lockstep, Tally *tally) {
    RoundCounts counts = gpu->echoes[parity];
    if (counts.begun == lockstep->begun)
        tally->bounces[lockstep->bounce++].alive_out += counts.alive;
    else
        *lockstep = (Lockstep){counts.begun, 0};
    fluence_bounce_stats *bounce = &tally->bounces[lockstep->bounce];
    bounce->alive_in += counts.alive;
    tally->generate_ms += stage_ms(gpu, parity, MARK_GENERATED);
    bounce->intersect_ms += stage_ms(gpu, parity, MARK_TRACED);
    bounce->sort_ms += gpu->schedule.sort ? stage_ms(gpu, parity, MARK_SORTED) : 0;
    bounce->shade_ms += stage_ms(gpu, parity, MARK_SHADED);
}

static bool render_batch(Gpu *gpu, Batch batch, Tally *tally, Report *report) {
    Lockstep lockstep = {0};
    cudaMemsetAsync(gpu->wavefronts[1].round, 0, sizeof(Round), gpu->stream);
    if (!launch_round(gpu, 0, batch, report))
        return false;
    /* One round is always queued behind the one that is being watched, so the GPU never waits for the host. */
    for (uint32_t parity = 0;; parity ^= 1) {
        if (!launch_round(gpu, parity ^ 1, batch, report) ||
            !await(gpu, parity, gpu->schedule.time_stages ? MARK_SHADED : MARK_GENERATED, report))
            return false;
        RoundCounts counts = gpu->echoes[parity];
        if (counts.alive == 0 && counts.shadows == 0)
            return cuda_check(cudaStreamSynchronize(gpu->stream), "rendering", report);
        tally->rays += (uint64_t)counts.alive + counts.shadows;
        if (gpu->schedule.time_stages)
            tally_stages(gpu, parity, &lockstep, tally);
    }
}

/* The rounds count a blocked path as alive, so that a round of nothing else does not end the batch. */
static bool render_batch_through_lens(Gpu *gpu, Batch batch, Tally *tally, Report *report) {
    unsigned long long *counter = gpu->wavefronts[0].blocked, blocked = 0;
    cudaMemsetAsync(counter, 0, sizeof blocked, gpu->stream);
    if (!render_batch(gpu, batch, tally, report) ||
        !cuda_check(cudaMemcpy(&blocked, counter, sizeof blocked, cudaMemcpyDeviceToHost), "rendering", report))
        return false;
    tally->blocked += blocked;
    tally->rays -= blocked;
    if (gpu->schedule.time_stages)
        tally->bounces[0].alive_in -= (double)blocked;
    return true;
}

bool gpu_load_kernels(Gpu *gpu, Report *report) {
    return render_batch(gpu, (Batch){.sample_count = 1}, &(Tally){0}, report);
}

bool gpu_render(Device *device, uint32_t first_sample, uint32_t sample_count, Tally *tally, Report *report) {
    Gpu *gpu = (Gpu *)device;
    uint32_t pixels = device->active_pixels, most = UINT32_MAX / pixels;
    const uint32_t *ranks = pixels < film_pixel_count(&gpu->film.layout) ? gpu->ranks : NULL;
    bool ok = gpu_select(gpu, report);
    for (uint32_t done = 0, count = 0; ok && done < sample_count; done += count) {
        count = uint_min(most, sample_count - done);
        Batch batch = {first_sample + done, count, pixels, ranks};
        ok = gpu->wavefronts[0].frame.camera.lens ? render_batch_through_lens(gpu, batch, tally, report)
                                                  : render_batch(gpu, batch, tally, report);
    }
    return ok;
}

static void scatter_part(const Gpu *gpu, void *parts, const void *first_part, size_t size, uint32_t count) {
    cudaMemcpy2DAsync(parts, size, first_part, sizeof(Path), size, count, cudaMemcpyHostToDevice, gpu->stream);
}

bool gpu_intersect(Device *device, const Path *paths, uint32_t count, Hit *hits, Report *report) {
    Gpu *gpu = (Gpu *)device;
    const Wavefront *wavefront = &gpu->wavefronts[0];
    bool ok = gpu_select(gpu, report);
    for (uint32_t done = 0; ok && done < count; done += wavefront->capacity) {
        Round round = {.counts.slots = uint_min(wavefront->capacity, count - done)};
        cudaMemcpyAsync(wavefront->round, &round, sizeof round, cudaMemcpyHostToDevice, gpu->stream);
        scatter_part(gpu, wavefront->paths.starts, &paths[done].start, sizeof(PathStart), round.counts.slots);
        scatter_part(gpu, wavefront->paths.headings, &paths[done].heading, sizeof(PathHeading), round.counts.slots);
        ok = gpu_launch_trace(gpu, 0, report);
        cudaMemcpyAsync(hits + done, wavefront->hits, round.counts.slots * sizeof(Hit), cudaMemcpyDeviceToHost,
                        gpu->stream);
        ok = ok && cuda_check(cudaStreamSynchronize(gpu->stream), "tracing", report) &&
             cuda_check(cudaGetLastError(), "tracing", report);
    }
    return ok;
}
