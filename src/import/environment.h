/* A description of a sky to its texels. */
#pragma once

#include "scene/scene.h"

/* The default kind is a black sky. Refuses values out of range, and warns of texels that it had to replace. */
bool environment_load(const fluence_environment *sky, uint32_t threads, SceneEnvironment *environment, Arena *arena,
                      Report *report);
/* Finds a missing file, or one past a limit, without reading its texels. */
bool environment_check_header(const fluence_environment *sky, Report *report);
/* The file that its texels come from, or NULL. */
const char *environment_file(const fluence_environment *sky);
