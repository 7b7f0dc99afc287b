/* The state behind a fluence_renderer. */
#pragma once

#include "base/threads.h"
#include "device/device.h"
#include "scene/view.h"

struct fluence_renderer {
    fluence_renderer_options options;
    BackgroundJob opening;
    Report *opening_report; /* The caller's own report may be gone before the device is ready. */
    Device *device;

    const Scene *scene; /* NULL until one is loaded. */
    PreparedScene prepared;
    uint64_t revisions[LAYER_COUNT]; /* Those of the scene's motion that `prepared` shows. */
    float metered_exposure;          /* The latest; 0 if there is none. */
    bool holds_exposure;             /* The scene has moved on, and a sequence must not flicker. */

    Arena frame_arena;
    fluence_frame_options frame_options;
    View view;
    float *pixels; /* NULL until a frame is finished. */
    fluence_stats stats;
};
