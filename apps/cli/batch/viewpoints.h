/* Where a batch's cameras are. */
#pragma once

#include "console.h"
#include "options.h"

typedef struct Viewpoints {
    const Options *options;
    fluence_frame_options frame; /* With the size that all share. */
    uint32_t count;
    fluence_camera_options *from_file; /* NULL without --views FILE. */
} Viewpoints;

/* Prints its own error. Release them either way. */
bool viewpoints_prepare(Viewpoints *viewpoints, const Options *options, Messages *messages);
void viewpoints_release(Viewpoints *viewpoints);
fluence_camera_options viewpoints_camera(const Viewpoints *viewpoints, uint32_t view, const fluence_scene_info *scene);
