#include "fuzz/stand_ins.h"

#include "base/memory.h"
#include "base/threads.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_ARRAY = 1 << 20
};

static Bytes current_input;

void set_input_file(Bytes input) {
    current_input = input;
}

static int copy_bytes(Bytes from, Bytes *to) {
    *to = (Bytes){(const uint8_t *)"", 0};
    uint8_t *copy = from.size ? malloc(from.size) : NULL;
    if (copy)
        *to = (Bytes){memcpy(copy, from.data, from.size), from.size};
    return from.size && !copy ? ENOMEM : 0;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
__typeof__(file_map) __real_file_map, __wrap_file_map;
__typeof__(file_unmap) __real_file_unmap, __wrap_file_unmap;
__typeof__(arena_allocate) __real_arena_allocate, __wrap_arena_allocate;
__typeof__(background_start) __wrap_background_start;
__typeof__(memory_drop_mapped) __wrap_memory_drop_mapped;

int __wrap_file_map(const char *path, Bytes *file) {
    if (strncmp(path_name(path), INPUT_STEM ".", strlen(INPUT_STEM ".")) == 0)
        return copy_bytes(current_input, file);
    Bytes mapped;
    int error = __real_file_map(path_name(path), &mapped), copy_error = copy_bytes(mapped, file);
    __real_file_unmap(&mapped);
    return error ? error : copy_error;
}

void __wrap_file_unmap(Bytes *file) {
    if (file->size)
        free((void *)file->data);
    *file = (Bytes){0};
}

/* A copy has no file to come back from. */
void __wrap_memory_drop_mapped(Bytes part) {
    (void)part;
}

/* An input within the limits may ask for gigabytes. Here it meets a lack of memory, which must be an error too. */
void *__wrap_arena_allocate(Arena *arena, size_t count, size_t size, Report *report) {
    return __real_arena_allocate(arena, (double)count * (double)size > LARGEST_ARRAY ? SIZE_MAX : count, size, report);
}

/* Under a sanitizer, starting a thread takes longer than most runs. */
void __wrap_background_start(BackgroundJob *job, void *(*run)(void *), void *context) {
    job->running = false;
    run(context);
}
/* NOLINTEND(bugprone-reserved-identifier) */
