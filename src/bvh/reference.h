/* What the builder sorts: boxes round primitives, or round the pieces that spatial splits cut triangles into. */
#pragma once

#include "kernel/geometry.h"
#include "prepare/box.h"

typedef struct Reference {
    alignas(16) Vec3 low;
    uint32_t primitive; /* A triangle, or Geometry.triangle_count plus an instance. */
    Vec3 high;
    float margin; /* Added round the box once it is a leaf. */
} Reference;

typedef struct Corners {
    Lanes at[3];
} Corners;

static inline Box reference_box(const Reference *reference) {
    return (Box){lanes_load(&reference->low), lanes_load(&reference->high)};
}

static inline Reference reference_make(Box box, uint32_t primitive, float margin) {
    return (Reference){lanes_to_vec3(box.low), primitive, lanes_to_vec3(box.high), margin};
}

static inline Corners triangle_corners(const Geometry *geometry, uint32_t index) {
    Triangle triangle = geometry->triangles[index];
    const Vertex *vertices = geometry->vertices;
    return (Corners){
        {lanes_load(&vertices[triangle.a]), lanes_load(&vertices[triangle.b]), lanes_load(&vertices[triangle.c])}};
}

Reference reference_to_triangle(const Geometry *geometry, uint32_t index);
/* For a sphere, a cube, or a shared mesh that lies within the union of `parts`, in object space. */
Reference reference_to_instance(const Geometry *geometry, uint32_t index, const Box *parts, uint32_t part_count);

/* Cuts the part of a triangle that lies in `box` with a plane. `margin` is that of its reference. */
static inline void triangle_cut(const Corners *corners, Box box, float margin, int axis, float plane, Box pieces[2]) {
    Box below = box_empty(), above = box_empty();
    for (int i = 0; i < 3; i++) {
        Lanes from = corners->at[i], to = corners->at[i == 2 ? 0 : i + 1];
        float start = corners->at[i][axis], stop = corners->at[i == 2 ? 0 : i + 1][axis];
        if (start < plane)
            below = box_with_point(below, from);
        else
            above = box_with_point(above, from);
        if ((start < plane) != (stop < plane)) {
            Lanes crossing = from + (to - from) * ((plane - start) / (stop - start));
            /* Five roundings scale with the edge, which the margin covers, and two with the position. */
            Lanes error = margin + lanes_abs(crossing) * 0x1p-22f;
            Box around = {crossing - error, crossing + error};
            below = box_union(below, around);
            above = box_union(above, around);
        }
    }
    IntLanes on_axis = (IntLanes){0, 1, 2, 3} == axis;
    IntLanes wall = (IntLanes)lanes_clamp(lanes_all(plane), box.low, box.high) & on_axis;
    pieces[0] = box_clamp(below, (Box){box.low, (Lanes)(wall | ((IntLanes)box.high & ~on_axis))});
    pieces[1] = box_clamp(above, (Box){(Lanes)(wall | ((IntLanes)box.low & ~on_axis)), box.high});
}
