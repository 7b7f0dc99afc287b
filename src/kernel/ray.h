/* Ray queries, and the rules by which every tracer accepts a crossing. None depends on the order of the tests. */
#pragma once

#include "kernel/surface.h"

#define RAY_UNBOUNDED 1e30f
#define ALL_CHANNELS 7u
/* With this seed nothing is left to chance: a ray stops at whatever is at least half opaque. */
#define ALPHA_SEED_HALF 0xffffffffu

typedef struct Ray {
    Vec3 origin;
    Vec3 direction; /* Unit. */
    float t_max;
    uint32_t alpha_seed;
    uint32_t clear;   /* Bit k: nothing has yet blocked a shadow ray's colour channel k. */
    bool from_camera; /* Passes through the backs of one-sided faces. */
    bool crosses_panes;
} Ray;

/* Two faces within this distance along the ray are in the same place, as far as floats can tell. */
KERNEL float ray_tie_distance(const Ray *ray, float t) {
    return 0x1p-19f * (t + vec3_largest(vec3_abs(ray->origin)));
}

/* Numbers that belong to the ray and the primitive, so that testing it twice decides the same. They are stratified
 * over a pixel's samples. */
KERNEL Vec2 hit_random(Hit hit, uint32_t alpha_seed) {
    Sampler sampler = {hash_pair(hash_pair(alpha_seed >> 16, hit.instance), hit.triangle),
                       reverse_bits(alpha_seed & 0xffffu)};
    return unit_square(sampler_pair(sampler, DIMENSION_PIXEL));
}

/* True if the hit counts, and false if the ray goes through. */
KERNEL bool hit_passes_alpha(const KernelScene *scene, Hit hit, uint32_t alpha_seed) {
    Instance instance = LOAD(&scene->geometry.instances[hit.instance]);
    MaterialInputs inputs = hit_inputs(&scene->geometry, hit, instance.flags, FEATURE_ALL);
    float coverage = material_coverage(&scene->materials[instance.material], &inputs, FEATURE_ALL);
    if (coverage <= 0.0f || coverage >= 1.0f || alpha_seed == ALPHA_SEED_HALF)
        return coverage >= 0.5f;
    return hit_random(hit, alpha_seed).x < coverage;
}

/* If the crossing is the nearest so far, it replaces `hit` and shortens the ray. */
KERNEL void ray_offer(const KernelScene *scene, Ray *ray, Hit *hit, Crossing crossing, uint32_t instance,
                      uint32_t flags, uint32_t features) {
    float t = crossing.t;
    if (!(t > 0.0f) || (crossing.back && ray->from_camera && (flags & INSTANCE_ONE_SIDED)))
        return;
    if (crossing.back && (flags & INSTANCE_BACK_YIELDS))
        t += ray_tie_distance(ray, t);
    bool wins_tie = instance != hit->instance ? instance < hit->instance : crossing.triangle < hit->triangle;
    if (!(t < ray->t_max || (t == ray->t_max && wins_tie)))
        return;

    Hit candidate = hit_at(instance, crossing.triangle, crossing.uv);
    if ((features & FEATURE_ALPHA) && (flags & INSTANCE_ALPHA) && !hit_passes_alpha(scene, candidate, ray->alpha_seed))
        return;
    *hit = candidate;
    ray->t_max = t;
}

/* A ray in the space of the triangles that it is tested against, where its direction need not be a unit vector. */
typedef struct LocalRay {
    Vec3 origin;
    Vec3 inverse_direction;
    Vec3 across, above, along; /* Rows of the map that takes the ray to the z axis. */
} LocalRay;

KERNEL LocalRay local_ray(Vec3 origin, Vec3 direction) {
    Vec3 inverse = safe_reciprocal(direction);
    uint32_t axis = largest_axis(vec3_abs(direction));
    Vec3 turned = axis_first(direction, axis);
    float step = axis_first(inverse, axis).x;
    /* The sign keeps a front face anticlockwise whichever way the ray runs. */
    LocalRay ray = {origin, inverse, axis_restore(vec3(-turned.y * step, 1.0f, 0.0f), axis),
                    axis_restore(vec3(-turned.z * fabsf(step), 0.0f, copysignf(1.0f, step)), axis),
                    vec3_scale(direction, 1.0f / vec3_dot(direction, direction))};
    return ray;
}

KERNEL LocalRay local_ray_in(const Instance *instance, const Ray *ray) {
    Affine to_object = LOAD(&instance->to_object);
    return local_ray(affine_point(to_object, ray->origin), affine_vector(to_object, ray->direction));
}

/* Watertight, after Woop, Benthin and Wald 2013: a corner lands on the same point of the plane across the ray for
 * every triangle that shares it, and the edge functions have exact signs. */
KERNEL Crossing triangle_cross(const LocalRay *ray, Vec3 a, Vec3 b, Vec3 c, uint32_t index) {
    a = vec3_sub(a, ray->origin);
    b = vec3_sub(b, ray->origin);
    c = vec3_sub(c, ray->origin);
    Vec2 pa = vec2(vec3_dot(a, ray->across), vec3_dot(a, ray->above));
    Vec2 pb = vec2(vec3_dot(b, ray->across), vec3_dot(b, ray->above));
    Vec2 pc = vec2(vec3_dot(c, ray->across), vec3_dot(c, ray->above));
    Vec3 areas = vec3(difference_of_products(pb.x, pc.y, pb.y, pc.x), difference_of_products(pc.x, pa.y, pc.y, pa.x),
                      difference_of_products(pa.x, pb.y, pa.y, pb.x));
    bool back = vec3_largest(areas) > 0.0f;
    if (back == (vec3_largest(vec3_negate(areas)) > 0.0f))
        return crossing_none();

    Vec3 weights = vec3_scale(areas, 1.0f / vec3_sum(areas));
    Vec3 depths = vec3(vec3_dot(a, ray->along), vec3_dot(b, ray->along), vec3_dot(c, ray->along));
    Crossing crossing = {vec3_dot(weights, depths), vec2(weights.y, weights.z), index, back};
    return crossing;
}
