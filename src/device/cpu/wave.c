#include "device/cpu/wave.h"

#include "base/clock.h"
#include "device/cpu/prefetch.h"
#include "device/cpu/target.h"

#include <stdlib.h>

/* A path that a lens blocked keeps its slot for a round, and without compaction so does any finished one. */
#define FINISHED (1ull << 63)

KERNEL void deposit(Wave *wave, const WaveJob *job, Contribution light) {
    bool refused = film_refuses(light.radiance);
    wave->tally.dropped += refused;
    if (refused || vec3_sum(light.radiance) <= 0)
        return;
    FilmSum *sums = job->sums + (size_t)3 * light.pixel;
    float scale = job->tracer->scene->film_scale;
    sums[0] = film_saturating_add(sums[0], film_amount(light.radiance.x, scale));
    sums[1] = film_saturating_add(sums[1], film_amount(light.radiance.y, scale));
    sums[2] = film_saturating_add(sums[2], film_amount(light.radiance.z, scale));
}

FOR_EACH_PROCESSOR static void generate(Wave *wave, const WaveJob *job, uint64_t first_work, uint32_t count) {
    uint32_t blocked = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t active = (uint32_t)((first_work + i) / job->sample_count);
        uint32_t sample = job->first_sample + (uint32_t)((first_work + i) % job->sample_count);
        ViewPixel pixel = pixel_of_rank(job->frame, job->ranks ? job->ranks[active] : active);
        wave->paths[i] = path_begin_in_view(job->frame, pixel, sample, job->frame->camera.lens != NULL);
        if (path_is_blocked(&wave->paths[i]))
            deposit(wave, job, blocked_found(job->frame, &wave->paths[i]));
        blocked += path_is_blocked(&wave->paths[i]);
        wave->slots[i] = path_is_blocked(&wave->paths[i]) ? FINISHED : i;
    }
    wave->slot_count = count;
    wave->alive = count - blocked;
    wave->tally.blocked += blocked;
}

static void intersect(Wave *wave, const WaveJob *job) {
    for (uint32_t i = 0; i < wave->shadow_count; i++) {
        Ray ray = shadow_ray(wave->shadows[i].start, wave->shadows[i].heading);
        deposit(wave, job, contribution_through(wave->shadows[i].if_clear, cpu_trace_shadow(job->tracer, &ray)));
    }
    for (uint32_t i = 0; i < wave->slot_count; i++) {
        if (wave->slots[i] == FINISHED)
            continue;
        const Path *path = &wave->paths[wave->slots[i]];
        Ray ray = path_ray(job->frame, path->start, path->heading);
        wave->hits[wave->slots[i]] = cpu_trace_closest(job->tracer, &ray);
    }
    wave->tally.rays += wave->shadow_count + wave->alive;
}

static int compare_slots(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static void sort(Wave *wave, const WaveJob *job) {
    for (uint32_t i = 0; i < wave->slot_count; i++)
        if (wave->slots[i] != FINISHED)
            wave->slots[i] |= (uint64_t)shading_order_key(job->tracer->scene, wave->hits[wave->slots[i]]) << 32;
    qsort(wave->slots, wave->slot_count, sizeof *wave->slots, compare_slots);
}

KERNEL void shade_with(Wave *wave, const WaveJob *job, uint32_t features) {
    const KernelScene *scene = job->tracer->scene;
    uint32_t kept = 0;
    wave->alive = wave->shadow_count = 0;
    for (uint32_t i = 0; i < wave->slot_count; i++) {
        uint32_t index = (uint32_t)wave->slots[i];
        if (i + PREFETCH_DISTANCE < wave->slot_count && wave->slots[i + PREFETCH_DISTANCE] != FINISHED)
            prefetch_texels(scene, wave->hits[(uint32_t)wave->slots[i + PREFETCH_DISTANCE]]);
        PathStep step;
        step.continues = false;
        if (wave->slots[i] != FINISHED) {
            path_step(scene, job->frame, &wave->paths[index], wave->hits[index], &step, features);
            deposit(wave, job, step.found);
            if (step.has_shadow)
                wave->shadows[wave->shadow_count++] = step.shadow;
        }
        wave->alive += step.continues;
        if (step.continues || !job->schedule.compact)
            wave->slots[kept++] = step.continues ? index : FINISHED;
    }
    wave->slot_count = kept;
}

/* Each variant is a function of its own: GCC compiles one that holds several a tenth slower. */
#define SHADE_VARIANT(name, features)                                                                                  \
    FOR_EACH_PROCESSOR static void name(Wave *wave, const WaveJob *job) {                                              \
        shade_with(wave, job, features);                                                                               \
    }
SHADE_VARIANT(shade_plain_room, VARIANT_PLAIN_ROOM)
SHADE_VARIANT(shade_glowing_model, VARIANT_GLOWING_MODEL)
SHADE_VARIANT(shade_common, VARIANT_COMMON)
SHADE_VARIANT(shade_anything, FEATURE_ALL)

static void shade(Wave *wave, const WaveJob *job) {
    uint32_t needed = path_step_features(job->tracer->scene, job->frame);
    if (!(needed & ~(uint32_t)VARIANT_PLAIN_ROOM))
        shade_plain_room(wave, job);
    else if (!(needed & ~(uint32_t)VARIANT_GLOWING_MODEL))
        shade_glowing_model(wave, job);
    else if (!(needed & ~(uint32_t)VARIANT_COMMON))
        shade_common(wave, job);
    else
        shade_anything(wave, job);
}

/* Adds the milliseconds since `*mark` to `*total`, and moves the mark. */
static void lap(const WaveJob *job, double *mark, double *total) {
    if (!job->schedule.time_stages)
        return;
    double now = clock_seconds();
    *total += 1e3 * (now - *mark);
    *mark = now;
}

void wave_render(Wave *wave, const WaveJob *job, uint32_t begin, uint32_t end) {
    uint64_t last = (uint64_t)end * job->sample_count;
    double mark = clock_seconds();
    for (uint64_t work = (uint64_t)begin * job->sample_count; work < last; work += WAVE_SIZE) {
        generate(wave, job, work, last - work < WAVE_SIZE ? (uint32_t)(last - work) : WAVE_SIZE);
        lap(job, &mark, &wave->tally.generate_ms);
        for (fluence_bounce_stats *bounce = wave->tally.bounces; wave->alive || wave->shadow_count; bounce++) {
            bounce->alive_in += wave->alive;
            intersect(wave, job);
            lap(job, &mark, &bounce->intersect_ms);
            if (job->schedule.sort) {
                sort(wave, job);
                lap(job, &mark, &bounce->sort_ms);
            }
            shade(wave, job);
            lap(job, &mark, &bounce->shade_ms);
            bounce->alive_out += wave->alive;
        }
    }
}
