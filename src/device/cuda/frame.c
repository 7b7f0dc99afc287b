/* A frame's memory on the GPU: the film, and a pool of paths as large as pays and fits. */
#include "device/carver.h"
#include "device/cuda/gpu.h"
#include "kernel/beam.h"

enum {
    /* Fewer lose time at the ends of launches. A large scene gives a few per cent of that for the memory. */
    PATHS_A_MULTIPROCESSOR = 24576,
    LARGE_SCENE_PATHS_A_MULTIPROCESSOR = 10240,
    LARGE_GEOMETRY_BYTES = 128 << 20,
    CAPACITY_STEP = 256, /* Leaves no gap between the arrays of a queue. */
    LEAST_CAPACITY = 64 * CAPACITY_STEP,
};

static PathQueue carve_queue(Carver *carver, size_t capacity) {
    PathQueue queue;
    queue.starts = CARVE(carver, PathStart, capacity);
    queue.headings = CARVE(carver, PathHeading, capacity);
    queue.weights = CARVE(carver, PathWeight, capacity);
    queue.histories = CARVE(carver, PathHistory, capacity);
    return queue;
}

static void carve_pool(Gpu *gpu, Carver *carver) {
    Wavefront *wavefront = &gpu->wavefronts[0];
    size_t capacity = gpu->pool_slots, sorted = gpu->schedule.sort ? capacity : 0;
    wavefront->paths = carve_queue(carver, capacity);
    wavefront->survivors = carve_queue(carver, capacity);
    wavefront->hits = CARVE(carver, Hit, capacity);
    wavefront->shadows.starts = CARVE(carver, ShadowStart, capacity);
    wavefront->shadows.headings = CARVE(carver, ShadowHeading, capacity);
    wavefront->shadows.contributions = CARVE(carver, Contribution, capacity);
    wavefront->round = CARVE(carver, Round, 1);
    wavefront->last_round = CARVE(carver, Round, 1);
    for (int i = 0; i < 2; i++) {
        gpu->sort.keys[i] = CARVE(carver, uint32_t, sorted);
        gpu->sort.slots[i] = CARVE(carver, uint32_t, sorted);
    }
    gpu->sort.scratch_bytes = sorted ? sort_scratch_bytes(gpu->pool_slots) : 0;
    gpu->sort.scratch = carve(carver, gpu->sort.scratch_bytes);
    wavefront->order = gpu->sort.slots[1];
}

/* Where the rest of a frame's block lies. */
typedef struct FrameLayout {
    size_t film_bytes; /* From the block's start. */
    Lens *lens;
    Camera *cameras;
    OptixParameters *optix_parameters;
    size_t bytes;
} FrameLayout;

static FrameLayout lay_out(Gpu *gpu, const Frame *frame, void *block) {
    bool has_beams = gpu->base.tracer == FLUENCE_TRACER_WIDE && (frame->cameras || camera_has_beams(&frame->camera));
    Carver carver = {.memory = block};
    gpu->film.layout = frame->film;
    gpu->wavefronts[0].film = gpu->film.sums = CARVE(&carver, FilmSum, frame_sum_count(frame));
    gpu->film.noise = CARVE(&carver, PixelNoise, frame->film.measures_noise ? frame_pixel_count(frame) : 0);
    FrameLayout layout = {.film_bytes = carver.used};
    gpu->pixels.ranks =
        CARVE(&carver, uint32_t, has_beams || frame->film.measures_noise ? frame_pixel_count(frame) : 0);
    gpu->pixels.open_tiles = CARVE(&carver, uint8_t, has_beams ? frame_tile_count(frame) : 0);
    gpu->wavefronts[0].counts = CARVE(&carver, BatchCounts, 1);
    layout.lens = CARVE(&carver, Lens, frame->camera.lens != NULL);
    layout.cameras = CARVE(&carver, Camera, frame->cameras ? frame->view_count : 0);
    layout.optix_parameters = CARVE(&carver, OptixParameters, gpu->optix ? 2 : 0);
    carve_pool(gpu, &carver);
    layout.bytes = carver.used;
    return layout;
}

static size_t bytes_with_pool(Gpu *gpu, const Frame *frame, size_t slots) {
    gpu->pool_slots = (uint32_t)((slots + CAPACITY_STEP - 1) / CAPACITY_STEP * CAPACITY_STEP);
    return lay_out(gpu, frame, NULL).bytes;
}

