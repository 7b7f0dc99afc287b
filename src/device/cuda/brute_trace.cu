#include "device/cuda/queue.cuh"
#include "kernel/brute.h"

enum : uint32_t {
    BLOCK_SIZE = 128
};

static __global__ void __launch_bounds__(BLOCK_SIZE)
    trace_every_primitive(const __grid_constant__ Wavefront wavefront) {
    trace_one(wavefront, thread_index(),
              [&](Ray *ray, bool shadow) { return brute_trace(&wavefront.scene, ray, shadow); });
}

void launch_brute_trace(const Wavefront *wavefront, cudaStream_t stream) {
    trace_every_primitive<<<blocks_for(2 * wavefront->capacity, BLOCK_SIZE), BLOCK_SIZE, 0, stream>>>(*wavefront);
}
