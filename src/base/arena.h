/* Memory with one owner and one lifetime, so that no failure path needs its own clean-up. */
#pragma once

#include "base/report.h"

/* Zero is an empty arena. Any number of threads may allocate from one at once. */
typedef struct Arena {
    struct ArenaBlock *blocks;
} Arena;

/* Zeroed memory aligned to 64 bytes, valid even for a count of 0. NULL, with the failure reported, if there is none. */
void *arena_allocate(Arena *arena, size_t count, size_t size, Report *report);
#define ARENA_NEW(arena, Type, count, report) ((Type *)arena_allocate(arena, count, sizeof(Type), report))

/* As arena_allocate, with the pages brought in by many threads. For a large array that one thread will then fill. */
void *arena_allocate_resident(Arena *arena, size_t count, size_t size, uint32_t threads, Report *report);

PRINTF_LIKE(3) char *arena_format(Arena *arena, Report *report, const char *format, ...);

/* Frees everything and leaves the arena empty. */
void arena_release(Arena *arena);
