/* From what a user calls a scene to its file. */
#pragma once

#include "base/arena.h"

/* `name` itself if it is a file; else scenes/NAME.json; else its entry in scenes/catalog.json. NULL on failure. */
const char *scene_name_to_path(const char *name, Arena *arena, Report *report);
