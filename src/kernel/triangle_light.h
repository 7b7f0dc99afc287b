/* Sampling a triangle as a light: by solid angle where it looms large, and otherwise by area, which is cheaper and
 * then as good. */
#pragma once

#include "kernel/direction.h"
#include "kernel/light_data.h"

/* In area over squared distance. */
#define TRIANGLE_LOOMS 0.1f

/* A triangle as one point sees it. */
typedef struct TriangleView {
    Vec3 a, b, c;      /* From the point to the corners. */
    Vec3 twice_area;   /* Along the front's normal. */
    float volume;      /* Six times that of the pyramid from the point; 0 if the point gets no light. */
    float solid_angle; /* 0 unless it looms. */
} TriangleView;

/* Van Oosterom and Strackee 1983. */
KERNEL float triangle_solid_angle(const TriangleView *view) {
    float a = vec3_length(view->a), b = vec3_length(view->b), c = vec3_length(view->c);
    return 2.0f * angle_of(view->volume, a * b * c + vec3_dot(view->a, view->b) * c + vec3_dot(view->b, view->c) * a +
                                             vec3_dot(view->c, view->a) * b);
}

KERNEL TriangleView triangle_view(const Light *light, Vec3 from) {
    TriangleView view;
    view.a = vec3_sub(light->a, from);
    view.b = vec3_sub(light->b, from);
    view.c = vec3_sub(light->c, from);
    view.twice_area = vec3_cross(vec3_sub(light->b, light->a), vec3_sub(light->c, light->a));
    float volume = -vec3_dot(view.twice_area, view.a);
    view.volume = light->flags & LIGHT_DOUBLE_SIDED ? fabsf(volume) : float_max(volume, 0.0f);

    Vec3 middle = vec3_scale(vec3_add(vec3_add(view.a, view.b), view.c), 1.0f / 3.0f);
    float square_distance = vec3_dot(middle, middle), area = 0.5f * vec3_length(view.twice_area);
    /* Edge on, the spherical triangle is too thin for floats. */
    bool looms = area > TRIANGLE_LOOMS * square_distance && view.volume > 1e-3f * area * sqrtf(square_distance);
    view.solid_angle = looms ? triangle_solid_angle(&view) : 0.0f;
    return view;
}

/* Arvo 1995: the first number cuts off that share of the solid angle along the edge from a to c, and the second picks
 * a point of the cut. The cut is found by solving the formula above for the tangent of half the arc. */
KERNEL Vec3 spherical_triangle_sample(const TriangleView *view, Vec2 u) {
    Vec3 a = vec3_normalize(view->a), b = vec3_normalize(view->b);
    Vec3 edge = vec3_sub(view->c, view->a);
    Vec3 onward = vec3_normalize(vec3_add_scaled(edge, a, -vec3_dot(edge, a)));
    Vec2 half_part = half_circle_point(0.5f * u.x * view->solid_angle);
    float rise = (1.0f + vec3_dot(a, b)) * half_part.y;
    float run = fabsf(vec3_dot(vec3_cross(a, b), onward)) * half_part.x - vec3_dot(b, onward) * half_part.y;
    Vec3 end = vec3_normalize(vec3_add_scaled(vec3_scale(a, square(run) - square(rise)), onward, 2.0f * rise * run));

    Vec3 chord = vec3_sub(end, b);
    float whole_drop = 0.5f * vec3_dot(chord, chord), drop = u.y * whole_drop;
    float sideways = safe_sqrt(u.y * (2.0f - drop) / (2.0f - whole_drop));
    return vec3_add_scaled(vec3_scale(b, 1.0f - drop), vec3_add_scaled(chord, b, whole_drop), sideways);
}

/* The weights of the second and third corners at the sampled point. */
KERNEL Vec2 triangle_view_sample(const TriangleView *view, Vec2 u) {
    if (!(view->solid_angle > 0.0f))
        return triangle_sample(u);
    Vec3 direction = spherical_triangle_sample(view, u);
    Vec3 across = vec3_scale(vec3_cross(view->a, direction), 1.0f / vec3_dot(view->twice_area, direction));
    float second = saturate(vec3_dot(across, vec3_sub(view->c, view->a)));
    return vec2(second, float_clamp(-vec3_dot(across, vec3_sub(view->b, view->a)), 0.0f, 1.0f - second));
}

/* Over solid angle, for a point of the triangle that is `distance` away. */
KERNEL float triangle_view_pdf(const TriangleView *view, float distance) {
    if (view->solid_angle > 0.0f)
        return 1.0f / view->solid_angle;
    return view->volume > 0.0f ? 2.0f * square(distance) * (distance / view->volume) : 0.0f;
}
