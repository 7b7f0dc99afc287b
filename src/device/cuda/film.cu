#include "device/cuda/queue.cuh"

enum : uint32_t {
    BLOCK_SIZE = 256
};

static __global__ void __launch_bounds__(BLOCK_SIZE)
    film_means(const FilmSum *sums, uint32_t count, double factor, float *means) {
    if (thread_index() < count)
        means[thread_index()] = film_mean(sums[thread_index()], factor);
}

void launch_film_means(const FilmSum *sums, uint32_t count, double factor, float *means, cudaStream_t stream) {
    film_means<<<blocks_for(count, BLOCK_SIZE), BLOCK_SIZE, 0, stream>>>(sums, count, factor, means);
}
