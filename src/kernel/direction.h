/* Unit vectors: frames about them, compact codes for them, and warps from the unit square to them. */
#pragma once

#include "kernel/vec.h"

typedef struct Basis {
    Vec3 x, y, z;
} Basis;

/* Duff et al. 2017, "Building an Orthonormal Basis, Revisited". */
KERNEL Basis basis_about(Vec3 z) {
    float sign = copysignf(1.0f, z.z);
    float scale = -1.0f / (sign + z.z);
    float shear = z.x * z.y * scale;
    Basis basis = {vec3(1.0f + sign * z.x * z.x * scale, sign * shear, -sign * z.x),
                   vec3(shear, sign + z.y * z.y * scale, -z.y), z};
    return basis;
}

KERNEL Vec3 basis_to_local(Basis basis, Vec3 v) {
    return vec3(vec3_dot(v, basis.x), vec3_dot(v, basis.y), vec3_dot(v, basis.z));
}

KERNEL Vec3 basis_to_world(Basis basis, Vec3 v) {
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(basis.x, v.x), basis.y, v.y), basis.z, v.z);
}

KERNEL Vec2 octahedron_fold(Vec2 p) {
    return vec2(copysignf(1.0f - fabsf(p.y), p.x), copysignf(1.0f - fabsf(p.x), p.y));
}

/* To the square [-1, 1]^2. `v` may have any length but 0. */
KERNEL Vec2 octahedron_encode(Vec3 v) {
    float scale = 1.0f / vec3_sum(vec3_abs(v));
    Vec2 p = vec2(v.x * scale, v.y * scale);
    return v.z < 0.0f ? octahedron_fold(p) : p;
}

KERNEL Vec3 octahedron_decode(Vec2 p) {
    float z = 1.0f - fabsf(p.x) - fabsf(p.y);
    Vec2 xy = z < 0.0f ? octahedron_fold(p) : p;
    return vec3_normalize(vec3(xy.x, xy.y, z));
}

/* Sixteen bits a coordinate: within 1e-4 radians, and the axes are exact. */
KERNEL uint32_t direction_pack(Vec3 v) {
    Vec2 p = octahedron_encode(v);
    return (uint32_t)(p.x * 32767.0f + 32768.5f) | (uint32_t)(p.y * 32767.0f + 32768.5f) << 16;
}

KERNEL Vec3 direction_unpack(uint32_t code) {
    return octahedron_decode(vec2(((float)(code & 0xffffu) - 32768.0f) * (1.0f / 32767.0f),
                                  ((float)(code >> 16) - 32768.0f) * (1.0f / 32767.0f)));
}

/* sin(2 pi x) for x within a quarter of 0, by Taylor's series. Unlike the library's, a compiler can vectorize it. */
KERNEL float sine_of_turns(float x) {
    float s = x * x, s2 = s * s;
    float high = fmaf(fmaf(3.8199526f, s, -15.094643f), s2, fmaf(42.058694f, s, -76.705860f));
    return x * fmaf(fmaf(high, s, 81.605249f), s2, fmaf(-41.341702f, s, 6.2831853f));
}

/* The point `turns` of the way round a circle, from -x. The GPU's sine is accurate between -pi and pi. */
KERNEL Vec2 circle_point(float radius, float turns) {
    float x = turns - 0.5f, from_top = 0.25f - fabsf(x);
    float cosine = ON_GPU(cosf(2.0f * PI * x), sine_of_turns(from_top));
    float sine = ON_GPU(sinf(2.0f * PI * x), copysignf(sine_of_turns(0.25f - fabsf(from_top)), x));
    return vec2(radius * cosine, radius * sine);
}

/* The cosine and sine of an angle from 0 to pi. A small sine keeps all its digits. */
KERNEL Vec2 half_circle_point(float angle) {
    return vec2(ON_GPU(cosf(angle), sine_of_turns((0.5f * PI - angle) * (0.5f * INV_PI))),
                ON_GPU(sinf(angle), sine_of_turns(float_min(angle, PI - angle) * (0.5f * INV_PI))));
}

KERNEL Vec2 disk_sample(Vec2 u) {
    return circle_point(sqrtf(u.x), u.y);
}

/* About +z, with density z / pi. */
KERNEL Vec3 cosine_sample(Vec2 u) {
    Vec2 p = disk_sample(u);
    return vec3(p.x, p.y, sqrtf(1.0f - u.x));
}

/* Uniform over the cap about +z that reaches down to z = 1 - `height`, whose solid angle is 2 pi `height`. */
KERNEL Vec3 cap_sample(float height, Vec2 u) {
    float drop = u.x * height;
    Vec2 p = circle_point(safe_sqrt(drop * (2.0f - drop)), u.y);
    return vec3(p.x, p.y, 1.0f - drop);
}

/* Uniform weights of a triangle's second and third corners. */
KERNEL Vec2 triangle_sample(Vec2 u) {
    float reach = sqrtf(u.x);
    return vec2(reach * (1.0f - u.y), reach * u.y);
}
