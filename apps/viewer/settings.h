/* All that decides a picture, as one value that the window edits and the render thread copies. */
#pragma once

#include "cli/flag.h"
#include "controller.h"
#include "names.h"

/* What a change costs. Each includes those before it. */
typedef enum Change {
    CHANGE_TONE,  /* The same light gets an exposure or a view transform that is not the default. */
    CHANGE_LOOK,  /* The film is shown again. */
    CHANGE_FRAME, /* The film is cleared. */
    CHANGE_SCENE, /* The scene is loaded. */
    CHANGE_COUNT,
    CHANGE_ANY = CHANGE_TONE
} Change;

/* Its strings are the command line's or lasting_text's, so a copy is never left dangling. */
typedef struct Settings {
    const char *scene_name;
    fluence_scene_options scene; /* `animated` while the time is being dragged. */
    fluence_frame_options frame; /* `samples` is where refining stops. */
    fluence_output_options output;
    fluence_layer layer; /* Shown in place of the light, or 0. */
    bool focuses_on_point;
    fluence_camera_info focus_ray; /* Then the camera of a picture whose only pixel is that point. */

    bool has_home, has_moved; /* A new scene's camera is not known until it has been traced. */
    Controller home, controller;
    fluence_camera_options unmoved; /* frame.camera before the first move. */

    uint64_t revisions[CHANGE_COUNT]; /* Equal only where nothing of that kind differs. */
    double changed_at;
} Settings;

static inline bool camera_has_focus(const fluence_camera_info *traced) {
    return traced->lens_kind != FLUENCE_LENS_PINHOLE && traced->intrinsics.fy > 0;
}

Settings settings_from(const Options *options);
/* Call this after each edit, from the window's thread. */
void settings_touch(Settings *settings, Change change);
bool settings_agree(const Settings *a, const Settings *b, Change change);
/* Where refining stops, in a scene that asks for `scene_samples`. */
uint32_t settings_sample_limit(const Settings *settings, uint32_t scene_samples);
/* The same view in another number of pixels. */
void frame_resize(fluence_frame_options *frame, uint32_t width, uint32_t height);

/* These touch the settings themselves. */

/* Forgets what had meaning only in the last scene. */
void settings_open_scene(Settings *settings, const Options *options, const char *name);
/* These two take what their flags do, and the first is false for a value that --env would refuse. */
bool settings_set_environment(Settings *settings, const char *text);
void settings_set_lens(Settings *settings, const char *text);
/* One of the scene's cameras, as the file has it. */
void settings_choose_camera(Settings *settings, const Options *options, const char *name);
/* Follows the controller. `traced` is the camera as it was last seen. */
void settings_move_camera(Settings *settings, const fluence_camera_info *traced);
/* Returns to the camera that the scene and the command line gave. */
void settings_return_camera(Settings *settings);
/* The point is from the picture's top left corner, in widths and heights. */
void settings_focus_on(Settings *settings, const fluence_camera_info *traced, double across, double down);
void settings_show_layer(Settings *settings, fluence_layer layer);
