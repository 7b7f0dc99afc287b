#include "render/camera.h"

#include "import/lens_file.h"
#include "prepare/lens.h"
#include "render/renderer.h"

bool renderer_resolve_view(fluence_renderer *renderer, Report *report) {
    const fluence_frame_options *options = &renderer->frame_options;
    MountedLens *mounted = &renderer->mounted;
    View *view = &renderer->view;
    mounted->info = (fluence_lens_info){0};
    if (!view_resolve(renderer->scene, &options->camera, options->width, options->height, view, report))
        return false;
    return !view->camera.lens_file || (lens_file_read(view->camera.lens_file, &mounted->prescription, report) &&
                                       prepare_lens(&mounted->prescription, &options->camera, renderer->options.threads,
                                                    view, &mounted->lens, &mounted->info, report));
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
