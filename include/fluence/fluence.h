/* Fluence: a path tracer for glTF.
 *
 *     fluence_report *report = fluence_report_create(false);
 *     fluence_renderer *renderer = fluence_renderer_create(NULL, report);
 *     fluence_scene *scene = fluence_scene_load("model.glb", NULL, report);
 *     bool ok = renderer && scene && fluence_renderer_set_scene(renderer, scene, report) &&
 *               fluence_render(renderer, NULL, report) && fluence_write_image(renderer, "model.png", NULL, report);
 *
 * In every options struct zero means the default, and a NULL struct means all defaults. A call that fails returns
 * false or NULL and leaves the cause in its report. The library never prints or exits. Strings are UTF-8.
 *
 * A renderer serves one thread at a time. Any number of renderers may work at once, and share a scene.
 */
#ifndef FLUENCE_H
#define FLUENCE_H

#include <fluence/arrays.h>
#include <fluence/camera.h>
#include <fluence/output.h>
#include <fluence/progressive.h>
#include <fluence/render.h>
#include <fluence/report.h>
#include <fluence/scene.h>
#include <fluence/share.h>
#include <fluence/views.h>

#ifdef __cplusplus
extern "C" {
#endif

const char *fluence_version(void);

/* A ready fluence_cancel_callback, for languages whose own are slow. True once the `int` at `flag` is not 0. */
bool fluence_cancel_when_set(void *flag);

#ifdef __cplusplus
}
#endif

#endif
