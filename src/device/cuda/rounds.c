/* Launches rounds of the wavefront until a batch of samples has drained. */
#include "device/cuda/gpu.h"

bool gpu_launch_trace(Gpu *gpu, uint32_t parity, uint32_t most, Report *report) {
    Wavefront *wavefront = &gpu->wavefronts[parity];
    wavefront->capacity = most;
    if (gpu->optix)
        return optix_launch(gpu->optix, parity, 2 * most, gpu->stream, report);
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

/* CUB takes its count from the host. */
static bool sort_round(const Gpu *gpu, uint32_t parity, Report *report) {
    return await(gpu, parity, MARK_GENERATED, report) &&
           cuda_check(launch_sort(&gpu->wavefronts[parity], gpu->echoes[parity].slots, &gpu->sort, gpu->stream),
                      "sorting paths", report);
}

static bool launch_round(Gpu *gpu, uint32_t parity, Batch batch, uint32_t most, Report *report) {
    Wavefront *wavefront = &gpu->wavefronts[parity];
    wavefront->capacity = most;
    mark(gpu, parity, MARK_BEGUN);
    launch_generate(wavefront, batch, &gpu->echoes[parity], gpu->stream);
    mark(gpu, parity, MARK_GENERATED);
    if (!gpu_launch_trace(gpu, parity, most, report))
        return false;
    mark(gpu, parity, MARK_TRACED);
    if (gpu->schedule.sort && !sort_round(gpu, parity, report))
        return false;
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
    uint32_t paths = batch.pixel_count * batch.sample_count, most = uint_min(uint_max(paths, 1), gpu->pool_slots);
    cudaMemsetAsync(gpu->wavefronts[1].round, 0, sizeof(Round), gpu->stream);
    if (!launch_round(gpu, 0, batch, most, report))
        return false;
    /* One round is always queued behind the one that is being watched, so the GPU never waits for the host. */
    for (uint32_t parity = 0;; parity ^= 1) {
        if (!launch_round(gpu, parity ^ 1, batch, most, report) ||
            !await(gpu, parity, gpu->schedule.time_stages ? MARK_SHADED : MARK_GENERATED, report))
            return false;
        RoundCounts counts = gpu->echoes[parity];
        if (counts.alive == 0 && counts.shadows == 0)
            return true;
        if (schedule_is_cancelled(&gpu->schedule))
            return gpu_finish(gpu, "rendering", report) && fail_as_cancelled(report);
        /* Empty blocks would be most of the last rounds' time. */
        most = counts.begun == paths ? uint_max(counts.slots, 1) : most;
        tally->rays += (uint64_t)counts.alive + counts.shadows;
        if (tally->bounces)
            tally_stages(gpu, parity, &lockstep, tally);
    }
}

/* The rounds count a blocked path as alive, so that a round of nothing else does not end the batch. */
static bool tally_counts(const Gpu *gpu, Tally *tally, Report *report) {
    BatchCounts counts = {0};
    gpu_copy(gpu, &counts, gpu->wavefronts[0].counts, sizeof counts);
    if (!gpu_finish(gpu, "rendering", report))
        return false;
    tally->dropped += counts.dropped;
    tally->blocked += counts.blocked;
    tally->rays -= counts.blocked;
    if (gpu->schedule.time_stages)
        tally->bounces[0].alive_in -= (double)counts.blocked;
    return true;
}

bool gpu_load_kernels(Gpu *gpu, Report *report) {
    const Wavefront *wavefront = &gpu->wavefronts[0];
    uint32_t features = path_step_features(&wavefront->scene, &wavefront->frame);
    if (features == gpu->warm_features)
        return true;
    gpu->warm_features = features;
    launch_sample_sky(wavefront, (Batch){.sample_count = 1}, gpu->stream);
    return render_batch(gpu, (Batch){.sample_count = 1}, &(Tally){0}, report) && gpu_finish(gpu, "starting", report);
}

static void sample_open_pixels(const Gpu *gpu, uint32_t first_sample, uint32_t sample_count, Tally *tally) {
    const Wavefront *wavefront = &gpu->wavefronts[0];
    uint32_t open = gpu->pixel_counts.open;
    if (!open)
        return;
    const uint32_t *ranks = gpu->pixels.ranks + frame_pixel_count(&wavefront->frame) - open;
    launch_sample_sky(wavefront, (Batch){first_sample, sample_count, open, ranks}, gpu->stream);
    if (gpu->schedule.time_stages)
        tally->bounces[0].alive_in += (double)open * sample_count;
}

bool gpu_render(Device *device, uint32_t first_sample, uint32_t sample_count, Tally *tally, Report *report) {
    Gpu *gpu = (Gpu *)device;
    const Frame *frame = &gpu->wavefronts[0].frame;
    uint32_t pixels = gpu->pixel_counts.traced, most = UINT32_MAX / uint_max(pixels, 1);
    const uint32_t *ranks = pixels < frame_pixel_count(frame) ? gpu->pixels.ranks : NULL;
    if (!gpu_select(gpu, report))
        return false;
    cudaMemsetAsync(gpu->wavefronts[0].counts, 0, sizeof(BatchCounts), gpu->stream);
    sample_open_pixels(gpu, first_sample, sample_count, tally);
    for (uint32_t done = 0, count = 0; done < sample_count; done += count) {
        count = uint_min(most, sample_count - done);
        if (!render_batch(gpu, (Batch){first_sample + done, count, pixels, ranks}, tally, report))
            return false;
    }
    return tally_counts(gpu, tally, report) && (!schedule_is_cancelled(&gpu->schedule) || fail_as_cancelled(report));
}
