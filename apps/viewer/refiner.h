/* Brings the picture of the latest settings up in short steps: a preview, finer previews, then sample after sample. */
#pragma once

#include "negative.h"
#include "pace.h"
#include "stage.h"

#include <stdatomic.h>

typedef struct Refiner {
    Stage stage;
    const GlBridge *gl; /* NULL where pictures go through host memory. */
    Pace pace;
    Settings settings;
    float metered_exposure; /* 0 until one is needed. */

    uint32_t divisor;       /* Of the frame in hand. 0 before the first preview. */
    uint32_t samples;       /* In its film. */
    uint32_t samples_shown; /* 0 if the picture is out of date. */
    double cleared_at, shown_at, rests_until;

    Picture shown;      /* The last, but for its canvas. */
    bool is_film_shown; /* No sample has been added since. */
    bool has_negative;  /* Of that picture. */
    Negative negative;

    /* The revisions that the window wants now, which any thread may set. */
    _Atomic uint64_t wanted[CHANGE_COUNT];
    atomic_bool yields; /* Likewise: the step under way is to leave the cores to another thread. */
    bool may_cancel;
    atomic_bool was_cancelled;
} Refiner;

typedef enum Step {
    STEP_FAILED,
    STEP_WORKED,
    STEP_SHOWED /* The picture has been filled. */
} Step;

/* Takes up settings whose scene is on the stage. */
void refiner_follow(Refiner *refiner, const Settings *settings);
/* Forgets the film, as it must after a load. */
void refiner_restart(Refiner *refiner);
/* When the next step is due, on the monotonic clock. Infinite once the picture is complete. */
double refiner_next_due(const Refiner *refiner);
/* Whether the next step may take long, with `negative` then ready. The step leaves that alone. */
bool refiner_keep_negative(Refiner *refiner, fluence_report *report);
Step refiner_step(Refiner *refiner, Picture *picture, fluence_report *report);

/* Whether the film is of the full size and has a sample. */
bool refiner_has_film(const Refiner *refiner);
/* Fills the picture from the film, and makes the same pixels the renderer's last frame. */
bool refiner_finish(Refiner *refiner, Picture *picture, fluence_report *report);
