// The wide BVH's traversal, scheduled to keep a warp's lanes busy. Warps stay resident and give new rays to lanes that
// have finished, and a lane that has reached a leaf waits until enough others have.
#include "device/cuda/queue.cuh"
#include "device/cuda/variants.cuh"
#include "kernel/traverse.h"

enum : uint32_t {
    BLOCK_SIZE = 128,
    WARPS_A_BLOCK = BLOCK_SIZE / WARP_SIZE,
    LARGEST_CLAIM = 64, // Rays taken from the queue with one atomic.
    // Both are broad optima, measured on an H100 over the benchmark's scenes.
    REFILL_AT = 24,     // Busy lanes.
    TEST_AT_ONE_IN = 4, // Of the busy lanes waiting at a leaf.
};

// The rays that a warp has claimed and not yet begun.
struct Claim {
    uint32_t next, end;
    bool last;
};

// A ray for each of the `idle` lanes, or NO_INDEX.
static __device__ __forceinline__ uint32_t claim_rays(Claim *claim, uint32_t *cursor, uint32_t count, uint32_t size,
                                                      uint32_t idle) {
    if (claim->next == claim->end && !claim->last) {
        uint32_t first = __shfl_sync(WHOLE_WARP, threadIdx.x % WARP_SIZE == 0 ? atomicAdd(cursor, size) : 0, 0);
        *claim = Claim{min(first, count), min(first + size, count), first + size >= count};
    }
    uint32_t slot = claim->next + rank_among(idle);
    claim->next = min(claim->next + __popc(idle), claim->end);
    return slot < claim->end ? slot : NO_INDEX;
}

// Steps the warp's rays until no more than `fewest` are left.
template <bool Shadows, uint32_t Features>
static __device__ __forceinline__ void advance(const Wavefront &wavefront, WideWalk *walk, WideStack stack,
                                               uint32_t fewest) {
    uint32_t busy = __popc(__ballot_sync(WHOLE_WARP, wide_has_nodes(walk) || wide_has_primitives(walk)));
    while (busy > fewest) {
        if (wide_has_nodes(walk) && !wide_has_primitives(walk))
            wide_visit_node(&wavefront.bvh, walk, stack, Shadows);
        while (__popc(__ballot_sync(WHOLE_WARP, wide_has_primitives(walk))) * TEST_AT_ONE_IN >= busy)
            if (wide_has_primitives(walk))
                wide_test_primitive(&wavefront.scene, &wavefront.bvh, walk, stack, Shadows, Features);
        busy = __popc(__ballot_sync(WHOLE_WARP, wide_continue(walk, stack, Features)));
    }
}

template <bool Shadows, uint32_t Features>
static __device__ __forceinline__ void drain_queue(const Wavefront &wavefront, WideStack stack, uint32_t claim_size) {
    uint32_t count = Shadows ? wavefront.round->counts.shadows : wavefront.round->counts.slots;
    uint32_t *cursor = Shadows ? &wavefront.round->next_shadow : &wavefront.round->next_path;
    Claim claim = {0, 0, count == 0};
    WideWalk walk = {};
    uint32_t slot = NO_INDEX;
    for (bool more = true; more;) {
        uint32_t next = claim_rays(&claim, cursor, count, claim_size, __ballot_sync(WHOLE_WARP, slot == NO_INDEX));
        if (slot == NO_INDEX && next != NO_INDEX) {
            Ray ray;
            if (Shadows)
                ray = load_shadow_ray(wavefront, next);
            if (Shadows || load_path_ray(wavefront, next, &ray)) {
                wide_begin(&walk, ray);
                slot = next;
            }
        }

        more = !claim.last || claim.next < claim.end;
        advance<Shadows, Features>(wavefront, &walk, stack, more ? REFILL_AT : 0);

        if (slot != NO_INDEX && !wide_has_nodes(&walk) && !wide_has_primitives(&walk)) {
            if (Shadows)
                settle_shadow_ray(wavefront, slot, walk.ray.clear);
            else
                stream_out(&wavefront.hits[slot], walk.hit);
            slot = NO_INDEX;
        }
    }
}

// As many as fit without spilling.
template <uint32_t Features>
constexpr uint32_t RESIDENT_BLOCKS = Features &FEATURE_PANES       ? 4
                                     : Features &FEATURE_INSTANCES ? 6
                                                                   : 7;

template <uint32_t Features>
static __global__ void __launch_bounds__(BLOCK_SIZE, RESIDENT_BLOCKS<Features>)
    wide_trace(const __grid_constant__ Wavefront wavefront) {
    __shared__ WideGroup fast[WIDE_FAST_STACK_SIZE][BLOCK_SIZE];
    WideGroup rest[WIDE_STACK_SIZE - WIDE_FAST_STACK_SIZE];
    WideStack stack = {&fast[0][threadIdx.x], BLOCK_SIZE, rest};
    // A small round lasts as long as its slowest warp, so its rays are spread over as many as there are.
    uint32_t rays = wavefront.round->counts.slots + wavefront.round->counts.shadows;
    uint32_t claim_size = min(rays / (gridDim.x * WARPS_A_BLOCK) + 1, LARGEST_CLAIM);
    if (blockIdx.x * WARPS_A_BLOCK * claim_size > rays)
        return;
    drain_queue<false, Features>(wavefront, stack, claim_size);
    drain_queue<true, Features>(wavefront, stack, claim_size);
}

void launch_wide_trace(const Wavefront *wavefront, uint32_t multiprocessors, cudaStream_t stream) {
    uint32_t needed = wavefront->scene.features & FEATURES_OF_TRACING;
    with_features<0, FEATURE_ALPHA, FEATURE_SHAPES, FEATURES_OF_TRACING & ~FEATURE_PANES, FEATURES_OF_TRACING>(
        needed, [&](auto features) {
            uint32_t blocks =
                min(multiprocessors * RESIDENT_BLOCKS<features()>, blocks_for(2 * wavefront->capacity, WARPS_A_BLOCK));
            wide_trace<features()><<<blocks, BLOCK_SIZE, 0, stream>>>(*wavefront);
        });
}
