/* The picture is never stretched past one pixel for each of the screen's. The panel is beside it, not over it. */
#include "viewer.h"

#include <math.h>

static const float PANEL_WIDTH = 340, LEAST_ROOM_WIDTH = 320, LEAST_HEIGHT = 600, TITLE_BAR_HEIGHT = 40;

static float panel_width(const Viewer *viewer) {
    return viewer->layout.hides_panel ? 0 : roundf(PANEL_WIDTH * ui_scale(viewer->screen.window));
}

void layout_fit_window(Viewer *viewer, uint32_t width, uint32_t height) {
    Layout *layout = &viewer->layout;
    GLFWwindow *window = viewer->screen.window;
    if (layout->follows_window)
        return;
    int screen_width = INT_MAX, screen_height = INT_MAX;
    if (glfwGetPrimaryMonitor())
        glfwGetMonitorWorkarea(glfwGetPrimaryMonitor(), NULL, NULL, &screen_width, &screen_height);
    float scale = ui_scale(window), panel = panel_width(viewer);
    float across = (float)width / ui_density(window), down = (float)height / ui_density(window);
    float shrink = fminf(
        fminf(((float)screen_width - panel) / across, ((float)screen_height - TITLE_BAR_HEIGHT * scale) / down), 1);
    layout->asked_width = (int)ceilf(fmaxf(across * shrink, LEAST_ROOM_WIDTH * scale) + panel);
    layout->asked_height = (int)ceilf(fmaxf(down * shrink, LEAST_HEIGHT * scale));
    layout->has_asked_size = false;
    glfwSetWindowSize(window, layout->asked_width, layout->asked_height);
}

/* A size counts as the user's once the window has had the one that it asked for. */
static void notice_resizing(Viewer *viewer, int width, int height) {
    Layout *layout = &viewer->layout;
    if (width == layout->asked_width && height == layout->asked_height) {
        layout->has_asked_size = true;
    } else if (layout->has_asked_size) {
        layout->has_asked_size = false;
        layout->follows_window = layout->follows_window || !viewer->options->frame.width;
    }
}

static void follow_window(Viewer *viewer) {
    const Layout *layout = &viewer->layout;
    fluence_frame_options *frame = &viewer->settings.frame;
    uint32_t width = (uint32_t)lrintf(layout->room.width * layout->density);
    uint32_t height = (uint32_t)lrintf(layout->room.height * layout->density);
    if (width > 0 && height > 0 && (width != frame->width || height != frame->height)) {
        frame_resize(frame, width, height);
        settings_touch(&viewer->settings, CHANGE_FRAME);
    }
}

static Rect place_picture(const Layout *layout, const fluence_frame_options *frame) {
    float room_width = layout->room.width * layout->density, room_height = layout->room.height * layout->density;
    float shrink = fminf(fminf(room_width / (float)frame->width, room_height / (float)frame->height), 1);
    float width = roundf((float)frame->width * shrink), height = roundf((float)frame->height * shrink);
    return (Rect){floorf((room_width - width) / 2) / layout->density,
                  floorf((room_height - height) / 2) / layout->density, width / layout->density,
                  height / layout->density};
}

void layout_update(Viewer *viewer) {
    Layout *layout = &viewer->layout;
    int width = 0, height = 0;
    glfwGetWindowSize(viewer->screen.window, &width, &height);
    notice_resizing(viewer, width, height);
    layout->density = ui_density(viewer->screen.window);
    layout->room = (Rect){0, 0, fmaxf((float)width - panel_width(viewer), 0), (float)height};
    layout->panel = (Rect){layout->room.width, 0, panel_width(viewer), (float)height};
    if (layout->follows_window)
        follow_window(viewer);
    if (viewer->picture)
        layout->picture = place_picture(layout, &viewer->picture->settings.frame);
}
