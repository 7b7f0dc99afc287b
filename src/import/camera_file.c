/* NeRF-style transforms.json, read and written. Its poses are camera-to-world in OpenGL's axes. */
#include "import/json.h"
#include "import/typed_json.h"
#include "scene/view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    NERF_SIDE = 800 /* Of the original data sets, whose files state no size. */
};

/* ---- Reading ---- */

/* Whether `name` is all of `path` or its last parts, with or without the extension. */
static bool names_image(const char *name, const char *path) {
    size_t length = strlen(name), ends[] = {strlen(path), (size_t)(path_extension(path) - path)};
    for (int i = 0; i < 2; i++) {
        if (ends[i] < length)
            continue;
        const char *tail = path + ends[i] - length;
        if (strncmp(tail, name, length) == 0 && (tail == path || tail[-1] == '/' || tail[-1] == '\\'))
            return true;
    }
    return false;
}

static uint32_t count_frames(Json frames) {
    if (json_count(frames) == 0)
        json_set_error(frames, "there are none");
    return json_count(frames);
}

/* A name wins over an index, as with a scene's cameras. */
static Json find_frame(Json frames, const char *name) {
    uint32_t count = count_frames(frames);
    for (uint32_t i = 0; name && i < count; i++)
        if (names_image(name, json_read_string(json_member(json_item(frames, i), "file_path"), "")))
            return json_item(frames, i);
    unsigned long index = name ? strtoul(name, NULL, 10) : 0;
    if (count > 0 && name && (!*name || name[strspn(name, "0123456789")] || index >= count))
        json_set_error(frames, "no frame \"%s\"; give an index from 0 to %u, or a file_path", name, count - 1);
    return json_required(json_item(frames, index));
}

typedef struct Shot {
    Json root, frame;
} Shot;

/* A frame's own value, or else the one for the whole file. */
static Json setting(const Shot *shot, const char *key) {
    Json own = json_member(shot->frame, key);
    return json_present(own) ? own : json_member(shot->root, key);
}

/* In pixels of a picture that is `side` across. 0 if it is not stated. */
static double read_focal_length(Json length, Json angle, double side) {
    Json given = json_present(length) ? length : angle;
    double number = json_read_number(given, 0);
    if (json_present(length) && number <= 0)
        json_set_error(length, "expected pixels above 0, found %g", number);
    else if (json_present(angle) && !json_present(length) && !(number > 0 && number < M_PI))
        json_set_error(angle, "expected radians between 0 and pi, found %g", number);
    return json_present(length) || number == 0 ? number : side / 2 / tan(number / 2);
}

static double read_side(Json json) {
    return (double)json_read_integer(json, 1, FLUENCE_MAX_IMAGE_SIDE, 0);
}

/* The size that the file's pixels refer to. The frame takes it where it has none of its own. */
static void settle_size(const Shot *shot, fluence_frame_options *frame, double *width, double *height) {
    Json w = setting(shot, "w"), h = setting(shot, "h");
    if (json_present(w) || json_present(h)) {
        *width = read_side(json_required(w));
        *height = read_side(json_required(h));
    } else if (frame->width && frame->height) {
        *width = frame->width;
        *height = frame->height;
    } else {
        *width = *height = NERF_SIDE;
        report_note(w.source->report, "camera-size", "%s states no w and h, so they are taken as %d; --res sets them",
                    w.source->path, NERF_SIDE);
    }
    if (!json_ok(w))
        return;
    double scale = frame->width ? frame->width / *width : frame->height ? frame->height / *height : 1;
    frame->width = frame->width ? frame->width : (uint32_t)fmax(round(*width * scale), 1);
    frame->height = frame->height ? frame->height : (uint32_t)fmax(round(*height * scale), 1);
}

static void read_intrinsics(const Shot *shot, fluence_frame_options *frame) {
    double width = 0, height = 0;
    settle_size(shot, frame, &width, &height);
    double fx = read_focal_length(setting(shot, "fl_x"), setting(shot, "camera_angle_x"), width);
    double fy = read_focal_length(setting(shot, "fl_y"), setting(shot, "camera_angle_y"), height);
    if (fx == 0 && fy == 0)
        json_set_error(shot->root, "it has neither fl_x nor camera_angle_x");
    double cx = json_read_number(setting(shot, "cx"), width / 2),
           cy = json_read_number(setting(shot, "cy"), height / 2);
    double across = frame->width / width, down = frame->height / height;
    frame->camera.intrinsics =
        (fluence_intrinsics){(fx > 0 ? fx : fy) * across, (fy > 0 ? fy : fx) * down, cx * across, cy * down};
}

static void check_model(const Shot *shot) {
    static const char *const MODELS[] = {"OPENCV", "PINHOLE", "SIMPLE_PINHOLE", "SIMPLE_RADIAL", "RADIAL", NULL};
    static const char *const COEFFICIENTS[] = {"k1", "k2", "k3", "k4", "p1", "p2", NULL};
    if (json_present(setting(shot, "camera_model")))
        typed_read_choice(setting(shot, "camera_model"), MODELS);
    if (json_read_bool(setting(shot, "is_fisheye"), false))
        json_set_error(setting(shot, "is_fisheye"), "fisheye cameras are not supported");
    for (const char *const *key = COEFFICIENTS; *key; key++) {
        if (json_read_number(setting(shot, *key), 0) != 0) {
            json_warn(setting(shot, *key), "distortion-ignored", "the picture is rendered without lens distortion");
            return;
        }
    }
}

