/* Finding GPUs, and a CUDA device's life. */
#include "device/cuda/cuda.h"

#include "device/cuda/gpu.h"
#include "device/tracer_choice.h"

#include <stdio.h>

static bool count_gpus(int *count, char problem[DEVICE_PROBLEM_SIZE]) {
    cudaError_t error = cudaGetDeviceCount(count);
    int driver = 0;
    if (error == cudaErrorInsufficientDriver && cudaDriverGetVersion(&driver) == cudaSuccess && driver == 0)
        snprintf(problem, DEVICE_PROBLEM_SIZE, "no NVIDIA driver was found; install one, or give the container a GPU");
    else if (error == cudaErrorInsufficientDriver)
        snprintf(problem, DEVICE_PROBLEM_SIZE, "the NVIDIA driver supports CUDA %d, and this build needs %d; update it",
                 driver / 1000, CUDART_VERSION / 1000);
    else if (error != cudaSuccess)
        snprintf(problem, DEVICE_PROBLEM_SIZE, "%s; check nvidia-smi and CUDA_VISIBLE_DEVICES",
                 cudaGetErrorString(error));
    return error == cudaSuccess;
}

uint32_t fluence_gpu_count(void) {
    int count = 0;
    char problem[DEVICE_PROBLEM_SIZE];
    return count_gpus(&count, problem) ? (uint32_t)count : 0;
}

bool cuda_usable(uint32_t index, char problem[DEVICE_PROBLEM_SIZE]) {
    int count = 0;
    if (!count_gpus(&count, problem))
        return false;
    if (index >= (uint32_t)count) {
        snprintf(problem, DEVICE_PROBLEM_SIZE, "this machine has %d GPU%s; `fluence devices` lists them", count,
                 count == 1 ? "" : "s");
        return false;
    }
    cudaError_t error = cudaSetDevice((int)index);
    bool started = error == cudaSuccess;
    if (started)
        error = kernels_check();
    if (error != cudaSuccess)
        snprintf(problem, DEVICE_PROBLEM_SIZE, "%s%s", cudaGetErrorString(error),
                 started ? "; build for this card, or use the package" : "");
    cudaGetLastError();
    return error == cudaSuccess;
}

static void unload_from(Gpu *gpu, SceneLayer first) {
    cudaSetDevice(gpu->index);
    gpu_release_frame(gpu);
    gpu_scene_release(&gpu->scene, first);
}

static bool load(Device *device, const PreparedScene *scene, SceneLayer first, Report *report) {
    Gpu *gpu = (Gpu *)device;
    unload_from(gpu, first);
    gpu->budget.peak = gpu->budget.used;
    return gpu_select(gpu, report) &&
           gpu_scene_upload(&gpu->scene, scene, first, device->tracer == FLUENCE_TRACER_WIDE, gpu->threads, report) &&
           (!gpu->optix || first > LAYER_GEOMETRY ||
            optix_load(gpu->optix, &scene->kernel.geometry, &gpu->scene, report)) &&
           cuda_check(cudaStreamSynchronize(NULL), "uploading", report);
}

static void unload(Device *device) {
    unload_from((Gpu *)device, LAYER_LOOK);
}

static void close_device(Device *device) {
    Gpu *gpu = (Gpu *)device;
    unload(device);
    gpu_release(&gpu->scene.sky_memory);
    optix_close(gpu->optix);
    for (int i = 0; i < 2 * MARK_COUNT; i++)
        if (gpu->marks[i % 2][i / 2])
            cudaEventDestroy(gpu->marks[i % 2][i / 2]);
    if (gpu->stream)
        cudaStreamDestroy(gpu->stream);
    if (gpu->side_stream)
        cudaStreamDestroy(gpu->side_stream);
    cudaFreeHost(gpu->echoes);
    Arena arena = gpu->arena;
    arena_release(&arena);
}

/* OptiX can start and still refuse the programs, as when the toolkit that compiled them is newer than the driver. */
static bool try_pipeline(Gpu *gpu, char problem[DEVICE_PROBLEM_SIZE]) {
    Report *trial = fluence_report_create(false);
    bool built = trial && optix_build_pipeline(gpu->optix, &gpu->budget, trial);
    if (!built)
        snprintf(problem, DEVICE_PROBLEM_SIZE, "%s", trial ? fluence_report_error(trial) : "out of memory");
    fluence_report_destroy(trial);
    return built;
}

static void choose_tracer(Gpu *gpu, const struct cudaDeviceProp *card, bool validate, Report *report) {
    char problem[DEVICE_PROBLEM_SIZE] = "";
    bool cores = may_have_ray_tracing_cores(card->major, card->minor);
    gpu->optix = cores ? optix_open(validate, problem) : NULL;
    cores = gpu->optix ? optix_has_ray_tracing_cores(gpu->optix) : cores;
    bool ready = gpu->optix && cores && try_pipeline(gpu, problem);
    TracerChoice choice = tracer_choose(cores, ready ? NULL : problem);
    gpu->base.tracer = choice.tracer;
    report_note(report, "tracer-chosen", "using the %s tracer: %s", fluence_tracer_name(choice.tracer), choice.reason);
    if (!ready) {
        optix_close(gpu->optix);
        gpu->optix = NULL;
    }
}

