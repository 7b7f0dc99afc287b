/* fluence-view, which `fluence view` starts with its own command line. */
#include "cli/commands.h"
#include "save.h"
#include "viewer.h"

enum {
    FIRST_WIDTH = 960,
    FIRST_HEIGHT = 540
};

static bool view(const Options *options, Messages *messages) {
    (void)messages;
    if (options->command != COMMAND_VIEW || options->help || options->version || options->list)
        return fail("this program is only the viewer; start it as `fluence view SCENE`");
    Viewer viewer = {options, .settings = settings_from(options)};
    viewer.autosave = autosave_start(options, &viewer.settings);
    if (!save_check(options) || !screen_open(&viewer.screen, options->scene_name))
        return false;
    viewer.engine =
        engine_start(&(EngineOptions){options, &viewer.screen.bridge, glfwPostEmptyEvent}, &viewer.settings);
    if (!viewer.engine)
        return false;
    input_attach(&viewer);
    layout_fit_window(&viewer, options->frame.width ? options->frame.width : FIRST_WIDTH,
                      options->frame.height ? options->frame.height : FIRST_HEIGHT);
    glfwShowWindow(viewer.screen.window);
    viewer_redraw(&viewer);
    /* A load may be under way, which is not worth waiting for. It reads the options, so they must not be freed. */
    _Exit(viewer_run(&viewer) ? EXIT_SUCCESS : EXIT_FAILURE);
}

int main(int argc, char **argv) {
    run_program(argc, argv, view);
}
