/* A scene's contents, read at its first time and, if it is animated, again at others. Implements fluence_scene_pose. */
#pragma once

#include "import/assembly.h"

/* Reads the models of `assembly`, or if that is NULL the glTF at scene->path, and finds the bounds. An `animated`
 * scene gets its motion, which keeps the files open. */
bool motion_begin(Scene *scene, const Assembly *assembly, GltfOptions options, bool animated, GltfHints *hints,
                  Report *report);
