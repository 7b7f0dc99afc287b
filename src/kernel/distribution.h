/* Discrete distributions, sampled by inversion so that stratified numbers stay stratified. A guide table (Chen and
 * Asau 1974) leaves about one step of search. Probabilities are integers, so the stated ones are the true ones. */
#pragma once

#include "kernel/vec.h"

#define DISTRIBUTION_TOTAL 0x80000000u

/* Any number of rows, each over the same number of outcomes. */
typedef struct Distribution {
    const uint32_t *starts; /* count + 1 a row, rising from 0 to DISTRIBUTION_TOTAL. */
    const uint32_t *guides; /* count + 1 a row: the outcomes at equal steps of the total. */
    uint32_t count;
} Distribution;

typedef struct Outcome {
    uint32_t index;
    float probability;
    float remainder; /* Where in the outcome's share the number fell: uniform over [0, 1). */
} Outcome;

KERNEL size_t distribution_size(uint32_t count, uint32_t rows) {
    return ((size_t)count + 1) * rows;
}

KERNEL uint32_t distribution_guide_index(uint32_t count, uint32_t target) {
    return (uint32_t)((uint64_t)target * count >> 31);
}

KERNEL float distribution_probability(Distribution distribution, uint32_t row, uint32_t index) {
    const uint32_t *start = distribution.starts + distribution_size(distribution.count, row) + index;
    return (float)(start[1] - start[0]) * (1.0f / (float)DISTRIBUTION_TOTAL);
}

KERNEL Outcome distribution_sample(Distribution distribution, uint32_t row, uint32_t fraction) {
    size_t offset = distribution_size(distribution.count, row);
    const uint32_t *starts = distribution.starts + offset;
    uint32_t target = fraction >> 1;
    const uint32_t *guide = distribution.guides + offset + distribution_guide_index(distribution.count, target);

    uint32_t low = guide[0], high = guide[1];
    while (low < high) {
        uint32_t middle = (low + high + 1) / 2;
        if (starts[middle] <= target)
            low = middle;
        else
            high = middle - 1;
    }
    float share = (float)(starts[low + 1] - starts[low]);
    Outcome outcome = {low, share * (1.0f / (float)DISTRIBUTION_TOTAL),
                       float_min(((float)(target - starts[low]) + 0.5f) / share, BELOW_ONE)};
    return outcome;
}
