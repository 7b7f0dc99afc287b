/* Pictures to new files. */
#pragma once

#include "cli/outputs.h"
#include "picture.h"

/* Prints an error, before any tracing, for an --out that could never be saved. */
bool save_check(const Options *options);
/* Writes the picture, which must be the renderer's last frame, for each --out or else under an automatic name. A name
 * that is taken gets a number. `outcome` is then the last path, or why it failed. */
bool save_picture(const Outputs *outputs, fluence_renderer *renderer, const Picture *picture, Path outcome);
