#include "render/camera.h"

#include "import/lens_file.h"
#include "prepare/lens.h"
#include "render/renderer.h"

/* Of a camera ray's start from the scene, in any space that it is traced in. Embree aborts on one at 2e18. */
#define FARTHEST_START 1e17

static bool check_reach(const View *view, const PreparedScene *prepared, Report *report) {
    const SceneCamera *camera = &view->camera;
    double film = camera->fovy == 0 ? camera->half_height * hypot(view->width, view->height) / view->height : 0;
    double lens = view->lens ? 1e3 * view->lens->units_per_mm : camera->aperture;
    double reach = point_length(point_sub(camera->eye, prepared->origin)) + fabs(film) + lens;
    double limit = FARTHEST_START / prepared->magnification;
    return reach <= limit ||
           report_fail(report, "the camera, with its aperture, reaches %g units from the scene; the limit is %g", reach,
                       limit);
}

static bool mount_lens(fluence_renderer *renderer, Report *report) {
    const fluence_camera_options *options = &renderer->frame_options.camera;
    MountedLens *mounted = &renderer->mounted;
    View *view = &renderer->view;
    LensOrder order = {.focus = view->camera.focus,
                       view->camera.units_per_meter,
                       (double)view->width / view->height,
                       options->f_stop,
                       options->has_blades,
                       options->blades,
                       options->weight,
                       options->no_exit_pupil};
    if (!lens_file_read(view->camera.lens_file, &order.prescription, report))
        return false;
    /* NOLINTNEXTLINE(*-memory-comparison,cert-exp42-c,cert-flp37-c): a false difference only builds it again. */
    if (mounted->fovy == 0 || memcmp(&order, &mounted->order, sizeof order) != 0) {
        mounted->fovy = 0;
        mounted->prescription = order.prescription;
        if (!prepare_lens(&mounted->prescription, options, renderer->options.threads, view, &mounted->lens,
                          &mounted->built, report))
            return false;
        mounted->order = order;
        mounted->fovy = view->camera.fovy;
    }
    view->lens = &mounted->lens;
    view->camera.fovy = mounted->fovy;
    mounted->info = mounted->built;
    return true;
}

bool renderer_resolve_view(fluence_renderer *renderer, Report *report) {
    const fluence_frame_options *options = &renderer->frame_options;
    View *view = &renderer->view;
    renderer->mounted.info = (fluence_lens_info){0};
    return view_resolve(renderer->scene, &options->camera, options->width, options->height, view, report) &&
           (!view->camera.lens_file || mount_lens(renderer, report)) && check_reach(view, &renderer->prepared, report);
}

fluence_camera_info describe_camera(const fluence_renderer *renderer) {
    const View *view = &renderer->view;
    const SceneCamera *camera = &view->camera;
    fluence_camera_info info = {view->width,
                                view->height,
                                view_intrinsics(view),
                                .lens = renderer->mounted.info,
                                .lens_kind = view->lens          ? FLUENCE_LENS_REAL
                                             : camera->thin_lens ? FLUENCE_LENS_THIN
                                                                 : FLUENCE_LENS_PINHOLE,
                                .aperture = camera->aperture,
                                .focus = camera->focus,
                                .target_distance = camera->target_distance,
                                .half_height = camera->fovy == 0 ? camera->half_height : 0};
    Transform pose =
        transform_from_columns(camera->right, camera->up, point_sub((Point){0}, camera->forward), camera->eye);
    memcpy(info.pose, pose.m, sizeof info.pose);
    return info;
}

fluence_camera_info fluence_renderer_camera(const fluence_renderer *renderer) {
    return renderer->pixels || renderer->is_open ? describe_camera(renderer) : (fluence_camera_info){0};
}
