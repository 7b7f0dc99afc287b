// Orders a round's slots by material.
#include "device/cuda/queue.cuh"
#include "device/path_order.h"

#include <cub/device/device_radix_sort.cuh>

enum : uint32_t {
    BLOCK_SIZE = 256
};

static __global__ void __launch_bounds__(BLOCK_SIZE)
    write_keys(const __grid_constant__ Wavefront wavefront, uint32_t count, uint32_t *keys, uint32_t *slots) {
    uint32_t slot = thread_index();
    if (slot >= count)
        return;
    bool finished =
        (!wavefront.compact || wavefront.frame.camera.lens) && wavefront.paths.starts[slot].pixel == PATH_FINISHED;
    keys[slot] = shading_order_key(&wavefront.scene, finished ? hit_none() : wavefront.hits[slot]);
    slots[slot] = slot;
}

size_t sort_scratch_bytes(uint32_t capacity) {
    size_t bytes = 0;
    uint32_t *none = nullptr;
    cub::DeviceRadixSort::SortPairs(nullptr, bytes, none, none, none, none, capacity);
    return bytes;
}

cudaError_t launch_sort(const Wavefront *wavefront, uint32_t slot_count, const SortBuffers *buffers,
                        cudaStream_t stream) {
    if (slot_count == 0)
        return cudaSuccess;
    write_keys<<<blocks_for(slot_count, BLOCK_SIZE), BLOCK_SIZE, 0, stream>>>(*wavefront, slot_count, buffers->keys[0],
                                                                              buffers->slots[0]);
    if (cudaError_t error = cudaGetLastError())
        return error;
    size_t bytes = buffers->scratch_bytes;
    int key_bits = static_cast<int>(highest_bit(wavefront->scene.material_count | 1)) + 1;
    return cub::DeviceRadixSort::SortPairs(buffers->scratch, bytes, buffers->keys[0], buffers->keys[1],
                                           buffers->slots[0], buffers->slots[1], slot_count, 0, key_bits, stream);
}
