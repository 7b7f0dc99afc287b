/* A scene on the device under test, for tracing chosen segments. */
#pragma once

#include "device/device.h"
#include "support/random.h"
#include "support/rendering.h"

enum {
    RIG_CAPACITY = 1 << 15
};

typedef struct Rig {
    Scene *scene;
    PreparedScene prepared; /* In the scene's own coordinates, however far from the origin. */
    Frame frame;
    uint32_t count;
    Path paths[RIG_CAPACITY];
    Hit hits[RIG_CAPACITY];
} Rig;

/* For cmocka_run_group_tests. Each test's state is then the Rig. */
int rig_open(void **state);
int rig_close(void **state);

/* Takes over the scene, in place of the last one and its rays. Unless `flatten`, meshes used twice are shared. */
void rig_load(Rig *rig, Scene *scene, bool flatten);
/* `direction` may have any length. */
void rig_add_ray(Rig *rig, Point origin, Point direction, bool from_camera);
/* Fills `hits`. */
void rig_trace(Rig *rig);
Ray rig_ray(const Rig *rig, uint32_t index);

/* The point and the normal of a hit. */
SurfacePoint rig_surface(const Rig *rig, Hit hit);
/* Corner 0, 1 or 2 of a hit's triangle, in the world. */
Point rig_corner(const Rig *rig, Hit hit, int corner);
Transform affine_to_transform(Affine affine);

/* Turned anyhow and perhaps mirrored. Each axis is scaled by `size`, and then down by up to `unevenness`. */
Transform random_placement(Rng *rng, Point centre, double size, double unevenness);
