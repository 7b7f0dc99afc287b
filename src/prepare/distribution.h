/* Builds the tables of kernel/distribution.h. */
#pragma once

#include "base/arena.h"
#include "kernel/distribution.h"

bool distribution_allocate(Distribution *distribution, uint32_t count, uint32_t rows, Arena *arena, Report *report);

/* Fills one row and returns the sum of its weights, which are finite and not negative. Every positive weight gets a
 * chance. A row whose weights are all zero must not be sampled. */
double distribution_fill(Distribution distribution, uint32_t row, const float *weights);
