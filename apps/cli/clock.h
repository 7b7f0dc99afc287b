/* The apps' own clock, since the library's is not public. */
#pragma once

#include <math.h>
#include <time.h>

/* Never runs backwards. Safe in a signal handler. */
static inline double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Still in seconds. */
static inline double to_milliseconds(double seconds) {
    return round(1e3 * seconds) / 1e3;
}
