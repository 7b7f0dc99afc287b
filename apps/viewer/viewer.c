/* The window's loop. It sleeps until there is input or news from the render thread. */
#include "viewer.h"

#include "cli/console.h"
#include "cli/progress.h"
#include "command.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const double FLIGHT_TICK = 1.0 / 120, IDLE_TICK = 0.25, NOTICE_SECONDS = 4;
static const double STILL_BEFORE_SAVE = 1; /* A fast device completes a picture between two turns of the wheel. */

bool viewer_is_current(const Viewer *viewer) {
    return viewer->picture && settings_agree(&viewer->picture->settings, &viewer->settings, CHANGE_FRAME);
}

bool viewer_is_loading(const Viewer *viewer) {
    return !viewer->picture || !settings_agree(&viewer->picture->settings, &viewer->settings, CHANGE_SCENE);
}

void viewer_redraw(Viewer *viewer) {
    viewer->frames_due = 3;
}

static void draw_once(Viewer *viewer) {
    viewer->frames_due += viewer->frames_due == 0;
}

void viewer_set_environment(Viewer *viewer, const char *text) {
    bool ok = settings_set_environment(&viewer->settings, text);
    viewer->error = ok ? NULL : "A sky is a .hdr or .exr file, R,G,B of 0 or more, studio or none.";
}

void viewer_open(Viewer *viewer, const char *path) {
    const char *extension = strrchr(path, '.');
    viewer->error = NULL;
    if (extension && (strcasecmp(extension, ".hdr") == 0 || strcasecmp(extension, ".exr") == 0))
        viewer_set_environment(viewer, path);
    else
        settings_open_scene(&viewer->settings, viewer->options, path);
}

static void notify(Viewer *viewer, const char *text) {
    viewer->notice = text;
    viewer->noticed_at = monotonic_seconds();
    draw_once(viewer);
}

/* ---- News ---- */

static void find_home(Viewer *viewer) {
    Settings *settings = &viewer->settings;
    const fluence_camera_info *camera = &viewer->picture->camera;
    const double *low = viewer->facts.info.bounds_min, *high = viewer->facts.info.bounds_max;
    double diagonal = hypot(hypot(high[0] - low[0], high[1] - low[1]), high[2] - low[2]);
    settings->home = controller_start(camera->pose, camera->target_distance, diagonal);
    if (settings->has_home)
        settings->home.speed = settings->controller.speed;
    settings->controller = settings->home;
    settings->has_home = true;
}

/* What the settings left open is now known. Filling it in changes no picture. */
static void adopt_picture(Viewer *viewer) {
    Settings *settings = &viewer->settings;
    const Picture *picture = viewer->picture;
    const fluence_frame_options *frame = &picture->settings.frame;
    if (!settings->has_home)
        layout_fit_window(viewer, frame->width, frame->height);
    frame_resize(&settings->frame, frame->width, frame->height);
    settings->frame.camera.focus = frame->camera.focus;
    settings->focuses_on_point = false;
    if (!settings->has_moved)
        find_home(viewer);
}

static void take_picture(Viewer *viewer, const Picture *picture) {
    screen_take(&viewer->screen, picture);
    viewer->picture = picture;
    viewer->has_denoised = viewer->has_denoised || picture->is_denoised;
    /* The picture's own settings are good even when the user is ahead of them, once its scene's camera is known. */
    if (viewer_is_current(viewer)) {
        adopt_picture(viewer);
        viewer->last_good = viewer->settings;
    } else if (picture->settings.has_home) {
        viewer->last_good = picture->settings;
    }
    draw_once(viewer);
}

static void recover(Viewer *viewer) {
    Settings *settings = &viewer->settings;
    /* A first picture is not denoised, so a denoiser that is missing fails settings that have been seen to work. */
    if (settings->frame.denoise && !viewer->has_denoised && viewer_is_current(viewer)) {
        settings->frame.denoise = false;
        settings_touch(settings, CHANGE_LOOK);
    } else {
        *settings = viewer->last_good;
    }
}

static void take_news(Viewer *viewer) {
    News news = engine_news(viewer->engine);
    if (news.has_facts) {
        facts_clear(&viewer->facts);
        viewer->facts = news.facts;
    }
    if (news.picture)
        take_picture(viewer, news.picture);
    if (news.saved_path) {
        char text[PATH_MAX + sizeof "Saved "];
        snprintf(text, sizeof text, "Saved %s", news.saved_path);
        notify(viewer, lasting_text(text));
    }
    if (news.error) {
        viewer->error = news.error;
        viewer->layout.hides_panel = false;
        viewer_redraw(viewer);
    }
    /* Unless the user has gone on to another scene already. */
    if (news.error && viewer->last_good.scene_name && news.failed_scene == viewer->settings.revisions[CHANGE_SCENE])
        recover(viewer);
    viewer->has_failed = news.error ? !viewer->picture || viewer->is_saving : viewer->has_failed && !news.saved_path;
    viewer->is_saving = news.is_saving;
}