static void read_pose(Json matrix, fluence_camera_options *camera) {
    uint32_t rows = json_count(matrix);
    if (rows != 3 && rows != 4)
        json_set_error(matrix, "expected 3 or 4 rows of 4 numbers, found %u items", rows);
    for (uint32_t i = 0; i < 3; i++)
        json_read_numbers(json_required(json_item(matrix, i)), 4, camera->pose[i]);
    double last[4] = {0};
    if (json_read_numbers(json_item(matrix, 3), 4, last) &&
        fabs(last[0]) + fabs(last[1]) + fabs(last[2]) + fabs(last[3] - 1) > 1e-4)
        json_set_error(json_item(matrix, 3), "expected 0, 0, 0, 1; the position belongs in the last column");
    camera->has_pose = true;
    camera->axes = FLUENCE_AXES_OPENGL;
}

static bool read_shot(const Shot *shot, fluence_frame_options *frame) {
    check_model(shot);
    read_intrinsics(shot, frame);
    read_pose(json_required(json_member(shot->frame, "transform_matrix")), &frame->camera);
    return json_ok(shot->root);
}

static bool close_file(JsonSource *source, json_t *tree) {
    json_decref(tree);
    file_unmap(&source->text);
    return !source->failed;
}

bool fluence_read_camera(const char *path, const char *name, fluence_frame_options *frame, fluence_report *report) {
    JsonSource source = {.path = path, .report = report};
    json_t *tree = json_parse_file(path, &source.text, report);
    if (!tree)
        return false;
    Json root = json_root(&source, tree);
    fluence_frame_options changed = *frame;
    if (read_shot(&(Shot){root, find_frame(json_required(json_member(root, "frames")), name)}, &changed))
        *frame = changed;
    return close_file(&source, tree);
}

bool fluence_read_cameras(const char *path, const fluence_frame_options *frame, fluence_camera_visitor *visit,
                          void *user, fluence_report *report) {
    JsonSource source = {.path = path, .report = report};
    json_t *tree = json_parse_file(path, &source.text, report);
    if (!tree)
        return false;
    Json root = json_root(&source, tree), frames = json_required(json_member(root, "frames"));
    uint32_t count = count_frames(frames);
    for (uint32_t i = 0; i < count && json_ok(root); i++) {
        fluence_frame_options changed = *frame;
        if (read_shot(&(Shot){root, json_required(json_item(frames, i))}, &changed))
            visit(user, &changed);
    }
    return close_file(&source, tree);
}

/* ---- Writing ---- */

static json_t *intrinsics_to_json(const fluence_camera_info *camera) {
    fluence_intrinsics k = camera->intrinsics;
    return json_pack("{si si sf sf sf sf sf sf}", "w", (int)camera->width, "h", (int)camera->height, "fl_x", k.fx,
                     "fl_y", k.fy, "cx", k.cx, "cy", k.cy, "camera_angle_x", 2 * atan(camera->width / (2 * k.fx)),
                     "camera_angle_y", 2 * atan(camera->height / (2 * k.fy)));
}

static json_t *row_to_json(const double row[4]) {
    return json_pack("[ffff]", row[0], row[1], row[2], row[3]);
}

/* It states its own intrinsics only where they are not the `shared` ones. */
static json_t *frame_to_json(const fluence_camera_info *camera, const char *image, const json_t *shared) {
    json_t *frame = json_pack("{ss s[oooo]}", "file_path", image, "transform_matrix", row_to_json(camera->pose[0]),
                              row_to_json(camera->pose[1]), row_to_json(camera->pose[2]),
                              row_to_json((const double[]){0, 0, 0, 1}));
    json_t *own = intrinsics_to_json(camera);
    bool ok = json_equal(own, shared) || json_object_update(frame, own) == 0;
    json_decref(own);
    if (!ok)
        json_decref(frame);
    return ok ? frame : NULL;
}

static char *cameras_to_text(const fluence_camera_info *cameras, const char *const *images, size_t count, Arena *arena,
                             Report *report) {
    json_t *root = intrinsics_to_json(cameras), *frames = json_array();
    int failed = 0;
    for (size_t i = 0; i < count; i++)
        failed |= json_array_append_new(frames, frame_to_json(&cameras[i], images[i], root));
    failed |= json_object_set_new(root, "camera_model", json_string("OPENCV"));
    failed |= json_object_set_new(root, "frames", frames);
    char *text = failed ? NULL : json_write(root, JSON_INDENT(2), "\n", arena, report);
    json_decref(root);
    return text;
}

static bool check_fits(const char *path, fluence_intrinsics intrinsics, bool real_lens, Report *report) {
    if (real_lens)
        return report_warn(report, "distortion-ignored", "%s: the real lens is written as the nearest pinhole", path);
    return intrinsics.fx > 0 || report_fail(report, "%s: the format cannot hold an orthographic camera", path);
}

bool fluence_check_camera(const fluence_scene *scene, const fluence_frame_options *options, const char *path,
                          fluence_report *report) {
    fluence_frame_options frame = options ? *options : (fluence_frame_options){0};
    View view;
    return view_resolve(scene, &frame.camera, frame.width, frame.height, &view, report) &&
           check_fits(path, view_intrinsics(&view), view.camera.lens_file != NULL, report);
}

bool fluence_write_cameras(const char *path, const fluence_camera_info *cameras, const char *const *images,
                           size_t count, fluence_report *report) {
    if (count == 0)
        return report_fail(report, "%s: there is no camera to write", path);
    for (size_t i = 0; i < count; i++)
        if (!check_fits(path, cameras[i].intrinsics, cameras[i].lens.surfaces > 0, report))
            return false;
    Arena arena = {0};
    const char *text = cameras_to_text(cameras, images, count, &arena, report);
    bool ok = text ? fluence_write_file(path, text, strlen(text), report)
                   : report_fail(report, "%s: an image's name is not UTF-8, or memory ran out", path);
    arena_release(&arena);
    return ok;
}
