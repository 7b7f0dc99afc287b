/* Ray queries on the CPU, by whichever tracer was asked for. */
#pragma once

#include "device/cpu/embree.h"
#include "kernel/wide_bvh.h"

/* Zero is a tracer with no scene. */
typedef struct CpuTracer {
    fluence_tracer kind;
    const KernelScene *scene;
    Embree *embree;
    Arena arena;
    WideBvh bvh;
} CpuTracer;

/* Needs cpu_tracer_release afterwards, even on failure. */
bool cpu_tracer_build(CpuTracer *tracer, fluence_tracer kind, const KernelScene *scene, uint32_t threads,
                      Report *report);
void cpu_tracer_release(CpuTracer *tracer);

/* For labels and guides. */
Hit cpu_trace_closest(const CpuTracer *tracer, Ray *ray);
/* These take a packet with at least one ray. A ray's result may depend on the others, so for the same picture however
 * it is split, the same rays must always travel together. */
void cpu_trace_packet(const CpuTracer *tracer, Packet *packet, Hit hits[PACKET_SIZE]);
/* The colour channels that stay clear. */
void cpu_trace_shadows(const CpuTracer *tracer, Packet *packet, uint32_t clear[PACKET_SIZE]);
