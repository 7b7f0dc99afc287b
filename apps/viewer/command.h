/* The `fluence render` line that gives a picture's very bytes. */
#pragma once

#include "settings.h"

/* Quoted for a POSIX shell. Flags of `options` that the viewer cannot change are passed on as they were typed.
 * Free it; NULL when out of memory. */
char *command_line(const Options *options, const Settings *settings);

/* What --env takes for it, in `text` unless it is a name. NULL for the scene's own. */
const char *environment_text(const fluence_environment *environment, char *text, size_t size);
