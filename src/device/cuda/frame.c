/* A frame's memory on the GPU: the film, and a pool of paths as large as pays and fits. */
#include "device/cuda/gpu.h"

enum {
    /* Fewer lose time at the ends of launches. A large scene gives a few per cent of that for the memory. */
    PATHS_A_MULTIPROCESSOR = 24576,
    LARGE_SCENE_PATHS_A_MULTIPROCESSOR = 10240,
    LARGE_SCENE_BYTES = 1 << 30,
    CAPACITY_STEP = 256, /* Keeps every array of the pool aligned. */
    LEAST_CAPACITY = 64 * CAPACITY_STEP,
    PATH_BYTES = sizeof(PathStart) + sizeof(PathHeading) + sizeof(PathWeight) + sizeof(PathHistory),
    SLOT_BYTES = 2 * PATH_BYTES + sizeof(Hit) + sizeof(ShadowRay),
    SORT_SLOT_BYTES = 4 * sizeof(uint32_t),
    SMALL_BYTES = 1 << 16, /* Covers the Rounds and OptiX's parameters. */
};

static size_t film_bytes(const FilmLayout *layout) {
    size_t noisy_pixels = layout->measures_noise ? film_pixel_count(layout) : 0;
    return film_sum_count(layout) * sizeof(FilmSum) + noisy_pixels * (sizeof(PixelNoise) + sizeof(uint32_t));
}

static void *take(char **memory, size_t bytes) {
    *memory += bytes;
    return *memory - bytes;
}

/* In order of alignment. */
static void lay_out_film(Gpu *gpu, const FilmLayout *layout, char *memory) {
    gpu->base.active_pixels = film_pixel_count(layout);
    gpu->film.layout = *layout;
    gpu->film.noise = layout->measures_noise ? take(&memory, film_pixel_count(layout) * sizeof(PixelNoise)) : NULL;
    gpu->film.sums = take(&memory, film_sum_count(layout) * sizeof(FilmSum));
    gpu->ranks = (uint32_t *)memory;
}

static PathQueue take_queue(char **memory, size_t capacity) {
    PathQueue queue;
    queue.starts = take(memory, capacity * sizeof *queue.starts);
    queue.headings = take(memory, capacity * sizeof *queue.headings);
    queue.weights = take(memory, capacity * sizeof *queue.weights);
    queue.histories = take(memory, capacity * sizeof *queue.histories);
    return queue;
}

static void lay_out_pool(Gpu *gpu, Wavefront *wavefront, char *memory) {
    size_t capacity = wavefront->capacity;
    wavefront->paths = take_queue(&memory, capacity);
    wavefront->survivors = take_queue(&memory, capacity);
    wavefront->hits = take(&memory, capacity * sizeof(Hit));
    wavefront->shadows.starts = take(&memory, capacity * sizeof(ShadowStart));
    wavefront->shadows.headings = take(&memory, capacity * sizeof(ShadowHeading));
    wavefront->shadows.contributions = take(&memory, capacity * sizeof(Contribution));
    wavefront->round = take(&memory, CAPACITY_STEP);
    wavefront->last_round = take(&memory, CAPACITY_STEP);
    if (!gpu->schedule.sort)
        return;
    for (int i = 0; i < 2; i++) {
        gpu->sort.keys[i] = take(&memory, capacity * sizeof(uint32_t));
        gpu->sort.slots[i] = take(&memory, capacity * sizeof(uint32_t));
    }
    gpu->sort.scratch = memory;
    wavefront->order = gpu->sort.slots[1];
}

static size_t pool_bytes(const Gpu *gpu, size_t capacity) {
    size_t sorting = gpu->schedule.sort ? capacity * SORT_SLOT_BYTES + sort_scratch_bytes((uint32_t)capacity) : 0;
    return capacity * SLOT_BYTES + (size_t)2 * CAPACITY_STEP + sorting;
}