/* ---- What the user has asked for ---- */

static void copy_command(Viewer *viewer) {
    const Picture *picture = viewer->picture;
    Settings settings = viewer->settings;
    viewer->wants_command = false;
    settings.frame.samples = viewer_is_current(viewer) && picture->samples
                                 ? picture->samples
                                 : settings_sample_limit(&settings, viewer->facts.info.samples);
    if (settings.output.exposure == 0 && !viewer_is_loading(viewer))
        settings.output.exposure = picture->output.exposure;
    char *line = command_line(viewer->options, &settings);
    if (!line)
        return;
    glfwSetClipboardString(viewer->screen.window, line);
    /* X11's clipboard goes with the window. */
    print_line(stdout, "", "%s", line);
    fflush(stdout);
    free(line);
    notify(viewer, "Copied the command");
}

static bool is_complete(const Viewer *viewer) {
    return viewer_is_current(viewer) && viewer->picture->samples >= viewer->picture->sample_limit;
}

static bool is_save_due(const Viewer *viewer) {
    return viewer->saves_when_done && is_complete(viewer) && !viewer->input.held &&
           viewer->saved_frame != viewer->settings.revisions[CHANGE_FRAME] &&
           monotonic_seconds() - viewer->settings.changed_at >= STILL_BEFORE_SAVE;
}

static bool can_save(const Viewer *viewer) {
    return !viewer_is_loading(viewer) && !viewer->is_saving;
}

static void pass_requests(Viewer *viewer) {
    engine_submit(viewer->engine, &viewer->settings);
    if (can_save(viewer) && (viewer->wants_save || is_save_due(viewer))) {
        if (is_complete(viewer))
            viewer->saved_frame = viewer->settings.revisions[CHANGE_FRAME];
        engine_save(viewer->engine, &viewer->settings);
        viewer->is_saving = true;
        viewer->wants_save = false;
        draw_once(viewer);
    }
}

/* ---- Frames ---- */

static void set_title(Viewer *viewer) {
    char title[sizeof viewer->title];
    if (viewer_is_loading(viewer))
        snprintf(title, sizeof title, "Loading - Fluence");
    else
        snprintf(title, sizeof title, "%.200s - %u / %u samples - Fluence", viewer->facts.info.name,
                 viewer_is_current(viewer) ? viewer->picture->samples : 0, viewer->picture->sample_limit);
    if (strcmp(title, viewer->title) != 0)
        glfwSetWindowTitle(viewer->screen.window, title);
    memcpy(viewer->title, title, sizeof title);
}

static void draw_picture(const Viewer *viewer) {
    const Picture *picture = viewer->picture;
    const Settings *settings = &picture->settings;
    Rect place = viewer->layout.picture;
    screen_set_smooth(&viewer->screen, lrintf(place.width * viewer->layout.density) != picture->width);
    ui_picture(viewer->screen.texture, place,
               (settings->frame.transparent || settings->scene.ground) && !picture->output.has_background);
}

static void draw(Viewer *viewer) {
    uint64_t revision = viewer->settings.revisions[CHANGE_LOOK];
    ui_begin_frame(viewer->screen.window, viewer->input.held != 0);
    if (viewer->picture)
        draw_picture(viewer);
    if (!viewer->layout.hides_panel)
        panel_draw(viewer);
    if (viewer->notice)
        ui_toast(viewer->layout.room, TONE_GOOD, viewer->notice);
    if (revision != viewer->settings.revisions[CHANGE_LOOK])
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
    return viewer->frames_due > 0 || (viewer->wants_save && can_save(viewer));
}

bool viewer_run(Viewer *viewer) {
    bool is_flying = false;
    while (!is_over(viewer)) {
        if (has_work(viewer))
            glfwPollEvents();
        else
            glfwWaitEventsTimeout(is_flying ? FLIGHT_TICK : IDLE_TICK);
        is_flying = input_fly(viewer);
        take_news(viewer);
        layout_update(viewer);
        pass_requests(viewer);
        if (viewer->notice && monotonic_seconds() - viewer->noticed_at > NOTICE_SECONDS)
            notify(viewer, NULL);
        if (viewer->frames_due > 0)
            draw(viewer);
        set_title(viewer);
        /* Once the panel has caught up with the input before it. */
        if (viewer->wants_command && viewer->picture && viewer->frames_due == 0)
            copy_command(viewer);
    }
    return !viewer->has_failed;
}
