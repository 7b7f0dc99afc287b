/* Points and affine maps in double precision, so that a scene far from the origin loses nothing before it is
 * recentred for the kernel. */
#pragma once

#include <stdbool.h>

#define RADIANS_PER_DEGREE (3.14159265358979323846 / 180)

typedef struct Point {
    double x, y, z;
} Point;

/* A 3x4 matrix, by rows, that acts on column vectors. */
typedef struct Transform {
    double m[3][4];
} Transform;

static inline Point point_from_array(const double xyz[3]) {
    return (Point){xyz[0], xyz[1], xyz[2]};
}

static inline Point point_add_scaled(Point a, Point b, double factor) {
    return (Point){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline Point point_sub(Point a, Point b) {
    return point_add_scaled(a, b, -1);
}

static inline double point_dot(Point a, Point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Point point_cross(Point a, Point b) {
    return (Point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Columns 0 to 2 are the images of the axes, and column 3 is the translation. */
static inline Point transform_column(const Transform *t, int column) {
    return (Point){t->m[0][column], t->m[1][column], t->m[2][column]};
}

static inline Point transform_vector(const Transform *t, Point v) {
    return (Point){t->m[0][0] * v.x + t->m[0][1] * v.y + t->m[0][2] * v.z,
                   t->m[1][0] * v.x + t->m[1][1] * v.y + t->m[1][2] * v.z,
                   t->m[2][0] * v.x + t->m[2][1] * v.y + t->m[2][2] * v.z};
}

static inline Point transform_point(const Transform *t, Point p) {
    return point_add_scaled(transform_vector(t, p), transform_column(t, 3), 1);
}

double point_length(Point v);
/* `fallback` for a vector with no length, or so little that its square loses digits. */
Point point_normalize_or(Point v, Point fallback);

Transform transform_identity(void);
Transform transform_from_columns(Point x, Point y, Point z, Point translation);
/* Scales, turns by the quaternion x, y, z, w (of any length), then moves. */
Transform transform_from_trs(Point translation, const double rotation[4], Point scale);
/* `inner` first. */
Transform transform_compose(const Transform *outer, const Transform *inner);
double transform_determinant(const Transform *t);
/* Carries normals as the inverse transpose does, up to a positive factor, and exists for flattening maps too. */
Transform transform_for_normals(const Transform *t);
/* False if there is no finite inverse. */
bool transform_invert(const Transform *t, Transform *inverse);
