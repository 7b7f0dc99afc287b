/* Lens files, as docs/cameras.md describes them. Also implements the public functions on them. */
#pragma once

#include "base/report.h"
#include "scene/prescription.h"

#include <limits.h>

/* Tries `name` as a path, then under scenes/lenses with and without .json. Returns `path`, or NULL if there is none. */
const char *lens_file_find(const char *name, char path[PATH_MAX]);
/* That file, or else a shipped lens. */
bool lens_file_read(const char *name, Prescription *lens, Report *report);
