/* The scene that is on the renderer, and its replacement by another. */
#pragma once

#include "settings.h"

#include <sys/stat.h>

/* What the panel says of a scene. It points into none. */
typedef struct SceneFacts {
    fluence_scene_info info;
    Names cameras, variants, animations, warnings;
} SceneFacts;

/* A map that outlasts its scene, for the next one under the same file. Zero is none. */
typedef struct KeptSky {
    fluence_sky *map;
    const char *file;
    struct stat status; /* The file's, when it was read. */
} KeptSky;

typedef struct Stage {
    fluence_renderer *renderer;
    fluence_scene *scene; /* NULL until one has loaded. */
    uint64_t revision;    /* Of the settings that it was loaded for. */
    double time;
    fluence_scene_info info; /* Kept, since describing a scene visits every instance. */
    KeptSky sky;
} Stage;

/* Leaves the stage as it is. `sky` is the scene's, and is the stage's own if that is still good. */
fluence_scene *stage_load(const Stage *stage, const Settings *settings, KeptSky *sky, fluence_report *report);
/* Takes over what stage_load gave for these settings. After a failure the last scene is on the renderer again. */
bool stage_replace(Stage *stage, fluence_scene *scene, const KeptSky *sky, const Settings *settings,
                   fluence_report *report);
/* Follows the time of a scene that was loaded as animated. */
bool stage_pose(Stage *stage, const Settings *settings, fluence_report *report);
void stage_close(Stage *stage);

/* `report` is that of the load. */
SceneFacts stage_facts(const Stage *stage, const fluence_report *report);
void facts_clear(SceneFacts *facts);
