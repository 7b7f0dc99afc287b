#include "device/cpu/cpu.h"

#include "base/processor.h"
#include "base/threads.h"
#include "device/carver.h"
#include "device/cpu/film.h"

#include <stdio.h>

enum {
    PACKETS_A_TASK = 2 * WAVE_PACKETS
};

typedef struct CpuDevice {
    Device base;
    Arena arena;
    Arena frame_arena;
    char *frame_memory;
    size_t frame_bytes;
    uint32_t threads;
    CpuTracer tracer;
    Frame frame;
    WaveJob job;
    Wave *waves;
    uint32_t *ranks; /* Room for the job's. */
} CpuDevice;

static void unload(Device *device) {
    cpu_tracer_release(&((CpuDevice *)device)->tracer);
}

/* Only the tracer holds anything of its own: the rest is read in place. */
static bool load(Device *device, const PreparedScene *scene, SceneLayer first, Report *report) {
    if (first > LAYER_GEOMETRY)
        return true;
    unload(device);
    CpuDevice *cpu = (CpuDevice *)device;
    return cpu_tracer_build(&cpu->tracer, device->tracer, &scene->kernel, cpu->threads, report);
}

static bool clear_frame_memory(CpuDevice *cpu, size_t bytes, Report *report) {
    if (bytes <= cpu->frame_bytes) {
        memset(cpu->frame_memory, 0, bytes);
        return true;
    }
    arena_release(&cpu->frame_arena);
    /* Adding to a fresh page reads it first, and then every core stops while the shared page of zeros is replaced. */
    cpu->frame_memory = arena_allocate_resident(&cpu->frame_arena, bytes, 1, cpu->threads, report);
    cpu->frame_bytes = cpu->frame_memory ? bytes : 0;
    return cpu->frame_memory != NULL;
}

/* Returns the bytes that it takes. */
static size_t lay_out_frame(CpuDevice *cpu, void *memory) {
    const Frame *frame = &cpu->frame;
    size_t noisy_pixels = frame->film.measures_noise ? film_pixel_count(&frame->film) : 0;
    Carver carver = {.memory = memory};
    cpu->job.sums = cpu->job.film.sums = CARVE(&carver, FilmSum, frame_sum_count(frame));
    cpu->job.film.noise = CARVE(&carver, PixelNoise, noisy_pixels);
    cpu->ranks = CARVE(&carver, uint32_t, noisy_pixels);
    cpu->waves = CARVE(&carver, Wave, cpu->threads);
    for (uint32_t i = 0; i < cpu->threads; i++) {
        fluence_bounce_stats *bounces = CARVE(&carver, fluence_bounce_stats, frame->depth);
        if (cpu->waves)
            cpu->waves[i].tally.bounces = bounces;
    }
    return carver.used;
}

static bool begin_frame(Device *device, const Frame *frame, Schedule schedule, uint32_t samples, Report *report) {
    (void)samples;
    CpuDevice *cpu = (CpuDevice *)device;
    cpu->frame = *frame;
    device->active_pixels = frame_pixel_count(frame);
    cpu->job = (WaveJob){&cpu->tracer, &cpu->frame, schedule, .film.layout = frame->film};
    if (!clear_frame_memory(cpu, lay_out_frame(cpu, NULL), report))
        return false;
    lay_out_frame(cpu, cpu->frame_memory);
    return true;
}

static bool render_patches(void *context, size_t begin, size_t end, uint32_t worker) {
    CpuDevice *cpu = context;
    wave_render(&cpu->waves[worker], &cpu->job, (uint32_t)begin, (uint32_t)end);
    return !schedule_is_cancelled(&cpu->job.schedule);
}

/* Workers run side by side, so each one's time counts for its share of the wall clock. */
static void collect_tally(const CpuDevice *cpu, Tally *worker, Tally *tally) {
    tally->rays += worker->rays;
    tally->blocked += worker->blocked;
    tally->dropped += worker->dropped;
    tally->generate_ms += worker->generate_ms / cpu->threads;
    for (uint32_t i = 0; tally->bounces && i < cpu->frame.depth; i++) {
        tally->bounces[i].alive_in += worker->bounces[i].alive_in;
        tally->bounces[i].alive_out += worker->bounces[i].alive_out;
        tally->bounces[i].intersect_ms += worker->bounces[i].intersect_ms / cpu->threads;
        tally->bounces[i].sort_ms += worker->bounces[i].sort_ms / cpu->threads;
        tally->bounces[i].shade_ms += worker->bounces[i].shade_ms / cpu->threads;
        worker->bounces[i] = (fluence_bounce_stats){0};
    }
    *worker = (Tally){.bounces = worker->bounces};
}

