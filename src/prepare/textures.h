/* The distinct ways in which a scene's materials read its images. */
#pragma once

#include "prepare/stages.h"

/* Lists the result's textures and points the filled slots of `materials` at them. */
bool prepare_textures(Preparation *preparation, Material *materials);