void gpu_release_frame(Gpu *gpu) {
    gpu_release_labels(gpu);
    gpu_release(&gpu->frame_memory);
    gpu->frame_bytes = 0;
}

/* The pool's size changes the speed and nothing else, so it gives way when memory is short. */
static bool reserve_block(Gpu *gpu, const Frame *frame, uint32_t samples, Report *report) {
    bool large = gpu->scene.memory[LAYER_GEOMETRY].bytes > LARGE_GEOMETRY_BYTES;
    size_t paths = (size_t)frame_pixel_count(frame) * samples;
    size_t slots = (size_t)gpu->multiprocessors * (large ? LARGE_SCENE_PATHS_A_MULTIPROCESSOR : PATHS_A_MULTIPROCESSOR);
    slots = paths < slots ? paths : slots;
    size_t bytes = bytes_with_pool(gpu, frame, slots);
    size_t available = gpu->frame_bytes + (bytes > gpu->frame_bytes ? gpu_bytes_free(&gpu->budget) : 0);
    while (slots > LEAST_CAPACITY && bytes > available) {
        slots -= slots / 4;
        bytes = bytes_with_pool(gpu, frame, slots);
    }
    if (bytes <= gpu->frame_bytes)
        return true;
    gpu_release_frame(gpu);
    if (!gpu_require(&gpu->budget, bytes, "the frame", report))
        return false;
    gpu->frame_block = gpu_allocate(&gpu->frame_memory, bytes, "the frame", report);
    gpu->frame_bytes = gpu->frame_block ? bytes : 0;
    return gpu->frame_block != NULL;
}

static void fill_block(Gpu *gpu, const Frame *frame) {
    Wavefront *even = &gpu->wavefronts[0], *odd = &gpu->wavefronts[1];
    FrameLayout layout = lay_out(gpu, frame, gpu->frame_block);
    cudaMemsetAsync(gpu->frame_block, 0, layout.film_bytes, gpu->stream);
    if (layout.lens)
        gpu_copy(gpu, layout.lens, frame->camera.lens, sizeof(Lens));
    if (layout.cameras)
        gpu_copy(gpu, layout.cameras, frame->cameras, frame->view_count * sizeof(Camera));
    even->frame.camera.lens = layout.lens;
    even->frame.cameras = layout.cameras;
    *odd = *even;
    odd->paths = even->survivors;
    odd->survivors = even->paths;
    odd->round = (Round *)even->last_round;
    odd->last_round = even->round;
    if (gpu->optix)
        optix_begin_frame(gpu->optix, gpu->wavefronts, layout.optix_parameters, gpu->stream);
}

static bool list_all_pixels(Gpu *gpu, Report *report) {
    const Wavefront *wavefront = &gpu->wavefronts[0];
    gpu->base.active_pixels = frame_pixel_count(&wavefront->frame);
    gpu->pixel_counts = (PixelCounts){.traced = gpu->base.active_pixels};
    if (!gpu->pixels.open_tiles)
        return true;
    launch_find_open_tiles(wavefront, gpu->pixels.open_tiles, gpu->stream);
    return gpu_retire_pixels(&gpu->base, (NoiseGoal){0}, report);
}

bool gpu_begin_frame(Device *device, const Frame *frame, Schedule schedule, uint32_t samples, Report *report) {
    Gpu *gpu = (Gpu *)device;
    if (!gpu_select(gpu, report))
        return false;
    gpu_release_labels(gpu);
    gpu->schedule = schedule;
    gpu->wavefronts[0] = (Wavefront){.scene = gpu->scene.kernel,
                                     .bvh = gpu->scene.bvh,
                                     .frame = *frame,
                                     .compact = schedule.compact,
                                     .lockstep = schedule.time_stages || !schedule.compact};
    if (!reserve_block(gpu, frame, samples, report))
        return false;
    device->peak_bytes = gpu->budget.peak;
    fill_block(gpu, frame);
    return gpu_load_kernels(gpu, report) && list_all_pixels(gpu, report);
}

void gpu_select_view(Device *device, uint32_t view, const Camera *camera) {
    Gpu *gpu = (Gpu *)device;
    Wavefront *wavefront = &gpu->wavefronts[0];
    wavefront->frame.camera = *camera;
    gpu->film.sums = wavefront->film + frame_first_sum(&wavefront->frame, view);
}
