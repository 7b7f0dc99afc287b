/* Scalars, vectors and affine maps in single precision. Colours are Vec3 too. */
#pragma once

#include "kernel/compat.h"

#define PI 3.14159265358979323846f
#define INV_PI 0.31830988618379067154f
#define UNIT_ROUNDOFF 5.9604645e-8f /* 2^-24: the largest relative error of one float operation. */
#define BELOW_ONE 0.99999994f
/* Light and texture coordinates stop here, where a few can still be summed and a GPU can still divide by one. */
#define LARGEST_VALUE 1e37f

typedef struct Vec2 {
    float x, y;
} Vec2;

typedef struct Vec3 {
    float x, y, z;
} Vec3;

typedef struct Vec4 {
    alignas(16) float x;
    float y, z, w;
} Vec4;

/* The rows of a 3x4 matrix that acts on column vectors. */
typedef struct Affine {
    Vec4 x, y, z;
} Affine;

KERNEL float square(float value) {
    return value * value;
}

KERNEL float float_clamp(float value, float low, float high) {
    return float_min(float_max(value, low), high);
}

KERNEL float float_at_most(float value, float limit) {
    return value > limit ? limit : value;
}

KERNEL float saturate(float value) {
    return float_clamp(value, 0.0f, 1.0f);
}

KERNEL float float_mix(float a, float b, float share) {
    return a + share * (b - a);
}

KERNEL float safe_sqrt(float value) {
    return sqrtf(float_max(value, 0.0f));
}

KERNEL float inverse_sqrt(float value) {
    return ON_GPU(rsqrtf(value), 1.0f / sqrtf(value));
}

/* atan2 within 4e-7, in a third of the library's time. The polynomial is Abramowitz and Stegun's 4.4.49. */
KERNEL float angle_of(float y, float x) {
    float larger = float_max(fabsf(x), fabsf(y));
    float t = larger > 0.0f ? float_min(fabsf(x), fabsf(y)) / larger : 0.0f, s = t * t, s2 = s * s;
    float low = fmaf(fmaf(-0.1420889944f, s, 0.1999355085f), s2, fmaf(-0.3333314528f, s, 1.0f));
    float high = fmaf(fmaf(0.0028662257f, s2, fmaf(-0.0161657367f, s, 0.0429096138f)), s2,
                      fmaf(-0.0752896400f, s, 0.1065626393f));
    float angle = t * fmaf(high, s2 * s2, low);
    angle = fabsf(y) > fabsf(x) ? 0.5f * PI - angle : angle;
    return copysignf(x < 0.0f ? PI - angle : angle, y);
}

