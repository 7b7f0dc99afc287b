/* Cuts arrays from one block of memory. A first pass with no block measures it. */
#pragma once

#include <stddef.h>

enum {
    CARVER_ALIGNMENT = 256
};

typedef struct Carver {
    char *memory;
    size_t used;
} Carver;

static inline size_t carved_size(size_t bytes) {
    return (bytes + CARVER_ALIGNMENT - 1) / CARVER_ALIGNMENT * CARVER_ALIGNMENT;
}

/* NULL for an empty array. */
static inline void *carve(Carver *carver, size_t bytes) {
    void *start = carver->memory && bytes ? carver->memory + carver->used : NULL;
    carver->used += carved_size(bytes);
    return start;
}

#define CARVE(carver, Type, count) ((Type *)carve(carver, sizeof(Type) * (count)))
