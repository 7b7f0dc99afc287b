/* A prescription and the user's settings to the kernel's lens. */
#pragma once

#include "scene/prescription.h"
#include "scene/view.h"

/* Focuses and stops down `prescription`, fills `lens`, and mounts that on `view`, whose angle becomes that of the
 * nearest pinhole. */
bool prepare_lens(Prescription *prescription, const fluence_camera_options *options, uint32_t threads, View *view,
                  Lens *lens, fluence_lens_info *info, Report *report);
