#include "controller.h"

#include <math.h>

static const double SECONDS_TO_CROSS = 4;
static const double RADIANS_A_PIXEL = 0.0025, DOLLY_A_PIXEL = 0.005, WALK_SECONDS_A_PIXEL = 0.005;
static const double STEP_SECONDS_A_NOTCH = 0.25, SPEED_UP_A_NOTCH = 1.25, ZOOM_A_NOTCH = 1.25;
static const double STEEPEST_PITCH = M_PI_2 - 0.001;
static const double SHORTEST = 1e-12, LONGEST = 1e15; /* Keep a speed or a pivot where it can be brought back. */
static const Vector ZERO = {0, 0, 0}, VERTICAL = {0, 1, 0};

static Vector add_scaled(Vector a, Vector b, double factor) {
    return (Vector){a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z};
}

static double dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Vector cross(Vector a, Vector b) {
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static Vector unit(Vector v) {
    return add_scaled(ZERO, v, 1 / sqrt(dot(v, v)));
}

static double clamp(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

/* Rodrigues' formula, about a unit axis. */
static Vector rotate(Vector v, Vector axis, double angle) {
    Vector turned = add_scaled(add_scaled(ZERO, v, cos(angle)), cross(axis, v), sin(angle));
    return add_scaled(turned, axis, dot(axis, v) * (1 - cos(angle)));
}

static Vector column(const double pose[3][4], int index) {
    return (Vector){pose[0][index], pose[1][index], pose[2][index]};
}

Controller controller_start(const double pose[3][4], double pivot_distance, double diagonal) {
    return (Controller){.eye = column(pose, 3),
                        .right = column(pose, 0),
                        .up = column(pose, 1),
                        .forward = add_scaled(ZERO, column(pose, 2), -1),
                        .pivot_distance = clamp(pivot_distance, SHORTEST, LONGEST),
                        .speed = (diagonal > 0 ? diagonal : 1) / SECONDS_TO_CROSS};
}

/* Adding 0 turns -0 into 0. */
static void set_column(double pose[3][4], int index, Vector v, double decimals) {
    double scale = pow(10, fmax(decimals, 0));
    pose[0][index] = round(v.x * scale) / scale + 0;
    pose[1][index] = round(v.y * scale) / scale + 0;
    pose[2][index] = round(v.z * scale) / scale + 0;
}

void controller_pose(const Controller *controller, double pose[3][4]) {
    const double decimals = 6;
    set_column(pose, 0, controller->right, decimals);
    set_column(pose, 1, controller->up, decimals);
    set_column(pose, 2, add_scaled(ZERO, controller->forward, -1), decimals);
    set_column(pose, 3, controller->eye, decimals - floor(log10(fmin(controller->pivot_distance, controller->speed))));
}

/* Level, and to the right of an unmirrored camera, even one that looks straight up or down. */
static Vector horizon(const Controller *controller) {
    Vector across = cross(controller->forward, VERTICAL);
    return unit(dot(across, across) > 1e-12 ? across : cross(controller->forward, controller->up));
}

static void spin(Controller *controller, Vector axis, double angle) {
    controller->right = unit(rotate(controller->right, axis, angle));
    controller->up = unit(rotate(controller->up, axis, angle));
    controller->forward = unit(rotate(controller->forward, axis, angle));
}

static void turn(Controller *controller, double dx, double dy) {
    bool is_mirrored = dot(controller->right, cross(controller->forward, controller->up)) < 0;
    double pitch = asin(clamp(controller->forward.y, -1, 1));
    double wanted = clamp(pitch - RADIANS_A_PIXEL * dy, -STEEPEST_PITCH, STEEPEST_PITCH);
    spin(controller, horizon(controller), wanted - pitch);
    spin(controller, VERTICAL, RADIANS_A_PIXEL * (is_mirrored ? dx : -dx));
}

static void move(Controller *controller, Vector direction, double distance) {
    controller->eye = add_scaled(controller->eye, direction, distance);
}

static void orbit(Controller *controller, double dx, double dy) {
    move(controller, controller->forward, controller->pivot_distance);
    turn(controller, dx, dy);
    move(controller, controller->forward, -controller->pivot_distance);
}

/* To six digits, so that it is short to print. */
static void zoom(Controller *controller, double factor) {
    double height = clamp(controller->view_height * factor, SHORTEST, LONGEST);
    double scale = pow(10, 5 - floor(log10(height)));
    controller->view_height = round(height * scale) / scale;
}

static void dolly(Controller *controller, double factor) {
    double distance = clamp(controller->pivot_distance * factor, SHORTEST, LONGEST);
    move(controller, controller->forward, controller->pivot_distance - distance);
    controller->pivot_distance = distance;
}

static void walk(Controller *controller, double dx, double dy) {
    turn(controller, dx, 0);
    move(controller, cross(VERTICAL, horizon(controller)), -dy * WALK_SECONDS_A_PIXEL * controller->speed);
}

bool controller_drag(Controller *controller, unsigned held, double dx, double dy, double pixel_width) {
    if (!(held & HELD_BUTTONS) || (dx == 0 && dy == 0))
        return false;
    if (held & HELD_MIDDLE || (held & HELD_LEFT && held & HELD_RIGHT)) {
        move(controller, controller->right, dx * pixel_width);
        move(controller, controller->up, -dy * pixel_width);
    } else if (held == (HELD_ALT | HELD_LEFT)) {
        orbit(controller, dx, dy);
    } else if (held == (HELD_ALT | HELD_RIGHT)) {
        (controller->view_height > 0 ? zoom : dolly)(controller, exp(-DOLLY_A_PIXEL * (dx - dy)));
    } else if (held == HELD_LEFT) {
        walk(controller, dx, dy);
    } else {
        turn(controller, dx, dy);
    }
    return true;
}

bool controller_scroll(Controller *controller, unsigned held, double notches) {
    if (held & HELD_RIGHT) {
        controller->speed = clamp(controller->speed * pow(SPEED_UP_A_NOTCH, notches), SHORTEST, LONGEST);
        return false;
    }
    if (controller->view_height > 0)
        zoom(controller, pow(ZOOM_A_NOTCH, -notches));
    else
        move(controller, controller->forward, notches * STEP_SECONDS_A_NOTCH * controller->speed);
    return notches != 0;
}

bool controller_fly(Controller *controller, unsigned held, Vector keys, double seconds) {
    Vector direction =
        add_scaled(add_scaled((Vector){0, keys.y, 0}, controller->right, keys.x), controller->forward, keys.z);
    if (!(held & HELD_RIGHT) || dot(direction, direction) < 1e-12 || seconds <= 0)
        return false;
    move(controller, unit(direction), controller->speed * seconds);
    return true;
}
