/* Hashes of what decides a sample's value, by which a checkpoint knows its own frame. Names, paths, the device, the
 * number of samples and the schedule are not part of them. */
#pragma once

#include "render/renderer.h"

bool fingerprint_scene(const Scene *scene, uint64_t *hash, Report *report);
/* Of the frame that the renderer has prepared. */
uint64_t fingerprint_settings(const fluence_renderer *renderer);
