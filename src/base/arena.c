#include "base/arena.h"

#include "base/text.h"
#include "base/threads.h"

#include <sanitizer/asan_interface.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    ALIGNMENT = 64,
    PAGE_SIZE = 4096,
    HUGE_PAGE_SIZE = 2 << 20,
};

typedef struct ArenaBlock {
    struct ArenaBlock *next;
} ArenaBlock;

static char *align_up(char *address, size_t alignment) {
    return address + (-(uintptr_t)address & (alignment - 1));
}

void *arena_allocate(Arena *arena, size_t count, size_t size, Report *report) {
    size_t bytes = 0;
    bool fits = !__builtin_mul_overflow(count, size, &bytes) && bytes < SIZE_MAX / 2;
    /* Filling a large array spends most of its time in page faults, unless it lies in huge pages. */
    bool large = bytes >= (size_t)2 * HUGE_PAGE_SIZE;
    size_t alignment = large ? HUGE_PAGE_SIZE : ALIGNMENT;
    ArenaBlock *block = fits ? calloc(1, sizeof *block + alignment + bytes) : NULL;
    if (!block) {
        report_set_error(report, "out of memory: %.0f more bytes are needed", (double)count * (double)size);
        return NULL;
    }
    block->next = __atomic_exchange_n(&arena->blocks, block, __ATOMIC_ACQ_REL);

    char *memory = align_up((char *)(block + 1), alignment);
    /* So that a sanitizer sees an overrun into the padding. */
    ASAN_POISON_MEMORY_REGION(block + 1, alignment + bytes);
    ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
    if (large)
        madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

static bool touch_pages(void *memory, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    for (size_t offset = begin; offset < end; offset += PAGE_SIZE)
        ((volatile char *)memory)[offset] = 0;
    return true;
}

void *arena_allocate_resident(Arena *arena, size_t count, size_t size, uint32_t threads, Report *report) {
    void *memory = arena_allocate(arena, count, size, report);
    if (memory)
        parallel_for(threads, count * size, HUGE_PAGE_SIZE, touch_pages, memory);
    return memory;
}

char *arena_format(Arena *arena, Report *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)text_format(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = ARENA_NEW(arena, char, size, report);
    if (text) {
        va_start(arguments, format);
        text_format(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

void arena_release(Arena *arena) {
    while (arena->blocks) {
        ArenaBlock *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
}
