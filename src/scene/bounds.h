/* The box round a scene. */
#pragma once

#include "scene/scene.h"

/* Sets scene->bounds, to a point at the origin if there are no instances. The box is tight, except round turned copies
 * of a heavily instanced mesh, where it holds their turned boxes. */
bool scene_find_bounds(Scene *scene, uint32_t threads, Report *report);
/* That floats can hold those bounds. */
bool scene_check_extent(const Scene *scene, Report *report);
