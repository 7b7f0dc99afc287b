/* `fluence view`: the window is a program of its own beside this one, which then needs no graphics library. */
#include "commands.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

bool run_view(const Options *options) {
    char self[PATH_MAX] = "", viewer[PATH_MAX + sizeof "/fluence-view"];
    if (readlink("/proc/self/exe", self, sizeof self - 1) > 0) {
        snprintf(viewer, sizeof viewer, "%s/fluence-view", dirname(self));
        execv(viewer, options->words);
    }
    return fail("the viewer, fluence-view, cannot be started: %s; `fluence render %s` writes an image", strerror(errno),
                options->scene_name);
}