static bool render(Device *device, uint32_t first_sample, uint32_t sample_count, Tally *tally, Report *report) {
    CpuDevice *cpu = (CpuDevice *)device;
    cpu->job.first_sample = first_sample;
    cpu->job.sample_count = sample_count;
    cpu->job.active_pixels = device->active_pixels / cpu->frame.view_count;
    size_t patches = (size_t)cpu->frame.view_count * wave_patches_a_view(&cpu->job);
    if (!parallel_for(cpu->threads, patches, uint_max(PACKETS_A_TASK / sample_count, 1), render_patches, cpu))
        return fail_as_cancelled(report);
    for (uint32_t i = 0; i < cpu->threads; i++)
        collect_tally(cpu, &cpu->waves[i].tally, tally);
    return true;
}

static void select_view(Device *device, uint32_t view, const Camera *camera) {
    CpuDevice *cpu = (CpuDevice *)device;
    cpu->frame.camera = *camera;
    cpu->job.film.sums = cpu->job.sums + frame_first_sum(&cpu->frame, view);
}

static bool resolve(Device *device, uint32_t samples, const FilmImages *images, uint64_t *saturated, Report *report) {
    (void)report;
    CpuDevice *cpu = (CpuDevice *)device;
    *saturated = cpu_resolve(&cpu->job.film, samples, images, cpu->threads);
    return true;
}

static void copy_film(const Film *to, const Film *from) {
    memcpy(to->sums, from->sums, film_sum_count(&from->layout) * sizeof(FilmSum));
    if (from->noise)
        memcpy(to->noise, from->noise, film_pixel_count(&from->layout) * sizeof(PixelNoise));
}

static bool measure_noise(Device *device, uint32_t samples, uint64_t *total, Report *report) {
    (void)report;
    CpuDevice *cpu = (CpuDevice *)device;
    *total = cpu_measure_noise(&cpu->job.film, samples, cpu->threads);
    return true;
}

static bool retire_pixels(Device *device, NoiseGoal goal, Report *report) {
    (void)report;
    CpuDevice *cpu = (CpuDevice *)device;
    device->active_pixels = cpu_retire_pixels(&cpu->job, goal, cpu->ranks);
    cpu->job.ranks = cpu->ranks;
    return true;
}

static bool read_sums(Device *device, const Film *film, Report *report) {
    (void)report;
    copy_film(film, &((CpuDevice *)device)->job.film);
    return true;
}

static bool write_sums(Device *device, const Film *film, Report *report) {
    copy_film(&((CpuDevice *)device)->job.film, film);
    return !film->noise || retire_pixels(device, (NoiseGoal){0}, report);
}

static bool label(Device *device, const LabelImages *images, Report *report) {
    CpuDevice *cpu = (CpuDevice *)device;
    return cpu_label(&cpu->job, images, cpu->threads) || fail_as_cancelled(report);
}

static bool guide(Device *device, const GuideImages *images, Report *report) {
    CpuDevice *cpu = (CpuDevice *)device;
    return cpu_guide(&cpu->job, images, cpu->threads) || fail_as_cancelled(report);
}

static bool intersect(Device *device, const Path *paths, uint32_t count, Hit *hits, Report *report) {
    (void)report;
    wave_find_hits(&((CpuDevice *)device)->job, paths, count, hits);
    return true;
}

static void close_device(Device *device) {
    CpuDevice *cpu = (CpuDevice *)device;
    unload(device);
    arena_release(&cpu->frame_arena);
    Arena arena = cpu->arena;
    arena_release(&arena);
}

static void name_device(char *name, size_t size, uint32_t threads) {
    char processor[PROCESSOR_NAME_SIZE];
    processor_name(processor);
    snprintf(name, size, "%s, %u thread%s", processor, threads, threads == 1 ? "" : "s");
}

Device *cpu_open(const fluence_renderer_options *options, Report *report) {
    static const DeviceMethods methods = {.load = load,
                                          .unload = unload,
                                          .begin_frame = begin_frame,
                                          .render = render,
                                          .select_view = select_view,
                                          .resolve = resolve,
                                          .read_sums = read_sums,
                                          .write_sums = write_sums,
                                          .measure_noise = measure_noise,
                                          .retire_pixels = retire_pixels,
                                          .label = label,
                                          .guide = guide,
                                          .intersect = intersect,
                                          .close = close_device};
    Arena arena = {0};
    CpuDevice *cpu = ARENA_NEW(&arena, CpuDevice, 1, report);
    if (!cpu)
        return NULL;
    cpu->arena = arena;
    cpu->threads = options->threads;
    cpu->base = (Device){.methods = &methods,
                         .id = "cpu",
                         .tracer = options->tracer == FLUENCE_TRACER_AUTO ? FLUENCE_TRACER_EMBREE : options->tracer,
                         .default_samples = 64,
                         .first_batch_paths = 32 * WAVE_SIZE * options->threads,
                         .flatten_budget = 1 << 20};
    name_device(cpu->base.name, sizeof cpu->base.name, cpu->threads);
    return &cpu->base;
}

void cpu_describe(fluence_device_info *info) {
    *info = (fluence_device_info){.id = "cpu", .usable = true};
    char name[sizeof info->description / 2];
    name_device(name, sizeof name, thread_count(0));
    snprintf(info->description, sizeof info->description, "%s; tracers: embree (version %d), wide, brute", name,
             FLUENCE_EMBREE_VERSION);
}