/* The pool's size changes the speed and nothing else, so it gives way when memory is short. */
static bool choose_capacity(const Gpu *gpu, Wavefront *wavefront, uint32_t samples, Report *report) {
    size_t others = film_bytes(&wavefront->frame.film) + SMALL_BYTES;
    size_t paths = (size_t)film_pixel_count(&wavefront->frame.film) * samples, available = gpu_bytes_free(&gpu->budget);
    bool large = gpu->budget.used > LARGE_SCENE_BYTES;
    size_t wanted =
        (size_t)gpu->multiprocessors * (large ? LARGE_SCENE_PATHS_A_MULTIPROCESSOR : PATHS_A_MULTIPROCESSOR);
    size_t capacity = paths < wanted ? paths : wanted;
    while (capacity > LEAST_CAPACITY && others + pool_bytes(gpu, capacity + CAPACITY_STEP) > available)
        capacity -= capacity / 4;
    wavefront->capacity = (uint32_t)((capacity + CAPACITY_STEP - 1) / CAPACITY_STEP * CAPACITY_STEP);
    return gpu_require(&gpu->budget, others + pool_bytes(gpu, wavefront->capacity), "the frame", report);
}

static bool upload_lens(Gpu *gpu, Wavefront *wavefront, Report *report) {
    Camera *camera = &wavefront->frame.camera;
    if (!camera->lens)
        return true;
    camera->lens = gpu_upload(&gpu->frame_memory, camera->lens, sizeof(Lens), "the lens", report);
    wavefront->blocked = gpu_allocate(&gpu->frame_memory, sizeof *wavefront->blocked, "the lens", report);
    return camera->lens && wavefront->blocked;
}

bool gpu_begin_frame(Device *device, const Frame *frame, Schedule schedule, uint32_t samples, Report *report) {
    Gpu *gpu = (Gpu *)device;
    if (!gpu_select(gpu, report))
        return false;
    gpu_release(&gpu->frame_memory);
    gpu->schedule = schedule;
    Wavefront *even = &gpu->wavefronts[0], *odd = &gpu->wavefronts[1];
    *even = (Wavefront){.scene = gpu->scene.kernel,
                        .bvh = gpu->scene.bvh,
                        .frame = *frame,
                        .compact = schedule.compact,
                        .lockstep = schedule.time_stages || !schedule.compact};
    if (!upload_lens(gpu, even, report) || !choose_capacity(gpu, even, samples, report))
        return false;

    char *film = gpu_allocate(&gpu->frame_memory, film_bytes(&frame->film), "the film", report);
    char *pool = gpu_allocate(&gpu->frame_memory, pool_bytes(gpu, even->capacity), "the pool of paths", report);
    if (!film || !pool)
        return false;
    lay_out_film(gpu, &frame->film, film);
    even->film = gpu->film.sums;
    gpu->sort.scratch_bytes = schedule.sort ? sort_scratch_bytes(even->capacity) : 0;
    lay_out_pool(gpu, even, pool);
    *odd = *even;
    odd->paths = even->survivors;
    odd->survivors = even->paths;
    odd->round = (Round *)even->last_round;
    odd->last_round = even->round;

    bool ok =
        cuda_check(cudaMemsetAsync(film, 0, film_bytes(&frame->film), gpu->stream), "clearing the film", report) &&
        (!gpu->optix || optix_begin_frame(gpu->optix, gpu->wavefronts, &gpu->frame_memory, report)) &&
        gpu_load_kernels(gpu, report);
    device->peak_bytes = gpu->budget.peak;
    return ok;
}

/* The pool is idle between batches, so the means pass through it a piece at a time. */
bool gpu_read_film(Device *device, double factor, float *pixels, Report *report) {
    Gpu *gpu = (Gpu *)device;
    const Wavefront *wavefront = &gpu->wavefronts[0];
    float *staging = (float *)wavefront->paths.starts;
    size_t total = (size_t)3 * film_pixel_count(&gpu->film.layout),
           piece = (size_t)wavefront->capacity * SLOT_BYTES / sizeof(float);
    for (size_t done = 0; done < total; done += piece) {
        size_t count = total - done < piece ? total - done : piece;
        launch_film_means(wavefront->film + done, (uint32_t)count, factor, staging, gpu->stream);
        cudaMemcpyAsync(pixels + done, staging, count * sizeof(float), cudaMemcpyDeviceToHost, gpu->stream);
    }
    return cuda_check(cudaStreamSynchronize(gpu->stream), "reading the film", report) &&
           cuda_check(cudaGetLastError(), "reading the film", report);
}
