#include "bvh/reference.h"

/* The intersection tests move a surface by a few units in the last place of its primitive's size. */
static float margin_for(Box box) {
    return float_max(vec3_largest(lanes_to_vec3(box.high * 0x1p-21f - box.low * 0x1p-21f)), FLT_MIN);
}

Reference reference_to_triangle(const Geometry *geometry, uint32_t index) {
    Corners corners = triangle_corners(geometry, index);
    Box box =
        box_finite(box_with_point(box_with_point((Box){corners.at[0], corners.at[0]}, corners.at[1]), corners.at[2]));
    return reference_make(box, index, margin_for(box));
}

static Box box_around(Lanes center, Lanes reach, Lanes magnitude) {
    /* Covers the rounding here, and that between to_world and the to_object that rays go through. */
    return box_padded((Box){center - reach, center + reach}, magnitude * 0x1p-21f);
}

static Box transformed_box(const Affine *m, Box box) {
    Lanes columns[3] = {{m->x.x, m->y.x, m->z.x}, {m->x.y, m->y.y, m->z.y}, {m->x.z, m->y.z, m->z.z}};
    Lanes middle = box_center(box), half = box.high * 0.5f - box.low * 0.5f;
    Lanes center = lanes_from_vec3(affine_translation(*m)), reach = {0}, magnitude = lanes_abs(center);
    for (int axis = 0; axis < 3; axis++) {
        center += columns[axis] * middle[axis];
        reach += lanes_abs(columns[axis]) * half[axis];
        magnitude += lanes_abs(columns[axis] * middle[axis]);
    }
    return box_around(center, reach, magnitude + reach);
}

static float sphere_reach(Vec4 row) {
    return (float)(0.5 * sqrt((double)row.x * row.x + (double)row.y * row.y + (double)row.z * row.z));
}

static Box ellipsoid_box(const Affine *m) {
    Lanes center = lanes_from_vec3(affine_translation(*m));
    Lanes reach = {sphere_reach(m->x), sphere_reach(m->y), sphere_reach(m->z)};
    return box_around(center, reach, lanes_abs(center) + reach);
}

Reference reference_to_instance(const Geometry *geometry, uint32_t index, const Box *parts, uint32_t part_count) {
    const Instance *instance = &geometry->instances[index];
    Box box = box_empty();
    if (instance->flags & INSTANCE_SPHERE)
        box = ellipsoid_box(&instance->to_world);
    else if (instance->flags & INSTANCE_CUBE)
        box = transformed_box(&instance->to_world, (Box){lanes_all(-0.5f), lanes_all(0.5f)});
    else
        for (uint32_t i = 0; i < part_count; i++)
            box = box_union(box, transformed_box(&instance->to_world, parts[i]));
    return reference_make(box, geometry->triangle_count + index, margin_for(box));
}
