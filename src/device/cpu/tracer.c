#include "device/cpu/tracer.h"

#include "bvh/bvh.h"
#include "device/cpu/target.h"
#include "kernel/brute.h"
#include "kernel/traverse.h"

bool cpu_tracer_build(CpuTracer *tracer, fluence_tracer kind, const KernelScene *scene, uint32_t threads,
                      Report *report) {
    *tracer = (CpuTracer){.kind = kind, .scene = scene};
    if (kind == FLUENCE_TRACER_EMBREE) {
        tracer->embree = embree_create(scene, threads, report);
        return tracer->embree != NULL;
    }
    return kind == FLUENCE_TRACER_BRUTE || bvh_build(&scene->geometry, threads, &tracer->arena, &tracer->bvh, report);
}

void cpu_tracer_release(CpuTracer *tracer) {
    embree_destroy(tracer->embree);
    arena_release(&tracer->arena);
    *tracer = (CpuTracer){0};
}

FOR_EACH_PROCESSOR static Hit trace_by_kernel(const CpuTracer *tracer, Ray *ray, bool shadow) {
    if (tracer->kind == FLUENCE_TRACER_WIDE)
        return wide_trace(tracer->scene, &tracer->bvh, ray, shadow);
    return brute_trace(tracer->scene, ray, shadow);
}

Hit cpu_trace_closest(const CpuTracer *tracer, Ray *ray) {
    return tracer->embree ? embree_closest(tracer->embree, ray) : trace_by_kernel(tracer, ray, false);
}

void cpu_trace_packet(const CpuTracer *tracer, Packet *packet, Hit hits[PACKET_SIZE]) {
    if (tracer->embree) {
        embree_closest_of_packet(tracer->embree, packet, hits);
        return;
    }
    FOR_EACH_LANE(lane, packet->lanes)
        hits[lane] = trace_by_kernel(tracer, &packet->rays[lane], false);
}

void cpu_trace_shadows(const CpuTracer *tracer, Packet *packet, uint32_t clear[PACKET_SIZE]) {
    if (tracer->embree) {
        embree_shadows_of_packet(tracer->embree, packet, clear);
        return;
    }
    FOR_EACH_LANE(lane, packet->lanes) {
        trace_by_kernel(tracer, &packet->rays[lane], true);
        clear[lane] = packet->rays[lane].clear;
    }
}
