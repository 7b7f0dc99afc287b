#include "scene/view.h"

#include <float.h>
#include <stdlib.h>

static const double FRAMING_FOVY = 45 * RADIANS_PER_DEGREE;

static Point bounds_center(Bounds bounds) {
    return point_add_scaled(bounds.min, point_sub(bounds.max, bounds.min), 0.5);
}

static double bounds_radius(Bounds bounds) {
    double radius = 0.5 * point_length(point_sub(bounds.max, bounds.min));
    return radius > 0 ? radius : 1;
}

/* Across both `forward` and `vertical`. Looking straight down, -Z is up the picture, and looking up, +Z is. */
static Point right_of(Point forward, Point vertical) {
    Point right = point_cross(forward, point_normalize_or(vertical, (Point){0, 1, 0}));
    if (point_length(right) < 1e-9)
        right = point_cross(forward, fabs(forward.y) > 0.5 ? (Point){0, 0, forward.y} : (Point){0, 1, 0});
    return point_normalize_or(right, (Point){1, 0, 0});
}

bool camera_aim(SceneCamera *camera, Point target) {
    Point offset = point_sub(target, camera->eye);
    if (!isnormal(point_length(offset)))
        return false;
    bool mirrored = point_dot(camera->right, point_cross(camera->forward, camera->up)) < 0;
    camera->target_distance = point_length(offset);
    camera->forward = point_normalize_or(offset, camera->forward);
    Point right = right_of(camera->forward, camera->vertical);
    camera->up = point_cross(right, camera->forward);
    camera->right = mirrored ? point_sub((Point){0}, right) : right;
    return true;
}

/* ---- Checking what the caller asks for ---- */

/* These are false for NaN too. */
static bool is_length(double value) {
    return value >= 0 && value <= FLT_MAX;
}

static bool is_position(const double xyz[3]) {
    return is_length(fabs(xyz[0])) && is_length(fabs(xyz[1])) && is_length(fabs(xyz[2]));
}

static bool check_options(const fluence_camera_options *options, uint32_t width, uint32_t height, Report *report) {
    if (width > FLUENCE_MAX_IMAGE_SIDE || height > FLUENCE_MAX_IMAGE_SIDE)
        return report_fail(report, "the image size %ux%u is past the limit of %d a side", width, height,
                           FLUENCE_MAX_IMAGE_SIDE);
    if (!(options->fovy >= 0 && options->fovy < 180))
        return report_fail(report, "the field of view must be between 0 and 180 degrees, not %g", options->fovy);
    if (!is_length(options->aperture))
        return report_fail(report, "the aperture must be a radius of 0 or more, not %g", options->aperture);
    if (!is_length(options->focus))
        return report_fail(report, "the focus must be a positive distance, not %g", options->focus);
    if ((options->has_eye && !is_position(options->eye)) || (options->has_look_at && !is_position(options->look_at)))
        return report_fail(report, "the eye and the point that it looks at must be finite");
    if ((unsigned)options->lens > FLUENCE_LENS_THIN)
        return report_fail(report, "there is no lens of kind %d", (int)options->lens);
    return true;
}

/* ---- The camera to start from ---- */

/* A name wins over an index, since cameras may be named with digits. */
static const SceneCamera *find_camera(const Scene *scene, const char *name, Report *report) {
    for (uint32_t i = 0; i < scene->camera_count; i++)
        if (strcmp(scene->cameras[i].name, name) == 0)
            return &scene->cameras[i];
    unsigned long index = strtoul(name, NULL, 10);
    if (name[0] && !name[strspn(name, "0123456789")] && index < scene->camera_count)
        return &scene->cameras[index];

    if (scene->camera_count)
        report_set_error(report,
                         "%s: no camera \"%s\"; give an index from 0 to %u, or a name that `fluence info` lists",
                         scene->path, name, scene->camera_count - 1);
    else
        report_set_error(report, "%s: no camera \"%s\": the scene has none", scene->path, name);
    return NULL;
}

/* Looks down -Z from where the sphere round the bounds just fits the picture. */
static SceneCamera framing_camera(const Scene *scene, double aspect) {
    double half_angle = atan(tan(FRAMING_FOVY / 2) * fmin(aspect, 1));
    Bounds bounds = scene->motion ? scene->motion->first_bounds : scene->bounds;
    double distance = bounds_radius(bounds) / sin(half_angle);
    return (SceneCamera){.name = "",
                         .eye = point_add_scaled(bounds_center(bounds), (Point){0, 0, 1}, distance),
                         .right = {1, 0, 0},
                         .up = {0, 1, 0},
                         .forward = {0, 0, -1},
                         .fovy = FRAMING_FOVY,
                         .target_distance = distance};
}

/* How far along the view the scene's centre lies, unless that is behind the camera or nearly at it. */
static double distance_to_subject(const Scene *scene, const SceneCamera *camera) {
    double distance = point_dot(point_sub(bounds_center(scene->bounds), camera->eye), camera->forward);
    return distance >= 0.01 * bounds_radius(scene->bounds) ? distance : bounds_radius(scene->bounds);
}

/* ---- The caller's changes ---- */

static bool move_camera(SceneCamera *camera, const fluence_camera_options *options, Report *report) {
    if (!options->has_eye && !options->has_look_at)
        return true;
    Point target = options->has_look_at ? point_from_array(options->look_at)
                                        : point_add_scaled(camera->eye, camera->forward, camera->target_distance);
    if (options->has_eye)
        camera->eye = point_from_array(options->eye);
    return camera_aim(camera, target) ||
           report_fail(report, "the eye is at the point that it looks at, %g,%g,%g; give --eye and --look-at apart",
                       target.x, target.y, target.z);
}

static bool fit_lens(const Scene *scene, SceneCamera *camera, const fluence_camera_options *options, Report *report) {
    if (options->lens != FLUENCE_LENS_DEFAULT) {
        camera->thin_lens = options->lens == FLUENCE_LENS_THIN;
        camera->lens_file = NULL;
    }
    if (camera->lens_file)
        return report_fail(report,
                           "%s: Camera.LENS: \"%s\" names a lens file, and real lenses are not supported; "
                           "use --lens thin or --lens pinhole",
                           scene->path, camera->lens_file);
    if (options->fovy > 0)
        camera->fovy = options->fovy * RADIANS_PER_DEGREE;
    if (options->aperture > 0)
        camera->aperture = options->aperture;
    if (options->focus > 0)
        camera->focus = options->focus;
    if (camera->focus <= 0)
        camera->focus = camera->target_distance;
    if (!camera->thin_lens) {
        camera->aperture = 0;
        if (options->aperture > 0)
            report_note(report, "aperture-unused", "--aperture has no effect without --lens thin");
    }
    return true;
}

bool view_resolve(const Scene *scene, const fluence_camera_options *options, uint32_t width, uint32_t height,
                  View *view, Report *report) {
    static const fluence_camera_options DEFAULTS = {0};
    options = options ? options : &DEFAULTS;
    if (!check_options(options, width, height, report))
        return false;
    const SceneCamera *own = scene->camera_count ? scene->cameras : NULL;
    if (options->name && !(own = find_camera(scene, options->name, report)))
        return false;

    scene_frame_size(scene, own ? own->aspect : 0, &width, &height);
    *view = (View){own ? *own : framing_camera(scene, (double)width / height), width, height};
    if (view->camera.target_distance <= 0)
        view->camera.target_distance = distance_to_subject(scene, &view->camera);
    return move_camera(&view->camera, options, report) && fit_lens(scene, &view->camera, options, report);
}
