/* The scene JSON of docs/scene-format.md. */
#pragma once

#include "import/gltf/gltf.h"

/* Fills all of the scene at scene->path but its bounds and environment. The latter is only described, in `sky`, since
 * the user may replace it. `options` apply to its meshes, and solid_glass to its own materials too. */
bool scene_json_load(Scene *scene, const GltfOptions *options, fluence_environment *sky, Report *report);
