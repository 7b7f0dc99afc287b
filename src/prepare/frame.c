#include "prepare/frame.h"

/* Of a camera ray against the axis. Its direction can then be squared, and no picture could show the difference. */
#define STEEPEST_SLOPE 1e12

static Camera make_camera(const View *view, Point origin) {
    const SceneCamera *camera = &view->camera;
    bool orthographic = camera->fovy == 0;
    double half_height = orthographic ? camera->half_height : fmin(tan(camera->fovy / 2), STEEPEST_SLOPE);
    double pixel_height = 2 * half_height / view->height;
    return (Camera){
        .eye = point_to_vec3(point_sub(camera->eye, origin)),
        .right = point_to_vec3(camera->right),
        .up = point_to_vec3(camera->up),
        .forward = point_to_vec3(camera->forward),
        .centre = {(float)(view->width * (0.5 + view->shift[0])), (float)(view->height * (0.5 + view->shift[1]))},
        .pixel_size = {(float)(pixel_height / (1 + view->stretch)), (float)pixel_height},
        .aperture = (float)camera->aperture,
        .focus = (float)fmax(camera->focus, fmax(camera->aperture / STEEPEST_SLOPE, 1 / LARGEST_VALUE)),
        .orthographic = orthographic,
        .lens = view->lens};
}

static FilmLayout film_layout(const KernelScene *scene, const View *view, const fluence_frame_options *options) {
    FilmPlane last = scene->features & FEATURE_GROUND ? PLANE_GROUND
                     : options->transparent           ? PLANE_BACKDROP
                                                      : PLANE_LIGHT;
    return (FilmLayout){view->width, view->height, last + 1,
                        options->noise > 0 || (options->layers & FLUENCE_LAYER_ERROR), scene->film_scale};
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
                   .film = film_layout(scene, view, options),
                   .clamp = options->clamp,
                   .antialias = !options->no_antialiasing,
                   .roulette = !options->no_roulette,
                   .conserving = options->brdf == FLUENCE_BRDF_CONSERVING,
                   .view_count = 1};
}
