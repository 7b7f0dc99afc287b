/* What the window does with the render thread's news. */
#include "viewer.h"

#include <math.h>
#include <stdio.h>

static void find_home(Viewer *viewer) {
    Settings *settings = &viewer->settings;
    const fluence_camera_info *camera = &viewer->picture->camera;
    const double *low = viewer->facts.info.bounds_min, *high = viewer->facts.info.bounds_max;
    double diagonal = hypot(hypot(high[0] - low[0], high[1] - low[1]), high[2] - low[2]);
    settings->home = controller_start(camera->pose, camera->target_distance, diagonal);
    settings->home.view_height = 2 * camera->half_height;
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
    settings->controller.view_height = 2 * picture->camera.half_height;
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
    viewer_draw_once(viewer);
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

void news_take(Viewer *viewer) {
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
        viewer_notify(viewer, lasting_text(text));
    }
    if (news.error) {
        viewer->error = news.error;
        viewer->layout.hides_panel = false;
        /* To quit now would lose the picture that could not be saved. */
        viewer->wants_exit = viewer->wants_exit && !viewer->is_saving;
        viewer_redraw(viewer);
    }
    /* Unless the user has gone on to another scene already. */
    if (news.error && viewer->last_good.scene_name && news.failed_scene == viewer->settings.revisions[CHANGE_SCENE])
        recover(viewer);
    viewer->has_failed = news.error ? !viewer->picture || viewer->is_saving : viewer->has_failed && !news.saved_path;
    viewer->is_saving = news.is_saving;
}
