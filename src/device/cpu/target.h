#pragma once

/* The kernel is full of fused multiply-adds, which are library calls on plain x86-64. Hot functions are compiled with
 * and without the instruction, and the loader picks. Sanitizers cannot start that early. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define FOR_EACH_PROCESSOR __attribute__((target_clones("fma", "default")))
#else
#define FOR_EACH_PROCESSOR
#endif
