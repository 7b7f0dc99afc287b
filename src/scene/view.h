/* What a frame looks at: the scene's camera and size, with the user's changes, or a framing of the whole scene. */
#pragma once

#include "kernel/lens.h"
#include "scene/scene.h"

typedef struct View {
    SceneCamera camera; /* Its focus is positive, and its aperture is 0 unless the lens is thin. */
    uint32_t width, height;
    /* These two hold at any size of the picture. */
    double stretch;   /* fx over fy, less 1. */
    double shift[2];  /* Of the principal point from the centre, right and down, in widths and heights. */
    const Lens *lens; /* NULL until prepare_lens mounts the camera's lens_file. */
} View;

/* Zero for an orthographic view. */
fluence_intrinsics view_intrinsics(const View *view);

/* Turns the camera, where it stands, to face `target`. False if it stands on it. */
bool camera_aim(SceneCamera *camera, Point target);

/* A width and height of 0 take the scene's; if only one is 0, it keeps the scene's proportions. */
bool view_resolve(const Scene *scene, const fluence_camera_options *options, uint32_t width, uint32_t height,
                  View *view, Report *report);
