#include "pages.h"

#include <math.h>

static const double DEGREES_A_RADIAN = 180 / M_PI;
static const double FIRST_APERTURE = 0.01; /* Of the distance to the focus. */

static void list_lenses(Names *names) {
    names_add_files(names, "scenes/lenses/*.json");
    for (uint32_t i = 0; fluence_shipped_lens(i); i++)
        names_add(names, fluence_shipped_lens(i), false);
}

/* `shown` stands for a value of 0, the default. */
static bool draw_length(Viewer *viewer, const char *label, double *value, double shown, double low, double high) {
    double number = *value > 0 ? *value : shown;
    /* ImGui takes the smallest step of a logarithmic slider from the digits of its format. */
    const char *format = low < 1e-4 ? "%.7f" : low < 0.01 ? "%.4f" : "%.2f";
    if (!ui_slider(label, &number, low, high, true, format))
        return false;
    *value = number;
    settings_touch(&viewer->settings, CHANGE_FRAME);
    return true;
}

static void draw_view(Viewer *viewer) {
    Settings *settings = &viewer->settings;
    fluence_camera_options *camera = &settings->frame.camera;
    const fluence_camera_info *traced = &viewer->picture->camera;
    const char *name = camera->name;
    if (viewer->facts.cameras.count > 1 && panel_part("Camera", &viewer->facts.cameras, "Default", &name))
        settings_choose_camera(settings, viewer->options, name);

    if (traced->intrinsics.fy > 0) {
        double fovy = 2 * atan(traced->height / (2 * traced->intrinsics.fy)) * DEGREES_A_RADIAN;
        ui_begin_disabled(traced->lens_kind == FLUENCE_LENS_REAL);
        fovy = camera->fovy > 0 && traced->lens_kind != FLUENCE_LENS_REAL ? camera->fovy : fovy;
        if (ui_slider("Field of view", &fovy, 1, 160, false, "%.1f°")) {
            camera->fovy = round(10 * fovy) / 10;
            camera->intrinsics = (fluence_intrinsics){0};
            settings_touch(settings, CHANGE_FRAME);
        }
        ui_end_disabled();
    } else {
        double reach = settings->home.pivot_distance;
        draw_length(viewer, "Height", &camera->ortho_height, 2 * traced->half_height, 1e-3 * reach, 100 * reach);
        ui_tip("Of the orthographic view, in scene units");
    }
    ui_begin_disabled(!settings->has_moved);
    if (ui_button("Return to the scene's camera", 0, 1))
        settings_return_camera(settings);
    ui_tip("F");
    ui_end_disabled();
}

static void choose_real_lens(Settings *settings) {
    Names names = {0};
    list_lenses(&names);
    if (settings->frame.camera.lens_file || names.count)
        settings_set_lens(settings,
                          settings->frame.camera.lens_file ? settings->frame.camera.lens_file : names.items[0].text);
    names_clear(&names);
}

static void draw_kind(Viewer *viewer) {
    static const char *const KINDS[] = {
        [FLUENCE_LENS_PINHOLE] = "Pinhole", [FLUENCE_LENS_THIN] = "Thin lens", [FLUENCE_LENS_REAL] = "Real lens"};
    fluence_lens current = viewer->picture->camera.lens_kind;
    if (!ui_begin_menu("Kind", KINDS[current], NULL))
        return;
    for (fluence_lens kind = FLUENCE_LENS_PINHOLE; kind <= FLUENCE_LENS_REAL; kind++) {
        if (!ui_menu_item((int)kind, KINDS[kind], kind == current, false) || kind == current)
            continue;
        viewer->panel.opens_aperture = kind == FLUENCE_LENS_THIN;
        if (kind == FLUENCE_LENS_REAL)
            choose_real_lens(&viewer->settings);
        else
            settings_set_lens(&viewer->settings, kind == FLUENCE_LENS_THIN ? "thin" : "pinhole");
    }
    ui_end_menu();
}

static void draw_focus(Viewer *viewer) {
    fluence_camera_options *camera = &viewer->settings.frame.camera;
    const fluence_camera_info *traced = &viewer->picture->camera;
    double reach = viewer->settings.home.pivot_distance;
    if (traced->lens_kind == FLUENCE_LENS_THIN) {
        if (viewer->panel.opens_aperture && traced->aperture == 0) {
            camera->aperture = FIRST_APERTURE * traced->focus;
            settings_touch(&viewer->settings, CHANGE_FRAME);
        }
        viewer->panel.opens_aperture = false;
        draw_length(viewer, "Aperture", &camera->aperture, traced->aperture, 1e-4 * reach, 0.2 * reach);
        ui_tip("Its radius, in scene units");
    }
    draw_length(viewer, "Focus", &camera->focus, traced->focus, 0.01 * reach, 100 * reach);
    ui_tip("Or click on the picture");
}

static void draw_real_lens(Viewer *viewer) {
    fluence_camera_options *camera = &viewer->settings.frame.camera;
    const fluence_lens_info *lens = &viewer->picture->camera.lens;
    draw_length(viewer, "F-stop", &camera->f_stop, lens->f_number, lens->open_f_number,
                fmax(32, 2 * lens->open_f_number));
    bool samples_pupil = !camera->no_exit_pupil, is_physical = camera->weight == FLUENCE_WEIGHT_PHYSICAL;
    panel_checkbox(viewer, "Sample the exit pupil", &samples_pupil, CHANGE_FRAME);
    panel_checkbox(viewer, "Physical weight", &is_physical, CHANGE_FRAME);
    camera->no_exit_pupil = !samples_pupil;
    camera->weight = is_physical ? FLUENCE_WEIGHT_PHYSICAL : FLUENCE_WEIGHT_SIMPLE;

    panel_value("Traced", "%.2f mm, f/%.2f, %u surfaces", lens->focal_length, lens->f_number, lens->surfaces);
    panel_value("Film", "%.3f mm behind the lens", lens->film_distance);
    panel_value("Pupil table", "%u rings in %.1f ms", lens->pupil_rings, 1e3 * lens->build_seconds);
    panel_value("Blocked", "%.1f %% of rays", 100 * lens->blocked_share);
}

static void draw_lens(Viewer *viewer) {
    const fluence_camera_info *traced = &viewer->picture->camera;
    draw_kind(viewer);
    const char *shown = traced->lens.surfaces ? traced->lens.name : "None",
               *file = viewer->settings.frame.camera.lens_file;
    const char *chosen =
        panel_files(viewer, "Real lens", shown, file && traced->lens.surfaces ? file : shown, list_lenses);
    const char *typed = panel_path("Open##lens", "Path, then Enter", viewer->panel.lens_path, false);
    if (chosen || typed) {
        viewer->error = NULL;
        settings_set_lens(&viewer->settings, chosen ? chosen : typed);
    }
    if (traced->lens_kind != FLUENCE_LENS_PINHOLE)
        draw_focus(viewer);
    if (traced->lens_kind == FLUENCE_LENS_REAL)
        draw_real_lens(viewer);
}

void camera_page(Viewer *viewer) {
    ui_begin_disabled(!viewer->settings.has_home);
    ui_heading("View");
    draw_view(viewer);
    ui_heading("Lens");
    draw_lens(viewer);
    ui_end_disabled();
}
