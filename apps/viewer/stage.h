/* The scene that is on the renderer, and its replacement by another. */
#pragma once

#include "settings.h"

/* What the panel says of a scene. It points into none. */
typedef struct SceneFacts {
    fluence_scene_info info;
    Names cameras, variants, animations, warnings;
} SceneFacts;

typedef struct Stage {
    fluence_renderer *renderer;
    fluence_scene *scene; /* NULL until one has loaded. */
    uint64_t revision;    /* Of the settings that it was loaded for. */
    double time;
} Stage;

/* Takes over a scene that was loaded for these settings. After a failure the last one is on the renderer again. */
bool stage_replace(Stage *stage, fluence_scene *scene, const Settings *settings, fluence_report *report);
/* Follows the time of a scene that was loaded as animated. */
bool stage_pose(Stage *stage, const Settings *settings, fluence_report *report);
void stage_close(Stage *stage);

/* `report` is that of the load. */
SceneFacts stage_facts(const Stage *stage, const fluence_report *report);
void facts_clear(SceneFacts *facts);
