/* Lens files, as docs/cameras.md describes them. Also implements fluence_shipped_lens. */
#pragma once

#include "base/report.h"
#include "scene/prescription.h"

/* `name` is tried as a path, then under scenes/lenses with and without .json, then as a shipped lens. */
bool lens_file_read(const char *name, Prescription *lens, Report *report);
