/* `fluence view`: the window is a program of its own beside this one, which then needs no graphics library. */
#include "commands.h"
#include "paths.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

bool run_view(const Options *options) {
    Path viewer;
    if (path_beside_program("fluence-view", viewer))
        execv(viewer, options->words);
    return fail("the viewer, fluence-view, cannot be started: %s; `fluence render %s` writes an image", strerror(errno),
                options->scene_name);
}
