// Pixels that can see only sky: finding them, and sampling them without the queues.
#include "device/cuda/queue.cuh"
#include "device/path_order.h"
#include "kernel/beam.h"

enum : uint32_t {
    BLOCK_SIZE = 128,
    MOST_SAMPLES_A_THREAD = 128,
    THREADS_TO_FILL_A_CARD = (1 << 16) - 1 // Also the most rows that a grid can have.
};

static __global__ void __launch_bounds__(BLOCK_SIZE)
    find_open_tiles(const __grid_constant__ Wavefront wavefront, uint8_t *open_tiles) {
    const Frame *frame = &wavefront.frame;
    uint32_t tile = thread_index(), across = tiles_along(frame->width), down = tiles_along(frame->height);
    if (tile >= frame_tile_count(frame))
        return;
    const Camera *camera = frame_camera(frame, tile / across / down);
    Vec2 corner =
        vec2(static_cast<float>(tile % across * BEAM_SIDE), static_cast<float>(tile / across % down * BEAM_SIDE));
    Beam beam = camera_beam(camera, corner, vec2(corner.x + BEAM_SIDE, corner.y + BEAM_SIDE));
    open_tiles[tile] = camera_has_beams(camera) && !beam_meets_scene(&beam, &wavefront.bvh);
}

void launch_find_open_tiles(const Wavefront *wavefront, uint8_t *open_tiles, cudaStream_t stream) {
    find_open_tiles<<<blocks_for(frame_tile_count(&wavefront->frame), BLOCK_SIZE), BLOCK_SIZE, 0, stream>>>(*wavefront,
                                                                                                            open_tiles);
}

static __device__ __forceinline__ FilmSum add_amount(FilmSum sum, float radiance, float scale) {
    return min(sum + film_amount(radiance, scale), FILM_FULL);
}

static __global__ void __launch_bounds__(BLOCK_SIZE)
    sample_sky(const __grid_constant__ Wavefront wavefront, Batch batch, uint32_t samples_a_thread) {
    if (thread_index() >= batch.pixel_count)
        return;
    const Frame *frame = &wavefront.frame;
    ViewPixel pixel = pixel_of_rank(frame, batch.ranks[thread_index()]);
    uint32_t first = blockIdx.y * samples_a_thread, end = min(first + samples_a_thread, batch.sample_count), place = 0;
    FilmSum red = 0, green = 0, blue = 0;
    for (uint32_t sample = first; sample < end; sample++) {
        Path path = path_begin_in_view(frame, pixel, batch.first_sample + sample, false);
        Contribution found = escape_found(&wavefront.scene, frame, &path, FEATURE_ENVIRONMENT);
        if (film_refuses(found.radiance)) {
            deposit(wavefront, found);
            continue;
        }
        red = add_amount(red, found.radiance.x, wavefront.scene.film_scale);
        green = add_amount(green, found.radiance.y, wavefront.scene.film_scale);
        blue = add_amount(blue, found.radiance.z, wavefront.scene.film_scale);
        place = found.pixel;
    }
    FilmSum *sums = wavefront.film + size_t{3} * place;
    add_to_sum(sums, red);
    add_to_sum(sums + 1, green);
    add_to_sum(sums + 2, blue);
}

void launch_sample_sky(const Wavefront *wavefront, Batch batch, cudaStream_t stream) {
    uint64_t share = uint64_t{batch.pixel_count} * batch.sample_count / THREADS_TO_FILL_A_CARD + 1;
    uint32_t samples_a_thread = share < MOST_SAMPLES_A_THREAD ? static_cast<uint32_t>(share) : MOST_SAMPLES_A_THREAD;
    dim3 blocks(blocks_for(max(batch.pixel_count, 1u), BLOCK_SIZE), blocks_for(batch.sample_count, samples_a_thread));
    sample_sky<<<blocks, BLOCK_SIZE, 0, stream>>>(*wavefront, batch, samples_a_thread);
}
