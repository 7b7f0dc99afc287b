#include "pace.h"

#include <math.h>

/* A move can wait for one first picture that is under way and then for its own, so this is under half of 100 ms. */
static const double FIRST_PICTURE_SECONDS = 0.025;
static const double BATCH_SECONDS = 0.008;
static const double SHORTEST_SHOW_GAP = 1.0 / 60, LONGEST_SHOW_GAP = 0.5;
static const double UNMEASURED_PIXELS = 128 * 128, FEWEST_PIXELS = 64 * 36;

uint32_t pace_first_divisor(Pace *pace, uint32_t width, uint32_t height) {
    double affordable = pace->first_seconds > 0 ? FIRST_PICTURE_SECONDS / pace->first_seconds : UNMEASURED_PIXELS;
    double ideal = sqrt((double)width * height / fmax(affordable, FEWEST_PIXELS));
    /* The last choice stands while it is near, or the picture would flicker between two sizes. */
    if (!(pace->divisor >= 0.9 * ideal && pace->divisor <= ceil(1.15 * ideal)))
        pace->divisor = (uint32_t)ceil(ideal);
    return pace->divisor;
}

uint32_t pace_next_divisor(uint32_t divisor) {
    return divisor >= 6 ? divisor / 3 : 1;
}

uint32_t pace_divide(uint32_t side, uint32_t divisor) {
    return (uint32_t)fmax(round((double)side / divisor), 1);
}

uint32_t pace_batch(const Pace *pace, uint32_t done, uint32_t limit) {
    double affordable = pace->sample_seconds > 0 ? BATCH_SECONDS / pace->sample_seconds : 1;
    return (uint32_t)fmin(fmax(fmin(affordable, done), 1), limit - done);
}

/* A picture changes less and less as it refines, and showing it must leave most of the time to samples. */
bool pace_should_show(const Pace *pace, double age, double since) {
    return since >= fmax(fmin(fmax(age / 8, SHORTEST_SHOW_GAP), LONGEST_SHOW_GAP), 2 * pace->show_seconds);
}
