/* Many views of one scene. */
#ifndef FLUENCE_VIEWS_H
#define FLUENCE_VIEWS_H

#include <fluence/camera.h>
#include <fluence/output.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fluence_view {
    fluence_camera_options camera;
    const char *image; /* Where to write it, with its layers. NULL for nowhere. */
    float *rgba; /* Room for its linear, premultiplied pixels, top row first; or NULL. The frame must then state its
                    size. */
    fluence_camera_info traced; /* Filled in, but for the lens's name. */
} fluence_view;

/* Renders `frame` from each camera in place of its own. A view's bytes are those of fluence_render, but small views
 * share launches, and files are encoded while the next are traced. An exposure is metered once, on the first view.
 *
 * Progress counts the samples of all views, and stopping is a failure. So is a checkpoint. Afterwards there is no last
 * frame, and the statistics' rays and seconds are totals. */
bool fluence_render_views(fluence_renderer *renderer, const fluence_frame_options *frame,
                          const fluence_output_options *output, fluence_view *views, size_t count,
                          fluence_report *report);

#ifdef __cplusplus
}
#endif

#endif
