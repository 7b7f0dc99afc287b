/* The window's loop. It sleeps until there is input or news from the render thread. */
#include "viewer.h"

#include "cli/clock.h"
#include "cli/paths.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const double FLIGHT_TICK = 1.0 / 120, IDLE_TICK = 0.25, NOTICE_SECONDS = 4;

bool viewer_is_current(const Viewer *viewer) {
    return viewer->picture && settings_agree(&viewer->picture->settings, &viewer->settings, CHANGE_FRAME);
}

bool viewer_is_loading(const Viewer *viewer) {
    return !viewer->picture || !settings_agree(&viewer->picture->settings, &viewer->settings, CHANGE_SCENE);
}

void viewer_redraw(Viewer *viewer) {
    viewer->frames_due = 3;
}

void viewer_draw_once(Viewer *viewer) {
    viewer->frames_due += viewer->frames_due == 0;
}

void viewer_set_environment(Viewer *viewer, const char *text) {
    bool ok = settings_set_environment(&viewer->settings, text);
    viewer->error = ok ? NULL : "A sky is a .hdr or .exr file, R,G,B of 0 or more, studio or none.";
}

void viewer_open(Viewer *viewer, const char *path) {
    viewer->error = NULL;
    if (has_extension(path, ".hdr") || has_extension(path, ".exr"))
        viewer_set_environment(viewer, path);
    else
        settings_open_scene(&viewer->settings, viewer->options, path);
}

void viewer_notify(Viewer *viewer, const char *text) {
    viewer->notice = text;
    viewer->noticed_at = monotonic_seconds();
    viewer_draw_once(viewer);
}

/* ---- Frames ---- */

static void set_title(Viewer *viewer) {
    char title[sizeof viewer->title];
    if (viewer_is_loading(viewer))
        snprintf(title, sizeof title, "Loading - Fluence");
    else
        snprintf(title, sizeof title, "%s - %u / %u samples - Fluence", viewer->facts.info.name,
                 viewer_is_current(viewer) ? viewer->picture->samples : 0, viewer->picture->sample_limit);
    if (strcmp(title, viewer->title) != 0)
        glfwSetWindowTitle(viewer->screen.window, title);
    memcpy(viewer->title, title, sizeof title);
}

static void draw_picture(const Viewer *viewer) {
    const Picture *picture = viewer->picture;
    const Settings *settings = &picture->settings;
    Rect place = viewer->layout.picture;
    Rect part = screen_sample(&viewer->screen, picture, lrintf(place.width * viewer->layout.density) != picture->width);
    ui_picture(viewer->screen.texture, part, place,
               (settings->frame.transparent || settings->scene.ground) && !picture->output.has_background);
}

static void draw(Viewer *viewer) {
    uint64_t revision = viewer->settings.revisions[CHANGE_ANY];
    ui_begin_frame(viewer->screen.window, viewer->input.held != 0);
    if (viewer->picture)
        draw_picture(viewer);
    if (!viewer->layout.hides_panel)
        panel_draw(viewer);
    if (viewer->notice)
        ui_toast(viewer->layout.room, TONE_GOOD, viewer->notice);
    if (revision != viewer->settings.revisions[CHANGE_ANY])
        engine_submit(viewer->engine, &viewer->settings);
    screen_clear(&viewer->screen);
    ui_end_frame();
    glfwSwapBuffers(viewer->screen.window);

    viewer->frames_due--;
    if (ui_is_behind())
        viewer_redraw(viewer);
    const Settings *shown = viewer->picture ? &viewer->picture->settings : NULL;
    if (shown && shown->has_moved && shown->revisions[CHANGE_FRAME] != viewer->timed_frame) {
        viewer->timed_frame = shown->revisions[CHANGE_FRAME];
        viewer->move_seconds = monotonic_seconds() - shown->changed_at;
    }
}

static bool is_over(const Viewer *viewer) {
    if (!viewer->picture)
        return viewer->wants_exit || viewer->has_failed;
    return viewer->wants_exit && !viewer->wants_save && !viewer->is_saving;
}

static bool has_work(const Viewer *viewer) {
    return viewer->frames_due > 0 || (viewer->wants_save && requests_can_save(viewer));
}

bool viewer_run(Viewer *viewer) {
    bool is_flying = false;
    while (!is_over(viewer)) {
        if (has_work(viewer))
            glfwPollEvents();
        else
            glfwWaitEventsTimeout(is_flying ? FLIGHT_TICK : IDLE_TICK);
        is_flying = input_fly(viewer);
        news_take(viewer);
        layout_update(viewer);
        requests_pass(viewer);
        if (viewer->notice && monotonic_seconds() - viewer->noticed_at > NOTICE_SECONDS)
            viewer_notify(viewer, NULL);
        if (viewer->frames_due > 0)
            draw(viewer);
        set_title(viewer);
        requests_copy_command(viewer);
    }
    return !viewer->has_failed;
}
