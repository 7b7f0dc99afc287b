/* The kernel is full of fused multiply-adds, which are library calls on plain x86-64. Hot functions are compiled for
 * processors with AVX-512 (for its registers), with AVX2 and for any, and the loader picks. All give the same bits.
 * Sanitizers cannot start that early. */
#pragma once

#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define FOR_EACH_PROCESSOR __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
/* Before a loop over the lanes of a packet. */
#define IN_VECTORS _Pragma("omp simd simdlen(16)")
#else
#define FOR_EACH_PROCESSOR
#define IN_VECTORS
#endif
