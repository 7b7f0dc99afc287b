// The film to floats and levels. Alone of the kernels, this is compiled with exact arithmetic.
#include "device/cuda/queue.cuh"

enum : uint32_t {
    BLOCK_SIZE = 256
};

static __global__ void __launch_bounds__(BLOCK_SIZE)
    resolve(Film film, PixelRun run, uint32_t samples, FilmImages images, unsigned long long *saturated) {
    uint32_t index = thread_index();
    add_warp_total(saturated,
                   index < run.count ? film_resolve_pixel(&film, run.first + index, samples, &images, index) : 0);
}

void launch_resolve(const Film *film, PixelRun run, uint32_t samples, const FilmImages *images,
                    unsigned long long *saturated, cudaStream_t stream) {
    resolve<<<blocks_for(run.count, BLOCK_SIZE), BLOCK_SIZE, 0, stream>>>(*film, run, samples, *images, saturated);
}
