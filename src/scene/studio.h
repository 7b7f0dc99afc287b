/* The built-in light for a model that brings none. */
#pragma once

#include "scene/scene.h"

/* Fills the size and texels with a neutral photographer's studio, set up for a camera on +Z. */
bool studio_create(SceneEnvironment *environment, Arena *arena, Report *report);