KERNEL uint32_t uint_min(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

KERNEL uint32_t uint_max(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

/* a b - c d within 1.5 ulp, so with the exact sign (Kahan). */
KERNEL float difference_of_products(float a, float b, float c, float d) {
    float cd = rounded_product(c, d);
    return fmaf(a, b, -cd) + fmaf(-c, d, cd);
}

KERNEL Vec2 vec2(float x, float y) {
    Vec2 v = {x, y};
    return v;
}

KERNEL Vec3 vec3(float x, float y, float z) {
    Vec3 v = {x, y, z};
    return v;
}

KERNEL Vec4 vec4(float x, float y, float z, float w) {
    Vec4 v = {x, y, z, w};
    return v;
}

KERNEL Vec3 vec3_all(float value) {
    return vec3(value, value, value);
}

KERNEL Vec3 vec4_xyz(Vec4 v) {
    return vec3(v.x, v.y, v.z);
}

KERNEL Vec4 vec4_mul(Vec4 a, Vec4 b) {
    return vec4(a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w);
}

KERNEL Vec4 vec4_mix(Vec4 a, Vec4 b, float share) {
    return vec4(float_mix(a.x, b.x, share), float_mix(a.y, b.y, share), float_mix(a.z, b.z, share),
                float_mix(a.w, b.w, share));
}

KERNEL Vec3 vec3_add(Vec3 a, Vec3 b) {
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

KERNEL Vec3 vec3_sub(Vec3 a, Vec3 b) {
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

KERNEL Vec3 vec3_mul(Vec3 a, Vec3 b) {
    return vec3(a.x * b.x, a.y * b.y, a.z * b.z);
}

KERNEL Vec3 vec3_scale(Vec3 v, float factor) {
    return vec3(v.x * factor, v.y * factor, v.z * factor);
}

KERNEL Vec3 vec3_negate(Vec3 v) {
    return vec3(-v.x, -v.y, -v.z);
}

/* a + b factor */
KERNEL Vec3 vec3_add_scaled(Vec3 a, Vec3 b, float factor) {
    return vec3(fmaf(b.x, factor, a.x), fmaf(b.y, factor, a.y), fmaf(b.z, factor, a.z));
}

KERNEL Vec3 vec3_mix(Vec3 a, Vec3 b, float share) {
    return vec3_add_scaled(a, vec3_sub(b, a), share);
}

KERNEL Vec3 vec3_abs(Vec3 v) {
    return vec3(fabsf(v.x), fabsf(v.y), fabsf(v.z));
}

KERNEL Vec3 vec3_min(Vec3 a, Vec3 b) {
    return vec3(float_min(a.x, b.x), float_min(a.y, b.y), float_min(a.z, b.z));
}

KERNEL Vec3 vec3_max(Vec3 a, Vec3 b) {
    return vec3(float_max(a.x, b.x), float_max(a.y, b.y), float_max(a.z, b.z));
}

/* At most LARGEST_VALUE. Unlike vec3_min, this keeps a NaN, which must not pass for bright light. */
KERNEL Vec3 vec3_capped(Vec3 v) {
    return vec3(float_at_most(v.x, LARGEST_VALUE), float_at_most(v.y, LARGEST_VALUE),
                float_at_most(v.z, LARGEST_VALUE));
}

KERNEL float vec3_largest(Vec3 v) {
    return float_max(float_max(v.x, v.y), v.z);
}

KERNEL float vec3_sum(Vec3 v) {
    return v.x + v.y + v.z;
}

/* The rounding is spelt out, so that equal inputs give equal results wherever this is inlined. */
KERNEL float vec3_dot(Vec3 a, Vec3 b) {
    return fmaf(a.x, b.x, fmaf(a.y, b.y, rounded_product(a.z, b.z)));
}

/* Accurate even for nearly parallel vectors, such as the edges of a sliver. */
KERNEL Vec3 vec3_cross(Vec3 a, Vec3 b) {
    return vec3(difference_of_products(a.y, b.z, a.z, b.y), difference_of_products(a.z, b.x, a.x, b.z),
                difference_of_products(a.x, b.y, a.y, b.x));
}

KERNEL float vec3_length(Vec3 v) {
    return sqrtf(vec3_dot(v, v));
}

KERNEL Vec3 vec3_normalize(Vec3 v) {
    return vec3_scale(v, inverse_sqrt(vec3_dot(v, v)));
}

/* For vectors that may be zero, or too long or short to square. */
KERNEL Vec3 vec3_normalize_or(Vec3 v, Vec3 fallback) {
    float square_length = vec3_dot(v, v);
    if (square_length > 1e-30f && square_length < 1e30f)
        return vec3_normalize(v);
    float size = vec3_largest(vec3_abs(v));
    return size > 1e-37f && size < 1e37f ? vec3_normalize(vec3_scale(v, 1.0f / size)) : fallback;
}

/* `v` or its opposite, whichever lies on the side of `toward`. */
KERNEL Vec3 vec3_facing(Vec3 v, Vec3 toward) {
    return vec3_dot(v, toward) < 0.0f ? vec3_negate(v) : v;
}

/* Both `v` and the result point away from the mirror. */
KERNEL Vec3 vec3_reflect(Vec3 v, Vec3 normal) {
    return vec3_add_scaled(vec3_negate(v), normal, 2.0f * vec3_dot(v, normal));
}

/* The mean of the channels. */
KERNEL float brightness(Vec3 color) {
    return vec3_sum(vec3_scale(color, 1.0f / 3.0f));
}

/* Rec. 709 weights. */
KERNEL float luminance(Vec3 color) {
    return vec3_dot(color, vec3(0.2126f, 0.7152f, 0.0722f));
}

KERNEL Vec3 affine_translation(Affine m) {
    return vec3(m.x.w, m.y.w, m.z.w);
}

KERNEL Vec3 affine_vector(Affine m, Vec3 v) {
    return vec3(vec3_dot(vec4_xyz(m.x), v), vec3_dot(vec4_xyz(m.y), v), vec3_dot(vec4_xyz(m.z), v));
}

KERNEL Vec3 affine_point(Affine m, Vec3 p) {
    return vec3_add(affine_vector(m, p), affine_translation(m));
}

/* Carries a normal, given the inverse of the map that carries points. */
KERNEL Vec3 affine_transposed_vector(Affine m, Vec3 v) {
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(vec4_xyz(m.x), v.x), vec4_xyz(m.y), v.y), vec4_xyz(m.z), v.z);
}

/* |m| |p|, translation included: what the rounding error of affine_point is proportional to. */
KERNEL Vec3 affine_magnitude(Affine m, Vec3 p) {
    Vec3 size = vec3_abs(p);
    return vec3_add(vec3(vec3_dot(vec3_abs(vec4_xyz(m.x)), size), vec3_dot(vec3_abs(vec4_xyz(m.y)), size),
                         vec3_dot(vec3_abs(vec4_xyz(m.z)), size)),
                    vec3_abs(affine_translation(m)));
}
