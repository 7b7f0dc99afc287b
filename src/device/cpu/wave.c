#include "device/cpu/stages.h"

#include "base/clock.h"
#include "device/cpu/target.h"

#include <stdlib.h>

static uint32_t count_rays(const LaneMask packets[WAVE_PACKETS]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < WAVE_PACKETS; i++)
        count += packets[i] ? count_bits(packets[i]) : 0;
    return count;
}

KERNEL void trace_shadows(Wave *wave, const WaveJob *job, const ShadowRay *shadows, LaneMask lanes) {
    Packet packet;
    packet.lanes = lanes;
    FOR_EACH_LANE(lane, lanes)
        packet.rays[lane] = shadow_ray(shadows[lane].start, shadows[lane].heading);
    uint32_t clear[PACKET_SIZE];
    cpu_trace_shadows(job->tracer, &packet, clear);
    FOR_EACH_LANE(lane, lanes)
        wave_deposit(wave, job, contribution_through(shadows[lane].if_clear, clear[lane]));
}

KERNEL void trace_paths(const WaveJob *job, const Path *paths, LaneMask lanes, Hit *hits) {
    Packet packet;
    packet.lanes = lanes;
    FOR_EACH_LANE(lane, lanes)
        packet.rays[lane] = path_ray(job->frame, paths[lane].start, paths[lane].heading);
    cpu_trace_packet(job->tracer, &packet, hits);
}

FOR_EACH_PROCESSOR static void intersect(Wave *wave, const WaveJob *job) {
    const PendingRays *pending = &wave->pending;
    for (size_t i = 0; i < WAVE_PACKETS; i++)
        if (pending->shadows[i])
            trace_shadows(wave, job, &wave->shadows[i * PACKET_SIZE], pending->shadows[i]);
    for (size_t i = 0; i < WAVE_PACKETS; i++)
        if (pending->paths[i])
            trace_paths(job, &wave->paths[i * PACKET_SIZE], pending->paths[i], &wave->hits[i * PACKET_SIZE]);
}

/* In a wave, camera rays share no packet with others. */
FOR_EACH_PROCESSOR void wave_find_hits(const WaveJob *job, const Path *paths, uint32_t count, Hit *hits) {
    for (uint32_t first = 0; first < count; first += PACKET_SIZE) {
        LaneMask kinds[2] = {0};
        for (uint32_t lane = 0; lane < uint_min(count - first, PACKET_SIZE); lane++)
            kinds[path_bounce(paths[first + lane].heading) > 0] |= 1u << lane;
        for (int i = 0; i < 2; i++)
            if (kinds[i])
                trace_paths(job, paths + first, kinds[i], hits + first);
    }
}

static void fill_slots(Wave *wave, const WaveJob *job) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < WAVE_PACKETS; i++) {
        LaneMask alive = wave->pending.paths[i];
        FOR_EACH_LANE(lane, job->schedule.compact ? alive : ALL_LANES)
            wave->slots[count++] = alive >> lane & 1 ? i * PACKET_SIZE + lane : SLOT_FINISHED;
    }
    wave->slot_count = count;
}

static int compare_slots(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static void sort(Wave *wave, const WaveJob *job) {
    for (uint32_t i = 0; i < wave->slot_count; i++)
        if (wave->slots[i] != SLOT_FINISHED)
            wave->slots[i] |= (uint64_t)shading_order_key(job->tracer->scene, wave->hits[wave->slots[i]]) << 32;
    qsort(wave->slots, wave->slot_count, sizeof *wave->slots, compare_slots);
}

/* Adds the milliseconds since `*mark` to `*total`, and moves the mark. */
static void lap(const WaveJob *job, double *mark, double *total) {
    if (!job->schedule.time_stages)
        return;
    double now = clock_seconds();
    *total += 1e3 * (now - *mark);
    *mark = now;
}

static void finish_wave(Wave *wave, const WaveJob *job, double *mark) {
    uint32_t alive = count_rays(wave->pending.paths), shadows = 0;
    for (fluence_bounce_stats *bounce = wave->tally.bounces; alive || shadows; bounce++) {
        bounce->alive_in += alive;
        wave->tally.rays += alive + shadows;
        intersect(wave, job);
        lap(job, mark, &bounce->intersect_ms);
        fill_slots(wave, job);
        if (job->schedule.sort) {
            sort(wave, job);
            lap(job, mark, &bounce->sort_ms);
        }
        wave_shade(wave, job);
        lap(job, mark, &bounce->shade_ms);
        alive = count_rays(wave->pending.paths);
        shadows = count_rays(wave->pending.shadows);
        bounce->alive_out += alive;
    }
}

void wave_render(Wave *wave, const WaveJob *job, uint32_t begin, uint32_t end) {
    uint64_t last = (uint64_t)end * job->sample_count;
    double mark = clock_seconds();
    for (uint64_t packet = (uint64_t)begin * job->sample_count; packet < last; packet += WAVE_PACKETS) {
        wave_generate(wave, job, packet, last - packet < WAVE_PACKETS ? (uint32_t)(last - packet) : WAVE_PACKETS);
        lap(job, &mark, &wave->tally.generate_ms);
        finish_wave(wave, job, &mark);
    }
}
