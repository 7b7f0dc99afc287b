/* The state of the window's thread. */
#pragma once

#include "autosave.h"
#include "engine.h"
#include "screen.h"
#include "ui.h"

#include <limits.h>

/* Where the picture and the panel go. */
typedef struct Layout {
    bool hides_panel;
    bool follows_window;           /* The picture has as many pixels as there is room for. */
    int asked_width, asked_height; /* The window's size, unless the user has changed it. */
    bool has_asked_size;
    Rect room, picture, panel;
    float density; /* Pixels in one of the window's coordinates. */
} Layout;

typedef struct Input {
    unsigned held; /* The buttons of a drag that began on the picture. */
    double x, y;   /* The pointer. */
    double travel; /* Of this drag. A short one is a click. */
    bool is_captured;
    Vector flight; /* The flying keys that are down. */
    int shortcut;  /* A key that went down with Ctrl, and so does not fly. */
    double flown_at;
} Input;

typedef struct Panel {
    char scene_path[PATH_MAX], environment_path[PATH_MAX], lens_path[PATH_MAX];
    Names listed;        /* In the menu that is open. */
    bool asks_for_scene; /* The path field is to take the keyboard. */
    bool opens_aperture; /* A thin lens was chosen, which needs one if the scene has none. */
    double usual_stops;  /* The middle of the exposure's slider. */
    bool drags_sky;
    fluence_environment dragged_sky; /* Each change of the sky is a load, so a slider's waits until it is let go. */
} Panel;

typedef struct Viewer {
    const Options *options;
    Screen screen;
    Engine *engine;
    Layout layout;
    Input input;
    Panel panel;

    Settings settings;
    Settings last_good;     /* What a failure goes back to. */
    const Picture *picture; /* NULL before the first. */
    SceneFacts facts;
    const char *error, *notice; /* Or NULL. */
    double noticed_at;
    char title[PATH_MAX];

    Autosave autosave;
    bool is_saving, wants_save, wants_command, wants_exit, has_failed, has_denoised;
    uint64_t timed_frame;
    double move_seconds; /* From the last move of the camera until it was on the screen. */
    int frames_due;
} Viewer;

/* ---- viewer.c ---- */

/* Until the window closes. False if there never was a picture, or the last save failed. */
bool viewer_run(Viewer *viewer);
/* Whether the picture is of the present settings, but for their look. */
bool viewer_is_current(const Viewer *viewer);
bool viewer_is_loading(const Viewer *viewer);
/* A few frames, since the panel takes that many to settle. */
void viewer_redraw(Viewer *viewer);
void viewer_draw_once(Viewer *viewer);
/* For a few seconds, over the picture. */
void viewer_notify(Viewer *viewer, const char *text);
/* A scene, or a sky if it is an image. */
void viewer_open(Viewer *viewer, const char *path);
void viewer_set_environment(Viewer *viewer, const char *text);

/* ---- news.c ---- */

void news_take(Viewer *viewer);

/* ---- requests.c ---- */

/* Hands the settings to the render thread, and any save that is due. */
void requests_pass(Viewer *viewer);
bool requests_can_save(const Viewer *viewer);
/* If it is wanted and can be had. */
void requests_copy_command(Viewer *viewer);
void requests_close(Viewer *viewer);

/* ---- layout.c ---- */

/* Sizes the window for a picture, as far as the screen allows. */
void layout_fit_window(Viewer *viewer, uint32_t width, uint32_t height);
void layout_update(Viewer *viewer);

/* ---- input.c ---- */

void input_attach(Viewer *viewer);
/* Moves the camera by the keys that are down, and says whether any is. */
bool input_fly(Viewer *viewer);

/* ---- panel.c and its pages ---- */

void panel_draw(Viewer *viewer);
