/* The caller's arrays to a validated scene, through the glTF reader's conversions and messages. */
#pragma once

#include "import/gltf/gltf.h"

/* Sets the scene's meshes, instances, materials and bounds, and adds any ground. */
bool arrays_read(const fluence_arrays *arrays, const GltfOptions *options, Scene *scene, Report *report);
