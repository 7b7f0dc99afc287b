#include "settings.h"

#include "cli/clock.h"

#include <string.h>

enum {
    USUAL_SAMPLE_LIMIT = 5000
};

Settings settings_from(const Options *options) {
    Settings settings = {options->scene_name, options->scene, options->frame, .output = options->output};
    settings_touch(&settings, CHANGE_SCENE);
    return settings;
}

void settings_touch(Settings *settings, Change change) {
    static uint64_t last_revision;
    last_revision++;
    for (Change lesser = CHANGE_ANY; lesser <= change; lesser++)
        settings->revisions[lesser] = last_revision;
    settings->changed_at = monotonic_seconds();
}

bool settings_agree(const Settings *a, const Settings *b, Change change) {
    return a->revisions[change] == b->revisions[change];
}

uint32_t settings_sample_limit(const Settings *settings, uint32_t scene_samples) {
    uint32_t limit = settings->frame.samples ? settings->frame.samples : scene_samples;
    return limit ? limit : USUAL_SAMPLE_LIMIT;
}

void frame_resize(fluence_frame_options *frame, uint32_t width, uint32_t height) {
    fluence_intrinsics *k = &frame->camera.intrinsics;
    if (k->fx > 0 && frame->width && frame->height) {
        double across = (double)width / frame->width, down = (double)height / frame->height;
        *k = (fluence_intrinsics){k->fx * down, k->fy * down, k->cx * across, k->cy * down};
    }
    frame->width = width;
    frame->height = height;
}

void settings_choose_camera(Settings *settings, const Options *options, const char *name) {
    const fluence_camera_options *given = &options->frame.camera;
    fluence_camera_options *camera = &settings->frame.camera;
    camera->name = name ? lasting_text(name) : NULL;
    camera->has_eye = camera->has_look_at = camera->has_pose = false;
    camera->axes = FLUENCE_AXES_OPENGL;
    camera->intrinsics = (fluence_intrinsics){0};
    camera->fovy = given->fovy;
    camera->ortho_height = given->ortho_height;
    camera->focus = given->focus;
    settings->has_home = settings->has_moved = settings->focuses_on_point = false;
    settings_touch(settings, CHANGE_FRAME);
}

void settings_open_scene(Settings *settings, const Options *options, const char *name) {
    settings->scene_name = lasting_text(name);
    settings->scene.scene = settings->scene.animation = settings->scene.variant = NULL;
    settings->scene.has_time = settings->scene.animated = false;
    settings->frame.width = options->frame.width;
    settings->frame.height = options->frame.height;
    settings->frame.samples = options->frame.samples;
    settings->frame.depth = options->frame.depth;
    settings->frame.camera.aperture = options->frame.camera.aperture;
    settings->output.exposure = options->output.exposure;
    settings_choose_camera(settings, options, NULL);
    settings_touch(settings, CHANGE_SCENE);
}

bool settings_set_environment(Settings *settings, const char *text) {
    const Flag *flag = flag_named("--env");
    fluence_environment environment = settings->scene.environment;
    if (!flag->kind->read(flag, lasting_text(text), &environment))
        return false;
    settings->scene.environment = environment;
    settings_touch(settings, CHANGE_SCENE);
    return true;
}

void settings_set_lens(Settings *settings, const char *text) {
    const Flag *flag = flag_named("--lens");
    fluence_camera_options *camera = &settings->frame.camera;
    flag->kind->read(flag, lasting_text(text), camera);
    if (camera->lens == FLUENCE_LENS_REAL)
        camera->intrinsics = (fluence_intrinsics){0};
    if (settings->has_moved && camera->focus == 0)
        camera->focus = settings->controller.pivot_distance;
    settings_touch(settings, CHANGE_FRAME);
}

void settings_move_camera(Settings *settings, const fluence_camera_info *traced) {
    fluence_camera_options *camera = &settings->frame.camera;
    if (!settings->has_moved)
        settings->unmoved = *camera;
    /* Left to itself, the focus would follow the middle of the scene. */
    if (camera->focus == 0 && traced->lens_kind != FLUENCE_LENS_PINHOLE)
        camera->focus = traced->focus;
    camera->has_eye = camera->has_look_at = false;
    camera->has_pose = settings->has_moved = true;
    camera->axes = FLUENCE_AXES_OPENGL;
    controller_pose(&settings->controller, camera->pose);
    if (settings->controller.view_height > 0)
        camera->ortho_height = settings->controller.view_height;
    settings_touch(settings, CHANGE_FRAME);
}

void settings_return_camera(Settings *settings) {
    if (!settings->has_moved)
        return;
    fluence_camera_options *camera = &settings->frame.camera;
    const fluence_camera_options *unmoved = &settings->unmoved;
    camera->has_eye = unmoved->has_eye;
    camera->has_look_at = unmoved->has_look_at;
    camera->has_pose = unmoved->has_pose;
    camera->axes = unmoved->axes;
    camera->focus = unmoved->focus;
    camera->ortho_height = unmoved->ortho_height;
    memcpy(camera->pose, unmoved->pose, sizeof camera->pose);
    settings->home.speed = settings->controller.speed;
    settings->controller = settings->home;
    settings->has_moved = settings->focuses_on_point = false;
    settings_touch(settings, CHANGE_FRAME);
}

void settings_focus_on(Settings *settings, const fluence_camera_info *traced, double across, double down) {
    settings->focuses_on_point = true;
    settings->focus_ray = *traced;
    settings->focus_ray.intrinsics.cx += 0.5 - across * traced->width;
    settings->focus_ray.intrinsics.cy += 0.5 - down * traced->height;
    settings_touch(settings, CHANGE_FRAME);
}

void settings_show_layer(Settings *settings, fluence_layer layer) {
    uint32_t toggled = settings->layer ^ layer;
    settings->layer = layer;
    settings->scene.keep_uvs = layer == FLUENCE_LAYER_UV;
    settings->frame.layers = layer & FLUENCE_LAYER_ERROR;
    settings_touch(settings, toggled & FLUENCE_LAYER_UV      ? CHANGE_SCENE
                             : toggled & FLUENCE_LAYER_ERROR ? CHANGE_FRAME
                                                             : CHANGE_LOOK);
}
