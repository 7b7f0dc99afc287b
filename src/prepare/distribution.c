#include "prepare/distribution.h"

bool distribution_allocate(Distribution *distribution, uint32_t count, uint32_t rows, Arena *arena, Report *report) {
    distribution->count = count;
    distribution->starts = ARENA_NEW(arena, uint32_t, distribution_size(count, rows), report);
    distribution->guides = ARENA_NEW(arena, uint32_t, distribution_size(count, rows), report);
    return distribution->starts && distribution->guides;
}

/* Guide k is the first outcome that any target of step k or later can fall in. */
static void fill_guides(uint32_t *guides, const uint32_t *starts, uint32_t count) {
    uint32_t step = 0, last = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (starts[i + 1] == starts[i])
            continue;
        last = i;
        for (uint32_t reached = distribution_guide_index(count, starts[i + 1] - 1); step <= reached; step++)
            guides[step] = i;
    }
    while (step <= count)
        guides[step++] = last;
}

double distribution_fill(Distribution distribution, uint32_t row, const float *weights) {
    size_t offset = distribution_size(distribution.count, row);
    uint32_t *starts = (uint32_t *)distribution.starts + offset;

    double total = 0;
    uint32_t positive = 0;
    for (uint32_t i = 0; i < distribution.count; i++) {
        total += weights[i];
        positive += weights[i] > 0;
    }
    if (total == 0)
        return 0;

    /* One unit is set aside for each positive weight, and the rest is shared out. */
    double sum = 0, scale = (DISTRIBUTION_TOTAL - positive) / total;
    uint32_t reserved = 0;
    for (uint32_t i = 0; i < distribution.count; i++) {
        sum += weights[i];
        reserved += weights[i] > 0;
        starts[i + 1] = (uint32_t)(int64_t)(sum * scale + 0.25) + reserved;
    }
    fill_guides((uint32_t *)distribution.guides + offset, starts, distribution.count);
    return total;
}
