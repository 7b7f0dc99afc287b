#include "pages.h"

#include <math.h>

static void draw_view_transform(Viewer *viewer) {
    fluence_view_transform shown = viewer->picture->output.view_transform;
    const Choice *choices = flag_named("--tonemap")->choices, *current = choices;
    for (const Choice *choice = choices; choice->name; choice++)
        current = choice->value == shown ? choice : current;
    if (!ui_begin_menu("Transform", current->name, NULL))
        return;
    for (const Choice *choice = choices; choice->name; choice++) {
        if (ui_menu_item((int)choice->value, choice->name, choice == current, false)) {
            viewer->settings.output.view_transform = choice->value;
            settings_touch(&viewer->settings, CHANGE_TONE);
        }
    }
    ui_end_menu();
}

static void draw_exposure(Viewer *viewer) {
    float *exposure = &viewer->settings.output.exposure;
    double stops = log2f(*exposure > 0 ? *exposure : viewer->picture->output.exposure);
    /* A metered exposure for lights in lux lies far from 1. */
    double middle = viewer->panel.usual_stops = *exposure > 0 ? viewer->panel.usual_stops : round(stops);
    if (ui_slider("Exposure", &stops, middle - 10, middle + 10, false, "%+.1f stops")) {
        *exposure = (float)exp2(round(10 * stops) / 10);
        settings_touch(&viewer->settings, CHANGE_TONE);
    }
    ui_begin_disabled(*exposure == 0);
    if (ui_button("Let the scene choose the exposure", 0, 1)) {
        *exposure = 0;
        settings_touch(&viewer->settings, CHANGE_LOOK);
    }
    ui_end_disabled();
}

static void draw_layer(Viewer *viewer) {
    fluence_layer current = viewer->settings.layer;
    if (!ui_begin_menu("Layer", current ? fluence_layer_name(current) : "light", NULL))
        return;
    for (uint32_t layer = 0; layer < FLUENCE_LAYERS_ALL; layer = layer ? 2 * layer : 1)
        if (ui_menu_item((int)layer, layer ? fluence_layer_name(layer) : "light", layer == current, false))
            settings_show_layer(&viewer->settings, layer);
    ui_end_menu();
}

void picture_page(Viewer *viewer) {
    fluence_frame_options *frame = &viewer->settings.frame;
    ui_heading("Look");
    draw_layer(viewer);
    ui_begin_disabled(viewer->settings.layer != 0);
    draw_view_transform(viewer);
    draw_exposure(viewer);
    panel_checkbox(viewer, "Denoise", &frame->denoise, CHANGE_LOOK);
    ui_end_disabled();

    ui_heading("Sampling");
    panel_count(viewer, "Samples", &frame->samples, viewer->picture->sample_limit, FLUENCE_MAX_SAMPLES, CHANGE_LOOK);
    panel_count(viewer, "Depth", &frame->depth, viewer->picture->stats.depth, FLUENCE_MAX_DEPTH, CHANGE_FRAME);
    bool samples_lights = !frame->no_light_sampling;
    ui_begin_disabled(!viewer->facts.info.has_light);
    panel_checkbox(viewer, "Light sampling (NEE + MIS)", &samples_lights, CHANGE_FRAME);
    ui_end_disabled();
    frame->no_light_sampling = !samples_lights;
    ui_checkbox("Fill the window", &viewer->layout.follows_window);
    ui_checkbox("Save automatically", &viewer->autosave.is_on);
    ui_tip("The first picture, and any that takes half a minute");
}
