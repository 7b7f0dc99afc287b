#include "scene/view.h"

#include "scene/bounds.h"
#include "scene/normalize.h"

#include <float.h>
#include <stdlib.h>

static const double FRAMING_FOVY = 45 * RADIANS_PER_DEGREE;
static const double SMALLEST_SCALE = 1e-9, LARGEST_F_STOP = 256;
static const double POSE_TOLERANCE = 0.02; /* Admits a rotation that was typed with two decimals. */

/* Across both `forward` and `vertical`. Looking straight down, -Z is up the picture, and looking up, +Z is. */
static Point right_of(Point forward, Point vertical) {
    Point right = point_cross(forward, point_normalize_or(vertical, (Point){0, 1, 0}));
    if (point_length(right) < 1e-9)
        right = point_cross(forward, fabs(forward.y) > 0.5 ? (Point){0, 0, forward.y} : (Point){0, 1, 0});
    return point_normalize_or(right, (Point){1, 0, 0});
}

static bool is_mirrored(const SceneCamera *camera) {
    return point_dot(camera->right, point_cross(camera->forward, camera->up)) < 0;
}

bool camera_aim(SceneCamera *camera, Point target) {
    Point offset = point_sub(target, camera->eye);
    if (!isnormal(point_dot(offset, offset)))
        return false;
    bool mirrored = is_mirrored(camera);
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

static bool check_calibration(const fluence_camera_options *options, Report *report) {
    fluence_intrinsics k = options->intrinsics;
    bool has_intrinsics = k.fx != 0 || k.fy != 0 || k.cx != 0 || k.cy != 0;
    if (has_intrinsics && !(k.fx >= SMALLEST_SCALE && k.fy >= SMALLEST_SCALE && k.fx + k.fy <= 1 / SMALLEST_SCALE &&
                            fabs(k.cx) + fabs(k.cy) <= 1 / SMALLEST_SCALE))
        return report_fail(report, "the intrinsics %g,%g,%g,%g must be fx and fy above 0, then cx and cy, in pixels",
                           k.fx, k.fy, k.cx, k.cy);
    if (has_intrinsics && options->fovy > 0)
        return report_fail(report, "--fovy and the intrinsics both set the angle of view; give one of them");
    if (!is_length(options->ortho_height))
        return report_fail(report, "the orthographic height must be above 0, not %g", options->ortho_height);
    if (options->ortho_height > 0 && (has_intrinsics || options->fovy > 0))
        return report_fail(report, "--ortho-height leaves no angle of view for --fovy or the intrinsics to set");
    if ((unsigned)options->axes > FLUENCE_AXES_OPENCV)
        return report_fail(report, "there are no axes of kind %d", (int)options->axes);
    return true;
}

static bool check_lens(const fluence_camera_options *options, Report *report) {
    if ((unsigned)options->lens > FLUENCE_LENS_REAL || (unsigned)options->weight > FLUENCE_WEIGHT_PHYSICAL)
        return report_fail(report, "the lens or its weight is none of the named kinds");
    if (options->lens == FLUENCE_LENS_REAL && !options->lens_file)
        return report_fail(report, "a real lens needs a lens file");
    if (!is_length(options->units_per_meter))
        return report_fail(report, "the units in a metre must be above 0, not %g", options->units_per_meter);
    if (!(options->f_stop >= 0 && options->f_stop <= LARGEST_F_STOP))
        return report_fail(report, "the f-stop must be above 0 and at most %g, not %g", LARGEST_F_STOP,
                           options->f_stop);
    if (options->has_blades && options->blades && (options->blades < 3 || options->blades > FLUENCE_MAX_BLADES))
        return report_fail(report, "an iris has 3 to %d blades, or 0 to be round, not %u", FLUENCE_MAX_BLADES,
                           options->blades);
    return true;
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
    return check_calibration(options, report) && check_lens(options, report);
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
    Bounds bounds = scene->motion ? bounds_rescaled(scene->motion->first_bounds, scene->rescaling) : scene->bounds;
    double distance = bounds_scale(bounds) / sin(half_angle);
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
    return distance >= 0.01 * bounds_scale(scene->bounds) ? distance : bounds_scale(scene->bounds);
}

/* ---- The caller's changes ---- */

/* A uniform scale is dropped, as data sets often carry one. */
static bool pose_camera(SceneCamera *camera, const fluence_camera_options *options, Report *report) {
    bool was_mirrored = is_mirrored(camera);
    Transform pose;
    memcpy(pose.m, options->pose, sizeof pose.m);
    double sign = options->axes == FLUENCE_AXES_OPENCV ? -1 : 1, scale = point_length(transform_column(&pose, 2));
    Point right = point_add_scaled((Point){0}, transform_column(&pose, 0), 1 / scale);
    Point up = point_add_scaled((Point){0}, transform_column(&pose, 1), sign / scale);
    camera->forward = point_add_scaled((Point){0}, transform_column(&pose, 2), -sign / scale);
    camera->eye = transform_column(&pose, 3);
    camera->right = right_of(camera->forward, up);
    camera->up = camera->vertical = point_cross(camera->right, camera->forward);
    camera->target_distance = 0;
    bool mirrored = point_dot(right, camera->right) < 0;
    if (mirrored)
        camera->right = point_sub((Point){0}, camera->right);

    if (!(point_length(point_sub(right, camera->right)) < POSE_TOLERANCE &&
          point_length(point_sub(up, camera->up)) < POSE_TOLERANCE && is_length(point_length(camera->eye))))
        return report_fail(report, "the camera's pose must be a rotation and a finite position, given by rows");
    return !mirrored || was_mirrored ||
           report_warn(report, "mirrored-pose", "the camera's pose mirrors the picture; check its axes");
}

static bool calibrate(View *view, fluence_intrinsics k, Report *report) {
    if (k.fx == 0)
        return true;
    if (view->camera.lens_file)
        return report_fail(report, "the lens \"%s\" and the intrinsics both set the angle of view; use --lens pinhole",
                           view->camera.lens_file);
    view->camera.fovy = 2 * atan(view->height / (2 * k.fy));
    view->stretch = k.fx / k.fy - 1;
    view->shift[0] = k.cx / view->width - 0.5;
    view->shift[1] = k.cy / view->height - 0.5;
    return true;
}

fluence_intrinsics view_intrinsics(const View *view) {
    if (view->camera.fovy == 0)
        return (fluence_intrinsics){0};
    double fy = view->height / (2 * tan(view->camera.fovy / 2));
    return (fluence_intrinsics){fy * (1 + view->stretch), fy, view->width * (0.5 + view->shift[0]),
                                view->height * (0.5 + view->shift[1])};
}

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

static void note_unused(const SceneCamera *camera, const fluence_camera_options *options, Report *report) {
    if (!camera->thin_lens && options->aperture > 0)
        report_note(report, "aperture-unused", "--aperture has no effect without --lens thin");
    if (camera->lens_file && (options->fovy > 0 || options->ortho_height > 0))
        report_note(report, "lens-flag-unused", "--fovy and --ortho-height have no effect on a real lens");
    if (!camera->lens_file && (options->f_stop > 0 || options->has_blades || options->units_per_meter > 0 ||
                               options->weight != FLUENCE_WEIGHT_SIMPLE || options->no_exit_pupil))
        report_note(report, "lens-flag-unused",
                    "--f-stop, --blades, --units-per-meter, --camera-weight and --no-exit-pupil need a real lens");
}

static void fit_lens(SceneCamera *camera, const fluence_camera_options *options, Report *report) {
    if (options->lens != FLUENCE_LENS_DEFAULT) {
        camera->thin_lens = options->lens == FLUENCE_LENS_THIN;
        camera->lens_file = options->lens == FLUENCE_LENS_REAL ? options->lens_file : NULL;
    }
    if (options->units_per_meter > 0)
        camera->units_per_meter = options->units_per_meter;
    if (camera->units_per_meter <= 0)
        camera->units_per_meter = 1;
    if (options->fovy > 0)
        camera->fovy = options->fovy * RADIANS_PER_DEGREE;
    if (options->ortho_height > 0) {
        camera->fovy = 0;
        camera->half_height = options->ortho_height / 2;
    }
    if (options->aperture > 0)
        camera->aperture = options->aperture;
    if (options->focus > 0)
        camera->focus = options->focus;
    if (camera->focus <= 0)
        camera->focus = camera->target_distance;
    if (!camera->thin_lens)
        camera->aperture = 0;
    note_unused(camera, options, report);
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
    *view = (View){own ? *own : framing_camera(scene, (double)width / height), .width = width, .height = height};
    if (options->has_pose && !pose_camera(&view->camera, options, report))
        return false;
    if (view->camera.target_distance <= 0)
        view->camera.target_distance = distance_to_subject(scene, &view->camera);
    if (!move_camera(&view->camera, options, report))
        return false;
    fit_lens(&view->camera, options, report);
    return calibrate(view, options->intrinsics, report);
}
