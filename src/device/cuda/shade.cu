// Takes every path one step, and writes what survives to the next round's queues.
#include "device/cuda/queue.cuh"
#include "device/cuda/variants.cuh"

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

// As many as fit without spilling. Shading waits on memory, so every further warp helps.
template <uint32_t Features>
constexpr uint32_t RESIDENT_BLOCKS = Features &FEATURES_OF_LAYERS ? 3
                                     : Features &FEATURE_RARE     ? 4
                                     : Features &FEATURE_EMITTERS ? 5
                                                                  : 7;

template <uint32_t Features>
static __global__ void __launch_bounds__(BLOCK_SIZE, RESIDENT_BLOCKS<Features>)
    shade(const __grid_constant__ Wavefront wavefront) {
    uint32_t slot_count = wavefront.round->counts.slots;
    if (blockIdx.x * BLOCK_SIZE >= slot_count)
        return;

    uint32_t slot = thread_index();
    bool present = slot < slot_count;
    Path path;
    PathStep step;
    step.has_shadow = step.continues = false;
    if (present) {
        slot = wavefront.order ? wavefront.order[slot] : slot;
        Hit hit = stream_in(&wavefront.hits[slot]);
        if (load_path<Features>(wavefront, slot, &path)) {
            path_step(&wavefront.scene, &wavefront.frame, &path, hit, &step, Features);
            deposit(wavefront, step.found);
        }
    }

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
    if (step.continues)
        store_path(wavefront.survivors,
                   wavefront.compact ? static_cast<uint32_t>(first) + rank_among(continuing) : slot, path,
                   Features & wavefront.scene.features & FEATURES_WITH_HISTORY);
    else if (present && !wavefront.compact)
        wavefront.survivors.starts[slot].pixel = PATH_FINISHED;
}

void launch_shade(const Wavefront *wavefront, cudaStream_t stream) {
    constexpr uint32_t PLAIN_ROOM = FEATURE_LIGHT_CHOICE | FEATURE_EMITTERS | FEATURE_SHAPES;
    constexpr uint32_t MODEL_UNDER_SKY = FEATURE_TEXTURES | FEATURE_ALPHA | FEATURE_ENVIRONMENT;
    constexpr uint32_t GLOWING_MODEL = MODEL_UNDER_SKY | FEATURE_EMITTERS | FEATURE_LIGHT_CHOICE;
    constexpr uint32_t COMMON = GLOWING_MODEL | FEATURE_TRANSMISSION | FEATURE_PUNCTUAL | FEATURE_PANES;
    constexpr uint32_t UNLAYERED = FEATURE_ALL & ~FEATURES_OF_LAYERS;
    uint32_t needed = wavefront->scene.features | (wavefront->frame.conserving ? 0 : FEATURE_RARE);
    with_features<PLAIN_ROOM, MODEL_UNDER_SKY, GLOWING_MODEL, COMMON, UNLAYERED, FEATURE_ALL>(
        needed, [&](auto features) {
            shade<features()><<<blocks_for(wavefront->capacity, BLOCK_SIZE), BLOCK_SIZE, 0, stream>>>(*wavefront);
        });
}
