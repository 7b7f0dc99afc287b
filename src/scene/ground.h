/* A floor for product shots. */
#pragma once

#include "scene/scene.h"

/* Adds a mesh, a material and an instance just under `model`. The scene's bounds stay as they are. */
bool scene_add_ground(Scene *scene, Bounds model, Report *report);
