/* What the user asks of the picture: to save it, to copy its command, or to leave it. */
#include "viewer.h"

#include "cli/clock.h"
#include "cli/console.h"
#include "command.h"

static const double STILL_BEFORE_SAVE = 1; /* A fast device completes a picture before the user has set its look. */

void requests_copy_command(Viewer *viewer) {
    const Picture *picture = viewer->picture;
    Settings settings = viewer->settings;
    /* Not until the panel has caught up with the input before it, and a click has found its focus. */
    if (!viewer->wants_command || !picture || viewer->frames_due > 0 || settings.focuses_on_point)
        return;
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
    viewer_notify(viewer, "Copied the command");
}

static bool is_save_due(const Viewer *viewer) {
    return viewer_is_current(viewer) && autosave_is_due(&viewer->autosave, viewer->picture) && !viewer->input.held &&
           monotonic_seconds() - viewer->settings.changed_at >= STILL_BEFORE_SAVE;
}

bool requests_can_save(const Viewer *viewer) {
    return !viewer_is_loading(viewer) && !viewer->is_saving;
}

void requests_pass(Viewer *viewer) {
    engine_submit(viewer->engine, &viewer->settings);
    if (requests_can_save(viewer) && (viewer->wants_save || is_save_due(viewer))) {
        autosave_note(&viewer->autosave, viewer->picture);
        engine_save(viewer->engine, &viewer->settings);
        viewer->is_saving = true;
        viewer->wants_save = false;
        viewer_draw_once(viewer);
    }
}

void requests_close(Viewer *viewer) {
    viewer->wants_exit = true;
    if (!viewer_is_loading(viewer) && autosave_is_due_on_closing(&viewer->autosave, viewer->picture))
        viewer->wants_save = true;
}
