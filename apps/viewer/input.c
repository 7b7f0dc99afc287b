/* From the window's events to the controller and the viewer's requests. */
#include "viewer.h"

#include "cli/clock.h"

#include <math.h>

static const double LONGEST_CLICK = 3; /* In pixels. */
static const double LONGEST_FLIGHT_STEP = 0.25;

static Viewer *viewer_of(GLFWwindow *window) {
    return glfwGetWindowUserPointer(window);
}

static bool contains(Rect rect, double x, double y) {
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

static bool is_down(const Viewer *viewer, int key) {
    return glfwGetKey(viewer->screen.window, key) == GLFW_PRESS;
}

static unsigned held(const Viewer *viewer) {
    return viewer->input.held |
           (is_down(viewer, GLFW_KEY_LEFT_ALT) || is_down(viewer, GLFW_KEY_RIGHT_ALT) ? HELD_ALT : 0);
}

static bool is_on_picture(const Viewer *viewer) {
    return viewer->input.held ||
           (contains(viewer->layout.room, viewer->input.x, viewer->input.y) && !ui_holds_pointer());
}

static void follow_controller(Viewer *viewer, bool has_moved) {
    if (has_moved)
        settings_move_camera(&viewer->settings, &viewer->picture->camera);
}

/* What one of the pointer's steps covers at the pivot. */
static double pixel_width(const Viewer *viewer) {
    const fluence_camera_info *camera = &viewer->picture->camera;
    double height = camera->intrinsics.fy > 0
                        ? viewer->settings.controller.pivot_distance * camera->height / camera->intrinsics.fy
                        : 2 * camera->half_height;
    return height / fmax(viewer->layout.picture.height, 1);
}

static void capture_pointer(Viewer *viewer, bool is_captured) {
    if (viewer->input.is_captured != is_captured)
        glfwSetInputMode(viewer->screen.window, GLFW_CURSOR, is_captured ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
    viewer->input.is_captured = is_captured;
    glfwGetCursorPos(viewer->screen.window, &viewer->input.x, &viewer->input.y);
}

static void on_motion(GLFWwindow *window, double x, double y) {
    Viewer *viewer = viewer_of(window);
    Input *input = &viewer->input;
    bool was_on_picture = is_on_picture(viewer);
    double dx = x - input->x, dy = y - input->y;
    input->x = x;
    input->y = y;
    if (!was_on_picture || !is_on_picture(viewer))
        viewer_redraw(viewer);
    input->travel += hypot(dx, dy);
    bool may_be_click = held(viewer) == HELD_LEFT && input->travel <= LONGEST_CLICK;
    if (input->held && viewer->settings.has_home && !may_be_click)
        follow_controller(viewer,
                          controller_drag(&viewer->settings.controller, held(viewer), dx, dy, pixel_width(viewer)));
}

static void click(Viewer *viewer) {
    Rect place = viewer->layout.picture;
    double x = viewer->input.x, y = viewer->input.y;
    if (viewer_is_current(viewer) && camera_has_focus(&viewer->picture->camera) && contains(place, x, y))
        settings_focus_on(&viewer->settings, &viewer->picture->camera, (x + 0.5 - place.x) / place.width,
                          (y + 0.5 - place.y) / place.height);
}

static void on_button(GLFWwindow *window, int button, int action, int mods) {
    (void)mods;
    Viewer *viewer = viewer_of(window);
    Input *input = &viewer->input;
    unsigned bit = button == GLFW_MOUSE_BUTTON_LEFT     ? HELD_LEFT
                   : button == GLFW_MOUSE_BUTTON_RIGHT  ? HELD_RIGHT
                   : button == GLFW_MOUSE_BUTTON_MIDDLE ? HELD_MIDDLE
                                                        : 0;
    if (!is_on_picture(viewer) || ui_is_typing() || (action == GLFW_RELEASE && !(input->held & bit)))
        viewer_redraw(viewer);
    bool is_click = action == GLFW_RELEASE && held(viewer) == HELD_LEFT && input->travel <= LONGEST_CLICK;
    if (action == GLFW_PRESS && is_on_picture(viewer)) {
        input->travel = input->held ? INFINITY : 0;
        input->held |= bit;
    } else if (action == GLFW_RELEASE) {
        input_fly(viewer);
        input->held &= ~bit;
    }
    capture_pointer(viewer, input->held != 0);
    if (is_click)
        click(viewer);
}

static void on_scroll(GLFWwindow *window, double across, double notches) {
    (void)across;
    Viewer *viewer = viewer_of(window);
    if (!is_on_picture(viewer) || viewer->input.held & HELD_RIGHT)
        viewer_redraw(viewer);
    if (is_on_picture(viewer) && viewer->settings.has_home)
        follow_controller(viewer, controller_scroll(&viewer->settings.controller, held(viewer), notches));
}

bool input_fly(Viewer *viewer) {
    Input *input = &viewer->input;
    double now = monotonic_seconds(), seconds = fmin(now - input->flown_at, LONGEST_FLIGHT_STEP);
    input->flown_at = now;
    bool has_flown =
        viewer->settings.has_home && controller_fly(&viewer->settings.controller, input->held, input->flight, seconds);
    follow_controller(viewer, has_flown);
    return has_flown;
}

static void on_shortcut(Viewer *viewer, int key, bool has_control) {
    if (has_control && key == GLFW_KEY_S) {
        viewer->wants_save = true;
    } else if (has_control && key == GLFW_KEY_O) {
        viewer->layout.hides_panel = false;
        viewer->panel.asks_for_scene = true;
        ui_await_field();
    } else if (ui_is_typing()) {
        return;
    } else if (has_control && key == GLFW_KEY_C) {
        viewer->wants_command = true;
    } else if (key == GLFW_KEY_ESCAPE && !ui_holds_pointer()) {
        viewer->wants_save = viewer->wants_exit = true;
    } else if (key == GLFW_KEY_F && !(viewer->input.held & HELD_RIGHT)) {
        settings_return_camera(&viewer->settings);
    } else if (key == GLFW_KEY_H) {
        viewer->layout.hides_panel = !viewer->layout.hides_panel;
    }
}

/* Flying keys are places on the keyboard. Shortcuts are letters, wherever the layout has them. */
static int letter_of(int key, int scancode) {
    const char *name = key < GLFW_KEY_ESCAPE ? glfwGetKeyName(key, scancode) : NULL;
    return name && name[0] >= 'a' && name[0] <= 'z' ? GLFW_KEY_A + name[0] - 'a' : key;
}

static bool flies(const Viewer *viewer, int key) {
    return is_down(viewer, key) && key != viewer->input.shortcut;
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int mods) {
    Viewer *viewer = viewer_of(window);
    input_fly(viewer);
    if (action == GLFW_PRESS && (mods & GLFW_MOD_CONTROL || key == viewer->input.shortcut))
        viewer->input.shortcut = mods & GLFW_MOD_CONTROL ? key : 0;
    viewer->input.flight = (Vector){flies(viewer, GLFW_KEY_D) - flies(viewer, GLFW_KEY_A),
                                    flies(viewer, GLFW_KEY_E) - flies(viewer, GLFW_KEY_Q),
                                    flies(viewer, GLFW_KEY_W) - flies(viewer, GLFW_KEY_S)};
    if (action == GLFW_PRESS)
        on_shortcut(viewer, letter_of(key, scancode), mods & GLFW_MOD_CONTROL);
    if (!viewer->input.held)
        viewer_redraw(viewer);
}

static void on_drop(GLFWwindow *window, int count, const char **paths) {
    for (int i = 0; i < count; i++)
        viewer_open(viewer_of(window), paths[i]);
    viewer_redraw(viewer_of(window));
}

static void on_refresh(GLFWwindow *window) {
    viewer_redraw(viewer_of(window));
}

static void on_enter(GLFWwindow *window, int has_entered) {
    (void)has_entered;
    on_refresh(window);
}

static void on_resize(GLFWwindow *window, int width, int height) {
    (void)width, (void)height;
    on_refresh(window);
}

static void on_close(GLFWwindow *window) {
    requests_close(viewer_of(window));
}

void input_attach(Viewer *viewer) {
    GLFWwindow *window = viewer->screen.window;
    glfwSetWindowUserPointer(window, viewer);
    glfwSetCursorPosCallback(window, on_motion);
    glfwSetCursorEnterCallback(window, on_enter);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetScrollCallback(window, on_scroll);
    glfwSetDropCallback(window, on_drop);
    glfwSetWindowRefreshCallback(window, on_refresh);
    glfwSetFramebufferSizeCallback(window, on_resize);
    glfwSetWindowCloseCallback(window, on_close);
    ui_open(window, on_key);
}
