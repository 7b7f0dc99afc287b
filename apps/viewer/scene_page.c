#include "pages.h"

#include "cli/paths.h"
#include "command.h"

#include <inttypes.h>
#include <math.h>

static void add_scene(void *names, const char *name, const char *path, bool present) {
    (void)path;
    names_add(names, name, !present);
}

static void list_scenes(Names *names) {
    fluence_report *report = fluence_report_create(false);
    if (report && !fluence_list_scenes(add_scene, names, report))
        names_add(names, "scenes/catalog.json cannot be read; `fluence --list` says why", true);
    fluence_report_destroy(report);
    names_add_files(names, "*.{glb,gltf}");
    if (names->count == 0)
        names_add(names, "None in this folder or in scenes", true);
}

static void list_skies(Names *names) {
    names_add(names, "studio", false);
    names_add(names, "none", false);
    names_add_files(names, "{scenes/assets/hdri/,}*.{hdr,exr}");
}

static void draw_file(Viewer *viewer) {
    Panel *panel = &viewer->panel;
    const char *chosen =
        panel_files(viewer, "File", file_name(viewer->facts.info.path), viewer->settings.scene_name, list_scenes);
    const char *typed = panel_path("Open", "Path, then Enter", panel->scene_path, panel->asks_for_scene);
    panel->asks_for_scene = false;
    if (chosen || typed)
        viewer_open(viewer, chosen ? chosen : typed);

    const fluence_scene_info *info = &viewer->facts.info;
    if (info->triangles)
        panel_value("Triangles", "%" PRIu64, info->triangles);
    if (info->spheres + info->cubes)
        panel_value("Shapes", "%u", info->spheres + info->cubes);
    for (size_t i = 0; i < viewer->facts.warnings.count; i++)
        ui_text(TONE_WARNING, viewer->facts.warnings.items[i].text);
}

/* A drag poses the scene, which is quick. Letting go loads it at that time, as the copied command will. */
static void draw_time(Viewer *viewer) {
    Settings *settings = &viewer->settings;
    fluence_scene_options *scene = &settings->scene;
    double time = scene->has_time ? scene->time : 0;
    if (ui_slider("Time", &time, 0, viewer->facts.info.animation_seconds, false, "%.2f s")) {
        /* Automatic framing would follow the pose. */
        if (viewer->facts.info.cameras == 0 && settings->has_home)
            settings_move_camera(settings, &viewer->picture->camera);
        settings_touch(settings, scene->animated ? CHANGE_FRAME : CHANGE_SCENE);
        scene->time = round(1e3 * time) / 1e3;
        scene->has_time = scene->animated = true;
    }
    if (ui_was_released()) {
        scene->animated = false;
        settings_touch(settings, CHANGE_SCENE);
    }
}

static void draw_model(Viewer *viewer) {
    fluence_scene_options *scene = &viewer->settings.scene;
    const SceneFacts *facts = &viewer->facts;
    if (facts->variants.count && panel_part("Variant", &facts->variants, "Default", &scene->variant))
        settings_touch(&viewer->settings, CHANGE_SCENE);
    if (facts->animations.count > 1 && panel_part("Animation", &facts->animations, "Default", &scene->animation))
        settings_touch(&viewer->settings, CHANGE_SCENE);
    if (facts->info.animation_seconds > 0)
        draw_time(viewer);
}

static void draw_sky_sliders(Viewer *viewer) {
    Panel *panel = &viewer->panel;
    fluence_environment sky = panel->drags_sky ? panel->dragged_sky : viewer->settings.scene.environment;
    double strength = sky.has_strength ? sky.strength : 1, rotation = sky.has_rotation ? sky.rotation : 0;
    if (ui_slider("Strength", &strength, 0.01, 100, true, sky.has_strength ? "%.3f" : "As given")) {
        sky.strength = (float)strength;
        sky.has_strength = panel->drags_sky = true;
    }
    bool is_released = ui_was_released();
    if (ui_slider("Rotation", &rotation, -180, 180, false, sky.has_rotation ? "%.0f°" : "As given")) {
        sky.rotation = (float)round(rotation);
        sky.has_rotation = panel->drags_sky = true;
    }
    panel->dragged_sky = sky;
    if (is_released || ui_was_released()) {
        panel->drags_sky = false;
        viewer->settings.scene.environment = sky;
        settings_touch(&viewer->settings, CHANGE_SCENE);
    }
}

static void draw_sky(Viewer *viewer) {
    fluence_environment *sky = &viewer->settings.scene.environment;
    char color[128];
    const char *current = environment_text(sky, color, sizeof color);
    const char *shown = current ? current : "The scene's own";
    const char *chosen = panel_files(viewer, "Sky", file_name(shown), shown, list_skies);
    const char *typed = panel_path("Open##sky", "Path or R,G,B", viewer->panel.environment_path, false);
    if (chosen || typed)
        viewer_set_environment(viewer, chosen ? chosen : typed);
    draw_sky_sliders(viewer);

    ui_begin_disabled(!current && !sky->has_strength && !sky->has_rotation);
    if (ui_button("Restore the scene's own", 0, 1)) {
        *sky = (fluence_environment){0};
        settings_touch(&viewer->settings, CHANGE_SCENE);
    }
    ui_end_disabled();
}

void scene_page(Viewer *viewer) {
    ui_heading("Scene");
    draw_file(viewer);
    /* The lists are still those of the last scene. */
    ui_begin_disabled(!viewer->settings.has_home);
    draw_model(viewer);
    ui_end_disabled();
    ui_heading("Environment");
    draw_sky(viewer);
}
