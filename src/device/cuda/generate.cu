// Opens a round: fills the free end of the path queue with camera paths.
#include "device/cuda/queue.cuh"
#include "device/path_order.h"

enum : uint32_t {
    BLOCK_SIZE = 256,
    PATHS_A_THREAD = 4
};

template <bool RealLens>
static __global__ void __launch_bounds__(BLOCK_SIZE)
    generate(const __grid_constant__ Wavefront wavefront, Batch batch, RoundCounts *echo) {
    const Frame *frame = &wavefront.frame;
    Round last = *wavefront.last_round;
    uint32_t alive = static_cast<uint32_t>(last.produced), shadows = static_cast<uint32_t>(last.produced >> 32);
    uint32_t slots = wavefront.compact || alive == 0 ? alive : last.counts.slots;
    uint32_t waiting = batch.pixel_count * batch.sample_count - last.counts.begun;
    uint32_t added = wavefront.lockstep && last.produced ? 0 : min(waiting, wavefront.capacity - slots);

    if (thread_index() == 0) {
        RoundCounts counts = {slots + added, alive + added, shadows, last.counts.begun + added};
        *wavefront.round = Round{counts, 0, 0, 0};
        *echo = counts;
    }
    uint32_t blocked = 0;
    // A pixel's samples are neighbours, so a warp's camera rays, first hits and texels nearly coincide.
    for (uint32_t i = thread_index(); i < added; i += gridDim.x * BLOCK_SIZE) {
        uint32_t work = last.counts.begun + i, active = work / batch.sample_count;
        ViewPixel pixel = pixel_of_rank(frame, batch.ranks ? batch.ranks[active] : active);
        Path path = path_begin_in_view(frame, pixel, batch.first_sample + work % batch.sample_count, RealLens);
        if (RealLens && path_is_blocked(&path)) {
            deposit(wavefront, blocked_found(frame, &path));
            path.start.pixel = PATH_FINISHED;
            blocked++;
        }
        store_path(wavefront.paths, slots + i, path, wavefront.scene.features & FEATURES_WITH_HISTORY);
    }
    if (RealLens)
        add_warp_total(&wavefront.counts->blocked, blocked);
}

void launch_generate(const Wavefront *wavefront, Batch batch, RoundCounts *echo, cudaStream_t stream) {
    uint32_t blocks = blocks_for(wavefront->capacity, BLOCK_SIZE * PATHS_A_THREAD);
    auto kernel = wavefront->frame.camera.lens ? generate<true> : generate<false>;
    kernel<<<blocks, BLOCK_SIZE, 0, stream>>>(*wavefront, batch, echo);
}

cudaError_t kernels_check(void) {
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, generate<false>);
}
