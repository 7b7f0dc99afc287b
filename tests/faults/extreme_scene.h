/* Random scenes at the edges of all that the importers let through. */
#pragma once

#include "support/scenes.h"

/* Finished. `frame` gets a camera and switches to go with it. */
Scene *extreme_scene(uint32_t seed, fluence_frame_options *frame);
