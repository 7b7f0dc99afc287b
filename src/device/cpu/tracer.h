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

Hit cpu_trace_closest(const CpuTracer *tracer, Ray *ray);
/* The colour channels that stay clear. */
uint32_t cpu_trace_shadow(const CpuTracer *tracer, Ray *ray);
