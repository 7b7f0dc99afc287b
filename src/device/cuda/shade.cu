// Takes every path one step, and writes what survives to the next round's queues.
#include "device/cuda/queue.cuh"
#include "device/cuda/variants.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

enum : uint32_t {
    BLOCK_SIZE = 128
};

template <uint32_t Features>
static __device__ __forceinline__ bool load_path(const Wavefront &wavefront, uint32_t slot, Path *path) {
    path->start = stream_in(&wavefront.paths.starts[slot]);
    path->heading = stream_in(&wavefront.paths.headings[slot]);
    path->weight = stream_in(&wavefront.paths.weights[slot]);
    bool remembers = Features & wavefront.scene.features & FEATURES_WITH_HISTORY;
    path->history = remembers ? stream_in(&wavefront.paths.histories[slot]) : path_history_none();
    return path->start.pixel != PATH_FINISHED;
}

template <uint32_t Features>
static __device__ __forceinline__ void take_step(const KernelScene *scene, const Frame *frame, Path *path, Hit hit,
                                                 PathStep *step) {
    if (hit.instance == NO_INDEX) {
        step->found = escape_found(scene, frame, path, Features);
        return;
    }
    Surface surface = surface_at(&scene->geometry, hit, Features);
    Encounter encounter;
    if (!path_arrive(scene, frame, path, hit, &surface, &encounter, &step->found, Features))
        return;
    // While a light is chosen, a BSDF takes fewer registers than its recipe.
    PathVertex vertex = vertex_create(scene, &encounter.plan, Features);
    encounter.light = path_choose_light(scene, frame, path, &encounter.plan, Features);
    path_depart(scene, frame, path, &encounter, &vertex, step, Features);
}

// Of amounts up to FILM_SMALL, in two parts that the warp's 32-bit adder can hold.
static __device__ __forceinline__ FilmSum warp_sum(FilmSum amount) {
    namespace groups = cooperative_groups;
    auto warp = groups::tiled_partition<WARP_SIZE>(groups::this_thread_block());
    FilmSum high = groups::reduce(warp, static_cast<uint32_t>(amount >> 24), groups::plus<uint32_t>());
    return (high << 24) + groups::reduce(warp, static_cast<uint32_t>(amount) & 0xffffffu, groups::plus<uint32_t>());
}

// A warp of camera rays that see the sky or a lamp holds one or two pixels, and its atomics would queue up on them.
static __device__ __forceinline__ void deposit_together(const Wavefront &wavefront, Contribution light) {
    float scale = wavefront.scene.film_scale;
    bool joins = vec3_sum(light.radiance) > 0.0f && vec3_largest(light.radiance) * scale < FILM_SMALL;
    uint32_t lanes = __ballot_sync(WHOLE_WARP, joins), lane = threadIdx.x % WARP_SIZE;
    for (int pixels = __popc(lanes) >= WARP_SIZE / 2 ? 2 : 0; pixels > 0 && lanes; pixels--) {
        uint32_t pixel = __shfl_sync(WHOLE_WARP, light.pixel, __ffs(lanes) - 1);
        bool joined = joins && light.pixel == pixel;
        Vec3 own = joined ? light.radiance : vec3_all(0.0f);
        FilmSum red = warp_sum(film_amount(own.x, scale)), green = warp_sum(film_amount(own.y, scale));
        FilmSum blue = warp_sum(film_amount(own.z, scale));
        if (lane < 3)
            atomicAdd(wavefront.film + size_t{3} * pixel + lane, lane == 0 ? red : lane == 1 ? green : blue);
        light.radiance = joined ? vec3_all(0.0f) : light.radiance;
        lanes &= ~__ballot_sync(WHOLE_WARP, joined);
    }
    deposit(wavefront, light);
}

// NO_INDEX for a thread past the last.
static __device__ __forceinline__ uint32_t own_slot(const Wavefront &wavefront) {
    uint32_t index = thread_index();
    return index >= wavefront.round->counts.slots ? NO_INDEX : wavefront.order ? wavefront.order[index] : index;
}

// As many as fit without spilling. Shading waits on memory, so every further warp helps.
template <uint32_t Features>
constexpr uint32_t RESIDENT_BLOCKS = Features == VARIANT_MODEL_UNDER_SKY ? 7
                                     : Features == VARIANT_PLAIN_ROOM    ? 5
                                     : Features == FEATURE_ALL           ? 3
                                                                         : 4;

template <uint32_t Features>
static __global__ void __launch_bounds__(BLOCK_SIZE, RESIDENT_BLOCKS<Features>)
    shade(const __grid_constant__ Wavefront wavefront) {
    if (blockIdx.x * BLOCK_SIZE >= wavefront.round->counts.slots)
        return;

    uint32_t slot = own_slot(wavefront);
    Path path;
    PathStep step;
    step.found = Contribution{};
    step.has_shadow = step.continues = false;
    if (slot != NO_INDEX) {
        Hit hit = stream_in(&wavefront.hits[slot]);
        if (load_path<Features>(wavefront, slot, &path))
            take_step<Features>(&wavefront.scene, &wavefront.frame, &path, hit, &step);
    }
    deposit_together(wavefront, step.found);

    uint32_t continuing = __ballot_sync(WHOLE_WARP, step.continues);
    uint32_t shadowing = __ballot_sync(WHOLE_WARP, step.has_shadow);
    unsigned long long first = 0;
    if (threadIdx.x % WARP_SIZE == 0 && (continuing | shadowing))
        first = atomicAdd(&wavefront.round->produced,
                          static_cast<unsigned long long>(__popc(shadowing)) << 32 | __popc(continuing));
    first = __shfl_sync(WHOLE_WARP, first, 0);

    if (step.has_shadow) {
        uint32_t place = static_cast<uint32_t>(first >> 32) + rank_among(shadowing);
        stream_out(&wavefront.shadows.starts[place], step.shadow.start);
        stream_out(&wavefront.shadows.headings[place], step.shadow.heading);
        stream_out(&wavefront.shadows.contributions[place], step.shadow.if_clear);
    }
    // Found again, since keeping it would take a register for all of the step.
    slot = wavefront.compact ? static_cast<uint32_t>(first) + rank_among(continuing) : own_slot(wavefront);
    if (step.continues)
        store_path(wavefront.survivors, slot, path, Features & wavefront.scene.features & FEATURES_WITH_HISTORY);
    else if (!wavefront.compact && slot != NO_INDEX)
        wavefront.survivors.starts[slot].pixel = PATH_FINISHED;
}

void launch_shade(const Wavefront *wavefront, cudaStream_t stream) {
    with_features<VARIANT_PLAIN_ROOM, VARIANT_GLASS_ROOM, VARIANT_MODEL_UNDER_SKY, VARIANT_GLOWING_MODEL,
                  VARIANT_COMMON, VARIANT_UNLAYERED, FEATURE_ALL>(
        path_step_features(&wavefront->scene, &wavefront->frame), [&](auto features) {
            shade<features()><<<blocks_for(wavefront->capacity, BLOCK_SIZE), BLOCK_SIZE, 0, stream>>>(*wavefront);
        });
}
