#include "batch/viewpoints.h"

#include <math.h>
#include <stdlib.h>

enum {
    DEFAULT_SIDE = 512,
    DEFAULT_FOVY = 40,
    DEFAULT_ELEVATION = 20
};

static const double RADIANS_PER_DEGREE = M_PI / 180;
static const double GOLDEN_ANGLE = 2.39996322972865332; /* pi (3 - sqrt 5) */

/* ---- From a file ---- */

typedef struct Gathering {
    Viewpoints *viewpoints;
    FILE *cameras;
    bool sizes_differ;
} Gathering;

static void keep_camera(void *user, const fluence_frame_options *frame) {
    Gathering *gathering = user;
    fluence_frame_options *shared = &gathering->viewpoints->frame;
    if (gathering->viewpoints->count++ == 0) {
        shared->width = frame->width;
        shared->height = frame->height;
    }
    gathering->sizes_differ |= frame->width != shared->width || frame->height != shared->height;
    fwrite(&frame->camera, sizeof frame->camera, 1, gathering->cameras);
}

static bool read_file(Viewpoints *viewpoints, const char *path, Messages *messages) {
    char *bytes = NULL;
    size_t size = 0;
    Gathering gathering = {viewpoints, open_memstream(&bytes, &size), false};
    if (!gathering.cameras)
        return fail("out of memory");
    bool ok = fluence_read_cameras(path, &viewpoints->options->frame, keep_camera, &gathering, messages->report);
    fclose(gathering.cameras);
    viewpoints->from_file = (void *)bytes;
    return end_stage(messages, ok) &&
           (size == viewpoints->count * sizeof *viewpoints->from_file || fail("out of memory")) &&
           (viewpoints->count <= MAX_VIEWS || fail("%s: it has more than %d frames", path, MAX_VIEWS)) &&
           (!gathering.sizes_differ || fail("%s: its frames differ in size; --res gives them one", path));
}

bool viewpoints_prepare(Viewpoints *viewpoints, const Options *options, Messages *messages) {
    *viewpoints = (Viewpoints){.options = options, .frame = options->frame};
    if (options->batch.views_file)
        return read_file(viewpoints, options->batch.views_file, messages);
    viewpoints->count = options->batch.views ? options->batch.views : 1;
    if (options->batch.views && !options->frame.width)
        viewpoints->frame.width = viewpoints->frame.height = DEFAULT_SIDE;
    return true;
}

void viewpoints_release(Viewpoints *viewpoints) {
    free(viewpoints->from_file);
}

/* ---- In a pattern ---- */

typedef struct Direction {
    double azimuth, elevation; /* Radians. */
} Direction;

/* A sphere's cameras lie on a Fibonacci spiral from the top down, where each has an equal area to itself. */
static Direction direction_of(const BatchOptions *batch, uint32_t view) {
    double start = batch->azimuth * RADIANS_PER_DEGREE;
    if (batch->pattern <= PATTERN_ORBIT)
        return (Direction){start + 2 * M_PI * view / batch->views,
                           (batch->has_elevation ? batch->elevation : DEFAULT_ELEVATION) * RADIANS_PER_DEGREE};
    double heights = batch->pattern == PATTERN_SPHERE ? 2 : 1;
    return (Direction){start + GOLDEN_ANGLE * view, asin(1 - heights * (view + 0.5) / batch->views)};
}

/* The tangent of the angle from the axis to the picture's nearest edge. */
static double nearest_edge(const fluence_camera_options *camera, double width, double height) {
    fluence_intrinsics k = camera->intrinsics;
    if (k.fx == 0)
        return tan(camera->fovy * RADIANS_PER_DEGREE / 2) * fmin(width / height, 1);
    return fmin(fmax(fmin(k.cx, width - k.cx), 1) / k.fx, fmax(fmin(k.cy, height - k.cy), 1) / k.fy);
}

/* Of a sphere about `centre` that holds the model. Normalized models share the unit cube's, and so their cameras. */
static double radius_about(const double centre[3], const fluence_scene_info *scene, bool is_normalized) {
    double squared = 0;
    for (int i = 0; i < 3; i++) {
        double reach = is_normalized ? 0.5 + fabs(centre[i])
                                     : fmax(scene->bounds_max[i] - centre[i], centre[i] - scene->bounds_min[i]);
        squared += reach * reach;
    }
    return squared > 0 ? sqrt(squared) : 1;
}

static void set_pose(fluence_camera_options *camera, const double centre[3], Direction direction, double distance) {
    double sin_a = sin(direction.azimuth), cos_a = cos(direction.azimuth);
    double sin_e = sin(direction.elevation), cos_e = cos(direction.elevation);
    const double right[] = {cos_a, 0, -sin_a}, up[] = {-sin_e * sin_a, cos_e, -sin_e * cos_a},
                 back[] = {cos_e * sin_a, sin_e, cos_e * cos_a};
    for (int i = 0; i < 3; i++) {
        camera->pose[i][0] = right[i];
        camera->pose[i][1] = up[i];
        camera->pose[i][2] = back[i];
        camera->pose[i][3] = centre[i] + distance * back[i];
    }
    camera->has_pose = true;
    camera->has_look_at = false;
    camera->focus = camera->focus > 0 ? camera->focus : distance;
}

fluence_camera_options viewpoints_camera(const Viewpoints *viewpoints, uint32_t view, const fluence_scene_info *scene) {
    const Options *options = viewpoints->options;
    fluence_camera_options camera = viewpoints->from_file ? viewpoints->from_file[view] : viewpoints->frame.camera;
    if (!options->batch.views)
        return camera;
    if (camera.fovy == 0 && camera.intrinsics.fx == 0 && camera.lens != FLUENCE_LENS_REAL)
        camera.fovy = DEFAULT_FOVY;
    bool is_normalized = options->scene.normalize;
    double centre[3], distance = options->batch.distance;
    for (int i = 0; i < 3; i++) {
        double middle = is_normalized ? 0 : (scene->bounds_min[i] + scene->bounds_max[i]) / 2;
        centre[i] = camera.has_look_at ? camera.look_at[i] : middle;
    }
    if (distance == 0)
        distance = radius_about(centre, scene, is_normalized) /
                   sin(atan(nearest_edge(&camera, viewpoints->frame.width, viewpoints->frame.height)));
    set_pose(&camera, centre, direction_of(&options->batch, view), distance);
    return camera;
}
