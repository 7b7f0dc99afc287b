/* How much to trace between pictures, from how fast the device has been. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Zero knows nothing yet. */
typedef struct Pace {
    double first_seconds;  /* For each pixel, to trace and show a frame's first sample. */
    double sample_seconds; /* For one more sample of the whole picture. */
    double show_seconds;
    uint32_t divisor; /* The last that pace_first_divisor chose. */
} Pace;

/* What to divide the picture's sides by for the first picture after a change. 1 on a fast device. */
uint32_t pace_first_divisor(Pace *pace, uint32_t width, uint32_t height);
/* The next step from there towards 1. */
uint32_t pace_next_divisor(uint32_t divisor);
uint32_t pace_divide(uint32_t side, uint32_t divisor);

/* How many samples to add in one call. */
uint32_t pace_batch(const Pace *pace, uint32_t done, uint32_t limit);
/* Whether to show the film, `age` seconds after it was cleared and `since` seconds after it was last shown. */
bool pace_should_show(const Pace *pace, double age, double since);
