/* Lens files, as docs/cameras.md describes them. Also implements the public functions on them. */
#pragma once

#include "base/report.h"
#include "scene/prescription.h"

/* The file of fluence_lens_path, or else a shipped lens. */
bool lens_file_read(const char *name, Prescription *lens, Report *report);
