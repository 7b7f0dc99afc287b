#include "stage.h"

#include <string.h>

static bool is_same_sky(const KeptSky *a, const KeptSky *b) {
    return strcmp(a->file, b->file) == 0 && a->status.st_ino == b->status.st_ino &&
           a->status.st_ctim.tv_sec == b->status.st_ctim.tv_sec &&
           a->status.st_ctim.tv_nsec == b->status.st_ctim.tv_nsec;
}

static void drop_sky(const KeptSky *sky, const KeptSky *in_use) {
    if (sky->map != in_use->map)
        fluence_sky_destroy(sky->map);
}

fluence_scene *stage_load(const Stage *stage, const Settings *settings, KeptSky *sky, fluence_report *report) {
    fluence_scene_options options = settings->scene;
    *sky = (KeptSky){.file = options.environment.file};
    if (options.environment.kind == FLUENCE_ENVIRONMENT_FILE) {
        bool is_kept = stat(sky->file, &sky->status) == 0 && stage->sky.map && is_same_sky(sky, &stage->sky);
        sky->map = is_kept ? stage->sky.map : fluence_sky_load(sky->file, options.threads, report);
        if (!sky->map)
            return NULL;
    }
    options.environment.sky = sky->map;
    fluence_scene *scene = fluence_scene_load(settings->scene_name, &options, report);
    if (!scene)
        drop_sky(sky, &stage->sky);
    return scene;
}

/* Whatever failed this time, the last scene fitted before. */
static void restore(Stage *stage) {
    fluence_report *report = fluence_report_create(false);
    if (!report || !stage->scene || !fluence_renderer_set_scene(stage->renderer, stage->scene, report))
        stage->revision = 0;
    fluence_report_destroy(report);
}

bool stage_replace(Stage *stage, fluence_scene *scene, const KeptSky *sky, const Settings *settings,
                   fluence_report *report) {
    /* Beginning a frame finds a camera or a lens that cannot be had. */
    if (!fluence_renderer_set_scene(stage->renderer, scene, report) ||
        !fluence_begin_frame(stage->renderer, &settings->frame, report)) {
        restore(stage);
        fluence_scene_destroy(scene);
        drop_sky(sky, &stage->sky);
        return false;
    }
    fluence_scene_destroy(stage->scene);
    drop_sky(&stage->sky, sky);
    *stage = (Stage){stage->renderer,
                     scene,
                     settings->revisions[CHANGE_SCENE],
                     settings->scene.time,
                     fluence_scene_describe(scene),
                     *sky};
    return true;
}

bool stage_pose(Stage *stage, const Settings *settings, fluence_report *report) {
    if (!settings->scene.animated || settings->scene.time == stage->time)
        return true;
    stage->time = settings->scene.time;
    bool ok =
        fluence_scene_pose(stage->scene, stage->time, report) && fluence_renderer_update_scene(stage->renderer, report);
    if (ok)
        stage->info = fluence_scene_describe(stage->scene);
    else
        stage->revision = 0;
    return ok;
}

void stage_close(Stage *stage) {
    fluence_renderer_destroy(stage->renderer);
    fluence_scene_destroy(stage->scene);
    fluence_sky_destroy(stage->sky.map);
    *stage = (Stage){0};
}

static Names list_names(const fluence_scene *scene, uint32_t count, const char *name(const fluence_scene *, uint32_t)) {
    Names names = {0};
    for (uint32_t i = 0; i < count; i++)
        names_add(&names, name(scene, i), false);
    return names;
}

SceneFacts stage_facts(const Stage *stage, const fluence_report *report) {
    fluence_scene_info info = stage->info;
    info.path = lasting_text(info.path);
    info.name = lasting_text(info.name);
    SceneFacts facts = {info, .cameras = list_names(stage->scene, info.cameras, fluence_scene_camera_name),
                        .variants = list_names(stage->scene, info.variants, fluence_scene_variant_name),
                        .animations = list_names(stage->scene, info.animations, fluence_scene_animation_name)};
    for (size_t i = 0; i < fluence_report_message_count(report); i++)
        if (fluence_report_message(report, i).kind == FLUENCE_WARNING)
            names_add(&facts.warnings, fluence_report_message(report, i).text, false);
    return facts;
}

void facts_clear(SceneFacts *facts) {
    names_clear(&facts->cameras);
    names_clear(&facts->variants);
    names_clear(&facts->animations);
    names_clear(&facts->warnings);
    *facts = (SceneFacts){0};
}
