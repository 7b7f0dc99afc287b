// Kernels over all of the film.
#include "device/cuda/queue.cuh"
#include "device/device.h"

enum : uint32_t {
    BLOCK_SIZE = 256
};

static __global__ void __launch_bounds__(BLOCK_SIZE)
    write_means(const FilmSum *sums, uint32_t count, double factor, float *means) {
    if (thread_index() < count)
        means[thread_index()] = film_mean(sums[thread_index()], factor);
}

void launch_film_means(const FilmSum *sums, uint32_t count, double factor, float *means, cudaStream_t stream) {
    write_means<<<blocks_for(count, BLOCK_SIZE), BLOCK_SIZE, 0, stream>>>(sums, count, factor, means);
}

static __global__ void __launch_bounds__(BLOCK_SIZE) measure_noise(Film film, uint32_t samples) {
    if (thread_index() < film_pixel_count(&film.layout))
        film.noise[thread_index()] = noise_measure(&film, thread_index(), samples);
}

static __global__ void __launch_bounds__(BLOCK_SIZE) pool_noise(Film film, unsigned long long *total) {
    unsigned long long sum = thread_index() < film_pixel_count(&film.layout) ? noise_pool(&film, thread_index()) : 0;
    for (uint32_t step = WARP_SIZE / 2; step > 0; step /= 2)
        sum += __shfl_down_sync(WHOLE_WARP, sum, step);
    if (threadIdx.x % WARP_SIZE == 0)
        atomicAdd(total, sum);
}

void launch_measure_noise(const Film *film, uint32_t samples, unsigned long long *total, cudaStream_t stream) {
    uint32_t blocks = blocks_for(film_pixel_count(&film->layout), BLOCK_SIZE);
    measure_noise<<<blocks, BLOCK_SIZE, 0, stream>>>(*film, samples);
    pool_noise<<<blocks, BLOCK_SIZE, 0, stream>>>(*film, total);
}

// Warps list their pixels in any order, which changes no sum.
static __global__ void __launch_bounds__(BLOCK_SIZE)
    retire_pixels(const __grid_constant__ Frame frame, PixelNoise *noise, NoiseGoal goal, uint32_t *ranks,
                  uint32_t *count) {
    uint32_t rank = thread_index();
    bool active = rank < film_pixel_count(&frame.film) && noise_decide(&noise[pixel_index_of_rank(&frame, rank)], goal);
    uint32_t lanes = __ballot_sync(WHOLE_WARP, active);
    uint32_t first = __shfl_sync(WHOLE_WARP, threadIdx.x % WARP_SIZE == 0 ? atomicAdd(count, __popc(lanes)) : 0, 0);
    if (active)
        ranks[first + rank_among(lanes)] = rank;
}

void launch_retire_pixels(const Frame *frame, PixelNoise *noise, NoiseGoal goal, uint32_t *ranks, uint32_t *count,
                          cudaStream_t stream) {
    retire_pixels<<<blocks_for(film_pixel_count(&frame->film), BLOCK_SIZE), BLOCK_SIZE, 0, stream>>>(
        *frame, noise, goal, ranks, count);
}
