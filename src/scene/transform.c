#include "scene/transform.h"

#include <math.h>

static Point point_scale(Point v, double factor) {
    return (Point){v.x * factor, v.y * factor, v.z * factor};
}

double point_length(Point v) {
    return sqrt(point_dot(v, v));
}

Point point_normalize_or(Point v, Point fallback) {
    return isnormal(point_dot(v, v)) ? point_scale(v, 1 / point_length(v)) : fallback;
}

Transform transform_identity(void) {
    return (Transform){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}

Transform transform_from_columns(Point x, Point y, Point z, Point translation) {
    return (Transform){
        {{x.x, y.x, z.x, translation.x}, {x.y, y.y, z.y, translation.y}, {x.z, y.z, z.z, translation.z}}};
}

Transform transform_from_trs(Point translation, const double rotation[4], Point scale) {
    double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    double norm = x * x + y * y + z * z + w * w;
    double s = isnormal(norm) ? 2 / norm : 0;
    Point right = {1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)};
    Point up = {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)};
    Point back = {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)};
    return transform_from_columns(point_scale(right, scale.x), point_scale(up, scale.y), point_scale(back, scale.z),
                                  translation);
}

Transform transform_compose(const Transform *outer, const Transform *inner) {
    return transform_from_columns(
        transform_vector(outer, transform_column(inner, 0)), transform_vector(outer, transform_column(inner, 1)),
        transform_vector(outer, transform_column(inner, 2)), transform_point(outer, transform_column(inner, 3)));
}

double transform_determinant(const Transform *t) {
    return point_dot(transform_column(t, 0), point_cross(transform_column(t, 1), transform_column(t, 2)));
}

static Transform scaled_cofactors(const Transform *t, double factor) {
    Point x = transform_column(t, 0), y = transform_column(t, 1), z = transform_column(t, 2);
    return transform_from_columns(point_scale(point_cross(y, z), factor), point_scale(point_cross(z, x), factor),
                                  point_scale(point_cross(x, y), factor), (Point){0});
}

Transform transform_for_normals(const Transform *t) {
    return scaled_cofactors(t, transform_determinant(t) < 0 ? -1 : 1);
}

bool transform_invert(const Transform *t, Transform *inverse) {
    double determinant = transform_determinant(t);
    if (!isnormal(determinant))
        return false;
    Transform transposed = scaled_cofactors(t, 1 / determinant);
    Point translation = transform_column(t, 3);
    for (int row = 0; row < 3; row++) {
        Point axis = transform_column(&transposed, row);
        inverse->m[row][0] = axis.x;
        inverse->m[row][1] = axis.y;
        inverse->m[row][2] = axis.z;
        inverse->m[row][3] = -point_dot(axis, translation);
    }
    return true;
}
