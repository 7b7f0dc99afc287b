/* Small scenes, and pictures of them through the public API. */
#pragma once

#include "support/workspace.h"

#include <fluence/fluence.h>

enum {
    SIDE = 24,
    VALUE_COUNT = 3 * SIDE * SIDE
};

typedef struct Pixels {
    float values[VALUE_COUNT];
} Pixels;

/* A square from -1 to 1 in x and y that faces +z: its positions, indices and UVs. */
extern const float SQUARE_POSITIONS[12], SQUARE_UVS[8];
extern const uint32_t SQUARE_INDICES[6];
/* Writes square.bin, and at `path` a glTF with these members, in single quotes. Accessors 0 to 2 hold those arrays;
 * 3 and 4 are the times 0 and 1, and two translations. */
void write_square_gltf(const char *path, const char *members);

/* Fails the test, with the report's error, if the scene is NULL. */
Pixels picture_of(const fluence_scene *scene, const fluence_report *loading);
/* The mean absolute difference, over the mean of `a`, which must not be black. */
double relative_difference(const Pixels *a, const Pixels *b);
