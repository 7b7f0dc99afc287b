/* The scene JSON of docs/scene-format.md. */
#pragma once

#include "import/assembly.h"

/* What a scene JSON leaves to be loaded from other files. It lives in the scene's arena. */
typedef struct SceneParts {
    Assembly assembly;
    fluence_environment sky;
} SceneParts;

/* Reads the file at scene->path: its camera, settings and materials go into the scene, and the rest into `parts`.
 * `options` say whether glass is solid, and whether the user has chosen the sides. Its glTFs are held against
 * the limits as `conventions` would read them. */
bool scene_json_read(Scene *scene, const fluence_scene_options *options, const GltfOptions *conventions,
                     SceneParts *parts, Report *report);
