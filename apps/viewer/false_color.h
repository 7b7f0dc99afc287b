/* Layers as pictures. */
#pragma once

#include <fluence/fluence.h>

/* Fills `levels` with opaque RGBA for `count` pixels of a layer's `values`. */
void false_color(fluence_layer layer, const void *values, size_t count, const fluence_scene_info *scene,
                 uint8_t *levels);
