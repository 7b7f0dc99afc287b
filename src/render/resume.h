/* A frame that outlasts its process: resumed from a checkpoint, and saved to it. Each step does nothing for a frame
 * that has none. */
#pragma once

#include "film/checkpoint.h"
#include "film/film.h"

typedef struct Resumption {
    Checkpoint earlier;            /* The caller of resume_open closes it. */
    CheckpointHeader header;       /* What every save of this frame says. */
    fluence_output_options output; /* Settled, for a merge to use. */
    Picture labelled;              /* Its layers alone, made first so that every save has them. */
    uint32_t samples_saved;
    double next_save; /* By clock_seconds. */
} Resumption;

/* Whether a frame's samples may be taken apart and added up. `where` completes "cannot be used where ...". */
bool check_separable(const fluence_frame_options *options, const char *where, Report *report);
/* Narrows the frame's `limit` to the samples of its part. */
bool resume_check_options(const fluence_frame_options *options, uint32_t *limit, Report *report);
/* Before the device begins the frame: refuses a file that is not this frame's, or holds more than `limit` samples. */
bool resume_open(fluence_renderer *renderer, uint32_t limit, Report *report);
/* Once it has begun: takes over the file's sums and its count of samples. */
bool resume_restore(fluence_renderer *renderer, Report *report);
/* Between batches. */
bool resume_save_if_due(fluence_renderer *renderer, Report *report);
/* When sampling has ended, at `limit` or before. */
bool resume_save_last(fluence_renderer *renderer, uint32_t limit, Report *report);
