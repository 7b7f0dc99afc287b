#include "prepare/frame.h"

static Camera make_camera(const View *view, Point origin) {
    const SceneCamera *camera = &view->camera;
    bool orthographic = camera->fovy == 0;
    double half_height = orthographic ? camera->half_height : tan(camera->fovy / 2);
    return (Camera){.eye = point_to_vec3(point_sub(camera->eye, origin)),
                    .right = point_to_vec3(camera->right),
                    .up = point_to_vec3(camera->up),
                    .forward = point_to_vec3(camera->forward),
                    .centre = {(float)view->width / 2, (float)view->height / 2},
                    .pixel_size = (float)(2 * half_height / view->height),
                    .aperture = (float)camera->aperture,
                    .focus = (float)camera->focus,
                    .orthographic = orthographic};
}

Frame prepare_frame(const PreparedScene *prepared, const View *view, uint32_t depth,
                    const fluence_frame_options *options) {
    const KernelScene *scene = &prepared->kernel;
    bool skip_sky = options->no_environment_sampling && scene->environment.rows.count;
    return (Frame){.camera = make_camera(view, prepared->origin),
                   .width = view->width,
                   .height = view->height,
                   .depth = depth,
                   .key = hash_pair(options->seed, 1),
                   .light_roots = options->no_light_sampling ? 0 : scene->light_tree.root_count - skip_sky,
                   .antialias = !options->no_antialiasing,
                   .roulette = !options->no_roulette,
                   .conserving = options->brdf == FLUENCE_BRDF_CONSERVING};
}
