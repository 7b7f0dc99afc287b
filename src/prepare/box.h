/* Boxes in four-lane vectors, since building a tree is mostly their unions. */
#pragma once

#include "kernel/vec.h"

#include <float.h>
#include <xmmintrin.h>

/* x, y, z and a lane that is ignored. */
typedef float Lanes __attribute__((vector_size(16)));
typedef int32_t IntLanes __attribute__((vector_size(16)));

typedef struct Box {
    Lanes low, high;
} Box;

static inline Lanes lanes_all(float value) {
    return (Lanes){value, value, value, value};
}

static inline Lanes lanes_from_vec3(Vec3 v) {
    return (Lanes){v.x, v.y, v.z, 0};
}

static inline Vec3 lanes_to_vec3(Lanes v) {
    return vec3(v[0], v[1], v[2]);
}

/* Both return `b` where `a` is NaN. */
static inline Lanes lanes_min(Lanes a, Lanes b) {
    return _mm_min_ps(a, b);
}

static inline Lanes lanes_max(Lanes a, Lanes b) {
    return _mm_max_ps(a, b);
}

static inline Lanes lanes_clamp(Lanes v, Lanes low, Lanes high) {
    return lanes_min(lanes_max(v, low), high);
}

static inline Lanes lanes_abs(Lanes v) {
    return (Lanes)((IntLanes)v & INT32_MAX);
}

/* Reads 16 bytes that start with a Vec3. What follows it is dropped: as a float it could be a slow denormal. */
static inline Lanes lanes_load(const void *record) {
    IntLanes bits;
    memcpy(&bits, record, sizeof bits);
    return (Lanes)(bits & (IntLanes){-1, -1, -1, 0});
}

static inline Box box_empty(void) {
    return (Box){lanes_all(INFINITY), lanes_all(-INFINITY)};
}

static inline Box box_union(Box a, Box b) {
    return (Box){lanes_min(a.low, b.low), lanes_max(a.high, b.high)};
}

static inline Box box_with_point(Box box, Lanes point) {
    return box_union(box, (Box){point, point});
}

/* The part of `box` within `limit`, or a flat box on the side of `limit` if there is none. */
static inline Box box_clamp(Box box, Box limit) {
    Lanes low = lanes_clamp(box.low, limit.low, limit.high);
    return (Box){low, lanes_clamp(box.high, low, limit.high)};
}

static inline Box box_finite(Box box) {
    return box_clamp(box, (Box){lanes_all(-FLT_MAX), lanes_all(FLT_MAX)});
}

/* Grows by at least `margin` on each side, whatever the rounding. */
static inline Box box_padded(Box box, Lanes margin) {
    Lanes safe_margin = margin * (1 + 0x1p-20f);
    return box_finite((Box){box.low - (safe_margin + lanes_abs(box.low) * 0x1p-23f),
                            box.high + (safe_margin + lanes_abs(box.high) * 0x1p-23f)});
}

static inline Lanes box_center(Box box) {
    return box.low * 0.5f + box.high * 0.5f;
}

/* Half the surface: only ratios matter. */
static inline float box_area(Box box) {
    Lanes size = box.high - box.low;
    Lanes faces = size * __builtin_shufflevector(size, size, 1, 2, 0, 3);
    return faces[0] + faces[1] + faces[2];
}