static bool start_tracer(Gpu *gpu, const struct cudaDeviceProp *card, const fluence_renderer_options *options,
                         Report *report) {
    gpu->base.tracer = options->tracer;
    if (options->tracer == FLUENCE_TRACER_AUTO)
        choose_tracer(gpu, card, options->validate_optix, report);
    if (options->tracer != FLUENCE_TRACER_OPTIX)
        return true;
    char problem[DEVICE_PROBLEM_SIZE] = "";
    gpu->optix = optix_open(options->validate_optix, problem);
    return gpu->optix ? optix_build_pipeline(gpu->optix, &gpu->budget, report)
                      : report_fail(report, "the optix tracer cannot be used: %s", problem);
}

static bool start(Gpu *gpu, const fluence_renderer_options *options, Report *report) {
    struct cudaDeviceProp card;
    bool ok = gpu_select(gpu, report) && cuda_check(cudaGetDeviceProperties(&card, gpu->index), "starting", report) &&
              cuda_check(cudaStreamCreateWithFlags(&gpu->stream, cudaStreamNonBlocking), "starting", report) &&
              cuda_check(cudaStreamCreateWithFlags(&gpu->side_stream, cudaStreamNonBlocking), "starting", report) &&
              cuda_check(cudaHostAlloc((void **)&gpu->echoes, 2 * sizeof *gpu->echoes, cudaHostAllocMapped), "starting",
                         report);
    for (int i = 0; ok && i < 2 * MARK_COUNT; i++)
        ok = cuda_check(cudaEventCreate(&gpu->marks[i % 2][i / 2]), "starting", report);
    if (!ok || !start_tracer(gpu, &card, options, report))
        return false;

    gpu->multiprocessors = (uint32_t)card.multiProcessorCount;
    gpu->base.first_batch_paths = gpu->multiprocessors * (gpu->base.tracer == FLUENCE_TRACER_BRUTE ? 1 << 12 : 1 << 18);
    /* Ray-tracing cores enter instances for nothing. Otherwise copies may take about a sixteenth of the memory: of all
     * of it, since the picture's last bits follow from this choice and must not depend on what else is running. */
    uint64_t memory =
        options->max_memory && options->max_memory < card.totalGlobalMem ? options->max_memory : card.totalGlobalMem;
    uint64_t affordable = memory / 16 / (2 * sizeof(WidePrimitive));
    gpu->base.flatten_budget = gpu->optix ? 0 : affordable < 1 << 22 ? affordable : 1 << 22;
    snprintf(gpu->base.id, sizeof gpu->base.id, "cuda:%d", gpu->index);
    snprintf(gpu->base.name, sizeof gpu->base.name, "%s", card.name);
    return true;
}

Device *cuda_open(const fluence_renderer_options *options, uint32_t index, Report *report) {
    static const DeviceMethods methods = {.load = load,
                                          .unload = unload,
                                          .begin_frame = gpu_begin_frame,
                                          .render = gpu_render,
                                          .select_view = gpu_select_view,
                                          .resolve = gpu_resolve,
                                          .read_sums = gpu_read_sums,
                                          .write_sums = gpu_write_sums,
                                          .measure_noise = gpu_measure_noise,
                                          .retire_pixels = gpu_retire_pixels,
                                          .label = gpu_label,
                                          .guide = gpu_guide,
                                          .stage_labels = gpu_stage_labels,
                                          .shares_gl = gpu_shares_gl,
                                          .show_gl = gpu_show_gl,
                                          .intersect = gpu_intersect,
                                          .close = close_device};
    Arena arena = {0};
    Gpu *gpu = ARENA_NEW(&arena, Gpu, 1, report);
    if (!gpu)
        return NULL;
    *gpu = (Gpu){.base = {.methods = &methods, .default_samples = 1024},
                 .arena = arena,
                 .index = (int)index,
                 .threads = options->threads,
                 .budget.limit = options->max_memory,
                 .scene.sky_memory.budget = &gpu->budget,
                 .frame_memory.budget = &gpu->budget,
                 .warm_features = NO_INDEX,
                 .label_memory.budget = &gpu->budget};
    for (SceneLayer layer = 0; layer < LAYER_COUNT; layer++)
        gpu->scene.memory[layer].budget = &gpu->budget;
    if (start(gpu, options, report))
        return &gpu->base;
    close_device(&gpu->base);
    return NULL;
}

static void list_gpu(int index, char optix_problem[DEVICE_PROBLEM_SIZE], fluence_device_info *info) {
    char problem[DEVICE_PROBLEM_SIZE];
    struct cudaDeviceProp card = {0};
    cudaGetDeviceProperties(&card, index);
    *info = (fluence_device_info){.usable = cuda_usable((uint32_t)index, problem)};
    OptixTracer *optix = info->usable ? optix_open(false, optix_problem) : NULL;
    if (info->usable)
        snprintf(problem, sizeof problem, "tracers: %s",
                 !optix                               ? "wide, brute"
                 : optix_has_ray_tracing_cores(optix) ? "optix, wide, brute"
                                                      : "wide, optix (in software), brute");
    optix_close(optix);
    snprintf(info->id, sizeof info->id, "cuda:%d", index);
    snprintf(info->description, sizeof info->description, "%.128s, %zu MiB, sm_%d%d; %s", card.name,
             card.totalGlobalMem >> 20, card.major, card.minor, problem);
}

void cuda_list(fluence_device_visitor *visit, void *user) {
    fluence_device_info info = {.id = "cuda"}, optix = {.id = "optix"};
    int count = 0;
    if (!count_gpus(&count, info.description)) {
        count = 0;
        visit(user, &info);
        optix_close(optix_open(false, optix.description));
    }
    for (int i = 0; i < count; i++) {
        list_gpu(i, optix.description, &info);
        visit(user, &info);
    }
    if (optix.description[0])
        visit(user, &optix);
}
