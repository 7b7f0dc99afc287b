/* What differs between two poses of one scene. */
#pragma once

#include "scene/scene.h"

/* The first layer that differs, or LAYER_COUNT if nothing but the cameras does. */
SceneLayer scene_first_change(const Scene *before, const Scene *after);
