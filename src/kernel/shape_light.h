/* Sampling spheres and cubes as lights, from outside; from inside, scattered rays find them at once. The work is done
 * in object space, where an ellipsoid is a sphere and a box is a cube. */
#pragma once

#include "kernel/sampler.h"
#include "kernel/shape.h"

/* 1 - cos of the half angle that the sphere fills from `from`, or 0 from inside. */
KERNEL float sphere_cap_height(Vec3 from) {
    float sine_squared = square(SHAPE_RADIUS) / vec3_dot(from, from);
    return sine_squared < 1.0f ? sine_squared / (1.0f + sqrtf(1.0f - sine_squared)) : 0.0f;
}

/* Uniform over the cone of directions. Returns the hit's coordinates. */
KERNEL Vec2 sphere_sample_visible(Vec3 from, Vec2 u) {
    float distance = vec3_length(from);
    Vec3 heading = cap_sample(sphere_cap_height(from), u);
    /* The point's angle at the centre, by the law of sines, which keeps its precision far away. */
    float sine = sqrtf(square(heading.x) + square(heading.y));
    float reach = distance / SHAPE_RADIUS, incidence = safe_sqrt(1.0f - square(sine * reach));
    float outward = reach * heading.z - incidence;
    Vec3 point = vec3(heading.x * outward, heading.y * outward, incidence * heading.z + square(sine) * reach);
    return octahedron_encode(basis_to_world(basis_about(vec3_scale(from, 1.0f / distance)), point));
}

/* How far `from` stands in front of the face that it sees on each axis, or 0. In the world this is proportional to
 * the face's area times its cosine. */
KERNEL Vec3 cube_face_weights(Vec3 from) {
    return vec3_max(vec3_sub(vec3_abs(from), vec3_all(SHAPE_RADIUS)), vec3_all(0.0f));
}

KERNEL Hit shape_sample_visible(uint32_t instance, uint32_t flags, Vec3 from, Vec2 u) {
    if (flags & INSTANCE_SPHERE)
        return hit_at(instance, 0, sphere_sample_visible(from, u));
    Vec3 weights = cube_face_weights(from);
    uint32_t axis = 0;
    if (choose((weights.y + weights.z) / vec3_sum(weights), &u.x))
        axis = choose(weights.z / (weights.y + weights.z), &u.x) ? 2 : 1;
    return hit_at(instance, 2 * axis + (axis_first(from, axis).x > 0.0f), vec2(u.x - 0.5f, u.y - 0.5f));
}

/* The density, over solid angle in the world, of sampling the point `to` as seen from `from`. A linear map M takes a
 * solid angle about the unit vector d to |det M| / |M d|^3 of it. */
KERNEL float shape_light_pdf(uint32_t flags, Affine to_object, Vec3 from, Vec3 to) {
    Vec3 local = affine_point(to_object, from), offset = vec3_sub(to, from);
    float distance = vec3_length(offset);
    float scale = distance, measure = vec3_sum(cube_face_weights(local));
    if (flags & INSTANCE_SPHERE) {
        scale = distance / vec3_length(affine_vector(to_object, offset));
        measure = 2.0f * PI * sphere_cap_height(local);
    }
    Vec3 x = vec3_scale(vec4_xyz(to_object.x), scale), y = vec3_scale(vec4_xyz(to_object.y), scale);
    float stretch = fabsf(vec3_dot(vec3_cross(x, y), vec3_scale(vec4_xyz(to_object.z), scale)));
    return measure > 0.0f ? stretch / measure : 0.0f;
}
