/* Makes allocations fail: malloc and its kin in the whole process, and Fluence's own mappings and threads. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Scarcity {
    int64_t first; /* The request to fail, from 0. */
    bool lasting;  /* Those after it fail too. */
    /* Each is NULL, or part of the name of a library or of a function that it exports. */
    const char *spared; /* Requests are granted while it is on the stack. */
    const char *leaky;  /* It does not clean up after a failure. */
} Scarcity;

typedef struct ScarcityCounts {
    int64_t requests, failures;
    int64_t held; /* Blocks and mappings that were taken, less those that were given back. */
    bool leak_is_excused;
} ScarcityCounts;

void scarcity_begin(Scarcity scarcity);
ScarcityCounts scarcity_end(void);
