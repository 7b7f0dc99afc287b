/* Where a render's files go. */
#pragma once

#include "cameras.h"
#include "console.h"
#include "options.h"
#include "paths.h"
#include "summary.h"

#include <time.h>

typedef struct Outputs {
    const Options *options;
    const fluence_scene *scene; /* NULL in a merge. */
    const char *scene_name;
    uint32_t frame;
    time_t started; /* For the automatic name. */
    CameraLog *cameras;
    const struct fluence_share *share; /* NULL unless processes share each frame. */
} Outputs;

/* Refuses, before any rendering, a file of any frame that cannot be written or is also an input or another output. */
bool outputs_check(const Outputs *outputs, Messages *messages);
/* Tries every image even if one fails, since the render cannot be had back. */
bool outputs_write_images(const Outputs *outputs, fluence_renderer *renderer, Messages *messages);
/* That of the frame's image for the --out at `index`, or the automatic name. */
void outputs_name_image(const Outputs *outputs, size_t index, uint32_t samples, Path path);
/* Fills `path` and returns it, or returns NULL without --checkpoint. */
const char *outputs_checkpoint(const Outputs *outputs, Path path);
/* Does nothing without --stats. */
bool outputs_write_stats(const Outputs *outputs, const Summary *summary, Messages *messages);
/* Standard output, unless an image or the statistics are going there. */
FILE *outputs_summary_stream(const Options *options);
