/* The camera under the user's hand, moved as in Unreal's viewport. It knows nothing of windows. */
#pragma once

#include <stdbool.h>

typedef struct Vector {
    double x, y, z;
} Vector;

/* Turns are about the world's +Y and the horizon, so a roll or a mirror that the camera starts with is kept. */
typedef struct Controller {
    Vector eye, right, up, forward;
    double pivot_distance; /* Along the view. */
    double speed;          /* Scene units a second. */
    double view_height;    /* Of an orthographic camera, which zooms where another would come closer. Otherwise 0. */
} Controller;

typedef enum Held {
    HELD_LEFT = 1 << 0,
    HELD_RIGHT = 1 << 1,
    HELD_MIDDLE = 1 << 2,
    HELD_ALT = 1 << 3,
    HELD_BUTTONS = HELD_LEFT | HELD_RIGHT | HELD_MIDDLE
} Held;

/* `pose` is camera to world in OpenGL's axes. The speed crosses `diagonal` in four seconds. */
Controller controller_start(const double pose[3][4], double pivot_distance, double diagonal);
/* Rounded far below what a pixel can show, so that it is short to print. */
void controller_pose(const Controller *controller, double pose[3][4]);

/* These say whether the camera moved. `held` is a set of Held. */

/* The pointer went right by dx and down by dy pixels, each of which is `pixel_width` wide at the pivot. */
bool controller_drag(Controller *controller, unsigned held, double dx, double dy, double pixel_width);
bool controller_scroll(Controller *controller, unsigned held, double notches);
/* Each of `keys` is -1, 0 or 1: x is to the right, y up the world and z along the view. */
bool controller_fly(Controller *controller, unsigned held, Vector keys, double seconds);
