#include "pages.h"

static void draw_plots(const Picture *picture) {
    static const char *const STAGES[] = {"Intersect", "Shade", "Sort"}, *const ALIVE[] = {"Paths alive"};
    int count = (int)picture->stats.bounce_count;
    float times[3 * PICTURE_BOUNCES], alive[PICTURE_BOUNCES];
    for (int i = 0; i < count; i++) {
        const fluence_bounce_stats *bounce = &picture->bounces[i];
        times[i] = (float)bounce->intersect_ms;
        times[count + i] = (float)bounce->shade_ms;
        times[2 * count + i] = (float)bounce->sort_ms;
        alive[i] = (float)(100 * bounce->alive_in / picture->width / picture->height);
    }
    ui_bars(STAGES, picture->settings.frame.sort_by_material ? 3 : 2, times, count, "ms");
    ui_bars(ALIVE, 1, alive, count, "%");
}

void speed_page(Viewer *viewer) {
    const Picture *picture = viewer->picture;
    ui_heading("Device");
    panel_value("Traced on", "%s, %s", picture->stats.device_name, fluence_tracer_name(picture->stats.tracer));
    ui_value("Shown from", picture->canvas.is_in_buffer ? "the GPU's memory" : "host memory");
    if (picture->stats.peak_device_bytes)
        panel_value("GPU memory", "%.0f MB at most", 1e-6 * (double)picture->stats.peak_device_bytes);
    if (viewer->move_seconds > 0)
        panel_value("Last move", "seen after %.0f ms", 1e3 * viewer->move_seconds);

    ui_heading("Each bounce");
    panel_checkbox(viewer, "Time the stages (slower)", &viewer->settings.frame.time_stages, CHANGE_FRAME);
    if (picture->stats.bounce_count)
        draw_plots(picture);
}
