/* The sky: a lat-long map with +X at its centre, looked up bilinearly and sampled by texel. */
#pragma once

#include "kernel/direction.h"
#include "kernel/distribution.h"
#include "kernel/sampler.h"

typedef struct Environment {
    const Vec4 *texels; /* Radiance, and the density with which the texel is sampled over the unit square. */
    uint32_t width, height;
    float rotation;             /* In turns. */
    Distribution rows, columns; /* Empty where the sky is too even to be worth sampling. */
} Environment;

typedef struct SkyValue {
    Vec3 radiance;
    float pdf; /* Over solid angle. */
} SkyValue;

/* `place` is in texels from the top left corner, within the map. */
KERNEL Vec3 environment_radiance(const Environment *sky, Vec2 place) {
    float left = floorf(place.x - 0.5f), top = floorf(place.y - 0.5f);
    uint32_t x0 = left < 0.0f ? sky->width - 1 : (uint32_t)left, x1 = x0 + 1 == sky->width ? 0 : x0 + 1;
    const Vec4 *above = sky->texels + (size_t)float_max(top, 0.0f) * sky->width;
    const Vec4 *below = sky->texels + (size_t)uint_min((uint32_t)(top + 1.0f), sky->height - 1) * sky->width;
    float across = place.x - 0.5f - left;
    return vec4_xyz(vec4_mix(vec4_mix(LOAD(above + x0), LOAD(above + x1), across),
                             vec4_mix(LOAD(below + x0), LOAD(below + x1), across), place.y - 0.5f - top));
}

KERNEL float square_to_solid_angle_pdf(float pdf, float sine) {
    return pdf / (2.0f * PI * PI * float_max(sine, 1e-7f));
}

KERNEL SkyValue environment_eval(const Environment *sky, Vec3 direction) {
    if (sky->width * sky->height == 1 && !sky->rows.count) {
        SkyValue plain = {vec4_xyz(LOAD(sky->texels)), 0.0f};
        return plain;
    }
    float sine = sqrtf(square(direction.x) + square(direction.z));
    float u = 0.5f + angle_of(direction.z, direction.x) * (0.5f * INV_PI) - sky->rotation;
    float v = angle_of(sine, direction.y) * INV_PI;
    Vec2 place = vec2(saturate(u - floorf(u)) * (float)sky->width, saturate(v) * (float)sky->height);

    uint32_t x = uint_min((uint32_t)place.x, sky->width - 1), y = uint_min((uint32_t)place.y, sky->height - 1);
    SkyValue value = {environment_radiance(sky, place),
                      square_to_solid_angle_pdf(sky->texels[(size_t)y * sky->width + x].w, sine)};
    return value;
}

KERNEL SkyValue environment_sample(const Environment *sky, Random2 random, Vec3 *direction) {
    Outcome row = distribution_sample(sky->rows, 0, random.y);
    Outcome column = distribution_sample(sky->columns, row.index, random.x);
    Vec2 place = vec2((float)column.index + column.remainder, (float)row.index + row.remainder);

    Vec2 polar = half_circle_point(PI * place.y / (float)sky->height);
    float sine = fabsf(polar.y);
    float turns = place.x / (float)sky->width + sky->rotation;
    Vec2 around = circle_point(sine, turns - floorf(turns));
    *direction = vec3_normalize(vec3(around.x, polar.x, around.y));

    float density = row.probability * (float)sky->height * column.probability * (float)sky->width;
    SkyValue value = {environment_radiance(sky, place), square_to_solid_angle_pdf(density, sine)};
    return value;
}
