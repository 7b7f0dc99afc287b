/* A finished render in numbers: the closing line, --timing and --stats. */
#pragma once

#include "console.h"

typedef struct Summary {
    fluence_stats frame;
    uint64_t triangles;
    double load_seconds, write_seconds, total_seconds;
} Summary;

void summary_print(const Summary *summary, bool with_timing, FILE *stream);
bool summary_write_json(const Summary *summary, const char *path, Messages *messages);
