#include "render/camera.h"

#include "import/lens_file.h"
#include "prepare/lens.h"
#include "render/renderer.h"

/* Of a camera ray's start from the scene. Embree aborts on one at 2e18. */
#define FARTHEST_START 1e17

static bool check_reach(const View *view, Point origin, Report *report) {
    const SceneCamera *camera = &view->camera;
    double film = camera->fovy == 0 ? camera->half_height * hypot(view->width, view->height) / view->height : 0;
    double lens = view->lens ? 1e3 * view->lens->units_per_mm : camera->aperture;
    double reach = point_length(point_sub(camera->eye, origin)) + fabs(film) + lens;
    return reach <= FARTHEST_START ||
           report_fail(report, "the camera, with its aperture, reaches %g units from the scene; the limit is %g", reach,
                       FARTHEST_START);
}

bool renderer_resolve_view(fluence_renderer *renderer, Report *report) {
    const fluence_frame_options *options = &renderer->frame_options;
    MountedLens *mounted = &renderer->mounted;
    View *view = &renderer->view;
    mounted->info = (fluence_lens_info){0};
    if (!view_resolve(renderer->scene, &options->camera, options->width, options->height, view, report))
        return false;
    if (view->camera.lens_file && !(lens_file_read(view->camera.lens_file, &mounted->prescription, report) &&
                                    prepare_lens(&mounted->prescription, &options->camera, renderer->options.threads,
                                                 view, &mounted->lens, &mounted->info, report)))
        return false;
    return check_reach(view, renderer->prepared.origin, report);
}

fluence_camera_info fluence_renderer_camera(const fluence_renderer *renderer) {
    if (!renderer->pixels)
        return (fluence_camera_info){0};
    const View *view = &renderer->view;
    const SceneCamera *camera = &view->camera;
    fluence_camera_info info = {view->width, view->height, view_intrinsics(view), .lens = renderer->mounted.info};
    Transform pose =
        transform_from_columns(camera->right, camera->up, point_sub((Point){0}, camera->forward), camera->eye);
    memcpy(info.pose, pose.m, sizeof info.pose);
    return info;
}
