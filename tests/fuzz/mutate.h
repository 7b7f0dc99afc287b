/* Changes that keep a file's structure, since few changes to its bytes get past a parser's first step. */
#pragma once

#include "base/file.h"
#include "support/random.h"

/* A change to `data` that knows nothing of its format. Returns the new size. */
typedef size_t ByteMutator(uint8_t *data, size_t size, size_t capacity);

typedef struct Mutation {
    uint8_t *data;
    size_t size, capacity;
    Bytes donor; /* Another input, to take parts from. Its data is NULL if there is none. */
    Rng rng;
    ByteMutator *blind; /* Optional. */
} Mutation;

typedef void Mutator(Mutation *mutation);

/* Words and floats become values at the edges of their ranges. */
Mutator mutate_bytes;
/* Numbers, indices and types change, and members are dropped, repeated or brought from the donor. */
Mutator mutate_json;
/* These three then mend the lengths and checksums. */
Mutator mutate_gltf, mutate_checkpoint, mutate_png;

static inline size_t mutation_pick(Mutation *mutation, size_t count) {
    return count ? rng_bits(&mutation->rng) % count : 0;
}

#define MUTATION_PICK(mutation, array) ((array)[mutation_pick(mutation, sizeof(array) / sizeof *(array))])

/* Puts `bytes`, which lie elsewhere, in the place of [begin, end). Does nothing if they do not fit. */
void mutation_replace(Mutation *mutation, size_t begin, size_t end, const void *bytes, size_t size);
