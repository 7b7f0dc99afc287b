/* The camera of a frame, with its lens. Also implements fluence_renderer_camera. */
#pragma once

#include "scene/prescription.h"
#include "scene/view.h"

/* What a view's real lens is made of. */
typedef struct MountedLens {
    Prescription prescription;
    Lens lens;
    fluence_lens_info info;
} MountedLens;

/* Sets the renderer's view from its frame options. */
bool renderer_resolve_view(fluence_renderer *renderer, Report *report);
