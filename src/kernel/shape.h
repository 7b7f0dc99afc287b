/* Analytic spheres and cubes, in object space. A hit on a sphere stores its octahedral direction in u and v. A hit on
 * a cube stores its face in `triangle` (twice the axis, plus 1 on the positive side) and the next two coordinates. */
#pragma once

#include "kernel/direction.h"
#include "kernel/geometry.h"

#define SHAPE_RADIUS 0.5f

/* Where a ray crosses a surface, before any rule has accepted it. */
typedef struct Crossing {
    float t; /* Not positive for a miss. */
    Vec2 uv;
    uint32_t triangle;
    bool back;
} Crossing;

KERNEL Crossing crossing_none(void) {
    Crossing crossing = {-1.0f, vec2(0.0f, 0.0f), 0, false};
    return crossing;
}

/* Cycles the coordinates so that `axis` comes first. */
KERNEL Vec3 axis_first(Vec3 v, uint32_t axis) {
    return axis == 0 ? v : axis == 1 ? vec3(v.y, v.z, v.x) : vec3(v.z, v.x, v.y);
}

KERNEL Vec3 axis_restore(Vec3 v, uint32_t axis) {
    return axis == 0 ? v : axis == 1 ? vec3(v.z, v.x, v.y) : vec3(v.y, v.z, v.x);
}

KERNEL uint32_t largest_axis(Vec3 v) {
    return v.x >= v.y && v.x >= v.z ? 0u : v.y >= v.z ? 1u : 2u;
}

/* Finite for a component of 0, so that no slab test meets 0 x infinity. */
KERNEL Vec3 safe_reciprocal(Vec3 v) {
    const float tiny = 1e-20f;
    return vec3(1.0f / copysignf(float_max(fabsf(v.x), tiny), v.x), 1.0f / copysignf(float_max(fabsf(v.y), tiny), v.y),
                1.0f / copysignf(float_max(fabsf(v.z), tiny), v.z));
}

/* Works from the ray's point nearest the centre, which keeps its precision for a small, far sphere (Haines et al.,
 * Ray Tracing Gems, chapter 7). */
KERNEL Crossing sphere_cross(Vec3 origin, Vec3 direction) {
    float inverse_square = 1.0f / vec3_dot(direction, direction);
    float middle = -vec3_dot(origin, direction) * inverse_square;
    Vec3 nearest = vec3_add_scaled(origin, direction, middle);
    float inside = square(SHAPE_RADIUS) - vec3_dot(nearest, nearest);
    if (!(inside > 0.0f))
        return crossing_none();

    float half_chord = sqrtf(inside * inverse_square);
    bool back = vec3_dot(origin, origin) <= square(SHAPE_RADIUS);
    float step = back ? half_chord : -half_chord;
    /* The side is decided by the origin alone, so a root that rounding has put just behind it still counts. */
    float t = back || middle > 0.0f ? float_max(middle + step, 1e-30f) : -1.0f;
    Crossing crossing = {t, octahedron_encode(vec3_add_scaled(nearest, direction, step)), 0, back};
    return crossing;
}

KERNEL Crossing cube_cross(Vec3 origin, Vec3 direction) {
    Vec3 inverse = safe_reciprocal(direction);
    Vec3 low = vec3_mul(vec3_sub(vec3_all(-SHAPE_RADIUS), origin), inverse);
    Vec3 high = vec3_mul(vec3_sub(vec3_all(SHAPE_RADIUS), origin), inverse);
    Vec3 entries = vec3_min(low, high), negated_exits = vec3_negate(vec3_max(low, high));
    float entry = vec3_largest(entries), exit = -vec3_largest(negated_exits);
    if (!(entry <= exit))
        return crossing_none();

    bool back = entry <= 0.0f;
    float t = back ? exit : entry;
    uint32_t axis = largest_axis(back ? negated_exits : entries);
    Vec3 point = axis_first(vec3_add_scaled(origin, direction, t), axis);
    bool positive = (axis_first(inverse, axis).x > 0.0f) == back;
    Vec2 uv =
        vec2(float_clamp(point.y, -SHAPE_RADIUS, SHAPE_RADIUS), float_clamp(point.z, -SHAPE_RADIUS, SHAPE_RADIUS));
    Crossing crossing = {t, uv, 2 * axis + positive, back};
    return crossing;
}

/* `origin` and `direction` are in world space. */
KERNEL Crossing shape_cross(const Instance *instance, uint32_t flags, Vec3 origin, Vec3 direction) {
    Affine to_object = LOAD(&instance->to_object);
    Vec3 start = affine_point(to_object, origin), heading = affine_vector(to_object, direction);
    return flags & INSTANCE_SPHERE ? sphere_cross(start, heading) : cube_cross(start, heading);
}

KERNEL void shape_point(uint32_t flags, Hit hit, Vec3 *point, Vec3 *normal) {
    if (flags & INSTANCE_SPHERE) {
        *normal = octahedron_decode(vec2(hit.u, hit.v));
        *point = vec3_scale(*normal, SHAPE_RADIUS);
    } else {
        float side = hit.triangle & 1 ? 1.0f : -1.0f;
        *normal = axis_restore(vec3(side, 0.0f, 0.0f), hit.triangle / 2);
        *point = axis_restore(vec3(side * SHAPE_RADIUS, hit.u, hit.v), hit.triangle / 2);
    }
}

/* A box in the world that holds every crossing that shape_cross can find, rounding included. */
KERNEL void shape_bounds(const Instance *instance, Vec3 *low, Vec3 *high) {
    Affine m = instance->to_world;
    Vec3 centre = affine_translation(m), outer = affine_magnitude(m, vec3_all(SHAPE_RADIUS));
    Vec3 x = vec4_xyz(m.x), y = vec4_xyz(m.y), z = vec4_xyz(m.z);
    Vec3 span = instance->flags & INSTANCE_SPHERE
                    ? vec3(vec3_length(x), vec3_length(y), vec3_length(z))
                    : vec3(vec3_sum(vec3_abs(x)), vec3_sum(vec3_abs(y)), vec3_sum(vec3_abs(z)));
    Vec3 reach = vec3_add_scaled(vec3_all(0x1p-19f * vec3_largest(outer)), span, SHAPE_RADIUS);
    *low = vec3_sub(centre, reach);
    *high = vec3_add(centre, reach);
}
