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
 */
#ifndef FLUENCE_H
#define FLUENCE_H

#include <fluence/camera.h>
#include <fluence/output.h>
#include <fluence/progressive.h>
#include <fluence/render.h>
#include <fluence/report.h>
#include <fluence/scene.h>
#include <fluence/views.h>

#ifdef __cplusplus
extern "C" {
#endif

const char *fluence_version(void);

#ifdef __cplusplus
}
#endif

#endif
