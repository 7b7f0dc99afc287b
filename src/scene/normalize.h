/* A change of origin and unit that leaves the picture as it was. */
#pragma once

#include "scene/scene.h"

/* Brings `model` about the origin, with a longest side of 1. A point is only moved. */
Rescaling rescaling_to_unit_cube(Bounds model);

/* A rescaling of zero does nothing in these. */
Bounds bounds_rescaled(Bounds bounds, Rescaling by);
bool scene_rescale(Scene *scene, Rescaling by, Report *report);
