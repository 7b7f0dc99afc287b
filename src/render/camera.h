/* The camera of a frame, with its lens. Also implements fluence_renderer_camera. */
#pragma once

#include "scene/prescription.h"
#include "scene/view.h"

/* All that decides a real lens. */
typedef struct LensOrder {
    Prescription prescription; /* As read. */
    double focus, units_per_meter, aspect, f_stop;
    uint32_t has_blades, blades, weight, no_exit_pupil;
} LensOrder;

/* What a view's real lens is made of. It is kept while the order stays the same, since its pupils take long to find. */
typedef struct MountedLens {
    LensOrder order;
    double fovy; /* 0 until one has been built. */
    fluence_lens_info built;
    Prescription prescription;
    Lens lens;
    fluence_lens_info info; /* Zero in a frame without it. */
} MountedLens;

/* Sets the renderer's view from its frame options. */
bool renderer_resolve_view(fluence_renderer *renderer, Report *report);
fluence_camera_info describe_camera(const fluence_renderer *renderer);
