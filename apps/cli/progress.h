/* Progress on standard error, and stopping early on Ctrl-C. */
#pragma once

#include <fluence/fluence.h>

typedef struct ProgressDisplay {
    bool is_terminal, is_hidden;
    bool bar_showing;
    uint32_t samples_wanted; /* As the renderer last reported it. */
    double next_seconds;     /* Into the render: nothing is drawn before then. */
} ProgressDisplay;

/* From here on SIGINT or SIGTERM ends the render and keeps its samples. A second one ends the program. */
void progress_begin(ProgressDisplay *display, fluence_frame_options *frame);
void progress_end(const ProgressDisplay *display);

/* From here on SIGINT or SIGTERM is a request to stop. progress_begin includes this. */
void progress_catch_signals(void);
bool progress_stop_requested(void);
