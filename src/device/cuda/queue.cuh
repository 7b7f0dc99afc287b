// How kernels read and write the queues and the film.
#pragma once

#include "device/cuda/wavefront.h"

enum : uint32_t {
    WARP_SIZE = 32,
    WHOLE_WARP = 0xffffffffu
};

static inline uint32_t blocks_for(uint32_t threads, uint32_t block_size) {
    return (threads + block_size - 1) / block_size;
}

static __device__ __forceinline__ uint32_t thread_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

// How many lanes of `lanes` come before this one.
static __device__ __forceinline__ uint32_t rank_among(uint32_t lanes) {
    return __popc(lanes & ((1u << threadIdx.x % WARP_SIZE) - 1));
}

// Every lane of the warp must call this.
static __device__ __forceinline__ void add_warp_total(unsigned long long *total, unsigned long long count) {
    for (uint32_t distance = WARP_SIZE / 2; distance > 0; distance /= 2)
        count += __shfl_down_sync(WHOLE_WARP, count, distance);
    if (threadIdx.x % WARP_SIZE == 0 && count)
        atomicAdd(total, count);
}

// Queues are streamed: each entry is written once and read once or twice, and must not evict the scene from cache.
template <typename Part>
static __device__ __forceinline__ Part stream_in(const Part *address) {
    static_assert(sizeof(Part) == sizeof(uint4), "one wide load");
    uint4 words = __ldcs(reinterpret_cast<const uint4 *>(address));
    Part part;
    memcpy(&part, &words, sizeof part);
    return part;
}

template <typename Part>
static __device__ __forceinline__ void stream_out(Part *address, Part part) {
    static_assert(sizeof(Part) == sizeof(uint4), "one wide store");
    uint4 words;
    memcpy(&words, &part, sizeof words);
    __stcs(reinterpret_cast<uint4 *>(address), words);
}

static __device__ __forceinline__ void store_path(const PathQueue &queue, uint32_t slot, const Path &path,
                                                  bool with_history) {
    stream_out(&queue.starts[slot], path.start);
    stream_out(&queue.headings[slot], path.heading);
    stream_out(&queue.weights[slot], path.weight);
    if (with_history)
        stream_out(&queue.histories[slot], path.history);
}

// False for a slot whose path has finished.
static __device__ __forceinline__ bool load_path_ray(const Wavefront &wavefront, uint32_t slot, Ray *ray) {
    PathStart start = stream_in(&wavefront.paths.starts[slot]);
    *ray = path_ray(&wavefront.frame, start, stream_in(&wavefront.paths.headings[slot]));
    return start.pixel != PATH_FINISHED;
}

static __device__ __forceinline__ Ray load_shadow_ray(const Wavefront &wavefront, uint32_t slot) {
    return shadow_ray(stream_in(&wavefront.shadows.starts[slot]), stream_in(&wavefront.shadows.headings[slot]));
}

static __device__ __forceinline__ void add_to_sum(FilmSum *sum, FilmSum amount) {
    if (amount <= FILM_SMALL) {
        atomicAdd(sum, amount);
        return;
    }
    FilmSum expected, seen = *sum;
    do {
        expected = seen;
        seen = atomicCAS(sum, expected, film_saturating_add(expected, amount));
    } while (seen != expected);
}

static __device__ __forceinline__ void deposit(const Wavefront &wavefront, Contribution light) {
    bool refused = film_refuses(light.radiance);
    if (refused)
        atomicAdd(&wavefront.counts->dropped, 1ull);
    if (refused || vec3_sum(light.radiance) <= 0.0f)
        return;
    FilmSum *sums = wavefront.film + size_t{3} * light.pixel;
    add_to_sum(sums, film_amount(light.radiance.x, wavefront.scene.film_scale));
    add_to_sum(sums + 1, film_amount(light.radiance.y, wavefront.scene.film_scale));
    add_to_sum(sums + 2, film_amount(light.radiance.z, wavefront.scene.film_scale));
}

static __device__ __forceinline__ void settle_shadow_ray(const Wavefront &wavefront, uint32_t slot, uint32_t clear) {
    if (clear)
        deposit(wavefront, contribution_through(stream_in(&wavefront.shadows.contributions[slot]), clear));
}

// For tracers that give each ray a thread: paths come first, then shadow rays. `trace` is like brute_trace.
template <typename Trace>
static __device__ __forceinline__ void trace_one(const Wavefront &wavefront, uint32_t index, Trace trace) {
    RoundCounts counts = wavefront.round->counts;
    Ray ray;
    if (index < counts.slots) {
        if (load_path_ray(wavefront, index, &ray))
            stream_out(&wavefront.hits[index], trace(&ray, false));
    } else if (index - counts.slots < counts.shadows) {
        ray = load_shadow_ray(wavefront, index - counts.slots);
        trace(&ray, true);
        settle_shadow_ray(wavefront, index - counts.slots, ray.clear);
    }
}
