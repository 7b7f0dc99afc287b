/* What a scene JSON and its glTFs ask for, held against the limits before any of them is parsed. */
#pragma once

#include "import/gltf/gltf.h"

/* `text` is the mapped file at `path`. What is malformed or missing counts as nothing here. */
bool scene_demand_check(const char *path, Bytes text, const GltfOptions *options, Report *report);
