// The two ends of the rays for labels and guides. Slot i holds pixel first + i, and the tracer runs in between.
#include "device/cuda/queue.cuh"

enum : uint32_t {
    BLOCK_SIZE = 128
};

static __global__ void __launch_bounds__(BLOCK_SIZE)
    begin_probes(const __grid_constant__ Wavefront wavefront, PixelRun run, uint32_t pass) {
    uint32_t slot = thread_index();
    if (slot == 0)
        *wavefront.round = Round{{run.count, run.count, 0, 0}, 0, 0, 0};
    if (slot < run.count)
        store_path(wavefront.paths, slot,
                   pass == PASS_OF_LABELS ? label_path(&wavefront.frame, run.first + slot)
                                          : guide_path(&wavefront.frame, run.first + slot, pass),
                   true);
}

static __device__ Path load_probe(const PathQueue &queue, uint32_t slot) {
    return Path{queue.starts[slot], queue.headings[slot], queue.weights[slot], queue.histories[slot]};
}

static __global__ void __launch_bounds__(BLOCK_SIZE)
    write_labels(const __grid_constant__ Wavefront wavefront, uint32_t count, LabelImages images) {
    uint32_t slot = thread_index();
    if (slot >= count)
        return;
    Path path = load_probe(wavefront.paths, slot);
    label_write(&wavefront.scene, &wavefront.frame, &path, wavefront.hits[slot], &images, slot);
}

static __global__ void __launch_bounds__(BLOCK_SIZE)
    step_guides(const __grid_constant__ Wavefront wavefront, uint32_t count, GuideImages images) {
    uint32_t slot = thread_index();
    if (slot == 0)
        wavefront.round->next_path = 0;
    if (slot >= count || wavefront.paths.starts[slot].pixel == PATH_FINISHED)
        return;
    Path path = load_probe(wavefront.paths, slot);
    if (guide_step(&wavefront.scene, &wavefront.frame, &path, wavefront.hits[slot], &images, slot))
        store_path(wavefront.paths, slot, path, true);
    else
        wavefront.paths.starts[slot].pixel = PATH_FINISHED;
}

void launch_begin_probes(const Wavefront *wavefront, PixelRun run, uint32_t pass, cudaStream_t stream) {
    begin_probes<<<blocks_for(run.count, BLOCK_SIZE), BLOCK_SIZE, 0, stream>>>(*wavefront, run, pass);
}

void launch_write_labels(const Wavefront *wavefront, uint32_t count, const LabelImages *images, cudaStream_t stream) {
    write_labels<<<blocks_for(count, BLOCK_SIZE), BLOCK_SIZE, 0, stream>>>(*wavefront, count, *images);
}

void launch_step_guides(const Wavefront *wavefront, uint32_t count, const GuideImages *images, cudaStream_t stream) {
    step_guides<<<blocks_for(count, BLOCK_SIZE), BLOCK_SIZE, 0, stream>>>(*wavefront, count, *images);
}
