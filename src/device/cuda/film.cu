// Kernels that measure the film's noise and list the pixels that are still to be sampled.
#include "device/cuda/queue.cuh"
#include "device/path_order.h"

enum : uint32_t {
    BLOCK_SIZE = 256
};

static __global__ void __launch_bounds__(BLOCK_SIZE) measure_noise(Film film, uint32_t samples) {
    if (thread_index() < film_pixel_count(&film.layout))
        film.noise[thread_index()] = noise_measure(&film, thread_index(), samples);
}

static __global__ void __launch_bounds__(BLOCK_SIZE) pool_noise(Film film, unsigned long long *total) {
    add_warp_total(total, thread_index() < film_pixel_count(&film.layout) ? noise_pool(&film, thread_index()) : 0);
}

void launch_measure_noise(const Film *film, uint32_t samples, unsigned long long *total, cudaStream_t stream) {
    uint32_t blocks = blocks_for(film_pixel_count(&film->layout), BLOCK_SIZE);
    measure_noise<<<blocks, BLOCK_SIZE, 0, stream>>>(*film, samples);
    pool_noise<<<blocks, BLOCK_SIZE, 0, stream>>>(*film, total);
}

// A place in a list for each lane that `joins` it. Every lane of the warp must call this.
static __device__ __forceinline__ uint32_t join_list(uint32_t *count, bool joins) {
    uint32_t lanes = __ballot_sync(WHOLE_WARP, joins);
    uint32_t first = threadIdx.x % WARP_SIZE == 0 && lanes ? atomicAdd(count, __popc(lanes)) : 0;
    return __shfl_sync(WHOLE_WARP, first, 0) + rank_among(lanes);
}

// Warps list their pixels in any order, which changes no sum.
static __global__ void __launch_bounds__(BLOCK_SIZE) list_pixels(const __grid_constant__ Frame frame, PixelNoise *noise,
                                                                 NoiseGoal goal, PixelList list, PixelCounts *counts) {
    uint32_t rank = thread_index(), total = frame_pixel_count(&frame);
    ViewPixel pixel = pixel_of_rank(&frame, min(rank, total - 1));
    uint32_t row = pixel.view * tiles_along(frame.height) + pixel.y / BEAM_SIDE;
    bool active = rank < total && (!noise || noise_decide(&noise[pixel_index(&frame, pixel)], goal));
    bool open = list.open_tiles && list.open_tiles[row * tiles_along(frame.width) + pixel.x / BEAM_SIDE];
    uint32_t among_traced = join_list(&counts->traced, active && !open),
             among_open = join_list(&counts->open, active && open);
    if (active)
        list.ranks[open ? total - 1 - among_open : among_traced] = rank;
}

void launch_list_pixels(const Frame *frame, PixelNoise *noise, NoiseGoal goal, PixelList list, PixelCounts *counts,
                        cudaStream_t stream) {
    list_pixels<<<blocks_for(frame_pixel_count(frame), BLOCK_SIZE), BLOCK_SIZE, 0, stream>>>(*frame, noise, goal, list,
                                                                                             counts);
}
