/* From a hit to the surface there. */
#pragma once

#include "kernel/kernel_scene.h"
#include "kernel/shape.h"

/* A point on a surface. Rays leave from `clearance` above or below it: a bound on the rounding error of the point and
 * of the next intersection test (after van Antwerpen 2023, "Solving Self-Intersection Artifacts in DirectX
 * Raytracing"). */
typedef struct SurfacePoint {
    Vec3 position;
    Vec3 normal; /* Of the true surface, toward its front. */
    float clearance;
} SurfacePoint;

typedef struct Surface {
    SurfacePoint point;
    Vec3 shading_normal;     /* On the side of point.normal. */
    Vec3 tangent, bitangent; /* Zero where the mesh has none. */
    float bulge;             /* The height along point.normal that clears the surface which the vertex normals imply. */
    MaterialInputs inputs;
    uint32_t flags, material, light;
} Surface;

/* Multiples of the unit roundoff. tests/device holds every tracer to them. */
#define ERROR_OF_POSITION (3.0f * UNIT_ROUNDOFF)
#define ERROR_OF_EXTENT (8.0f * UNIT_ROUNDOFF)
#define ERROR_OF_TRANSFORM (6.0f * UNIT_ROUNDOFF)

/* Where a ray along `direction` starts. */
KERNEL Vec3 surface_departure(SurfacePoint point, Vec3 direction) {
    return vec3_add_scaled(point.position, point.normal, copysignf(point.clearance, vec3_dot(direction, point.normal)));
}

KERNEL SurfacePoint surface_point(Vec3 position, Vec3 normal, float extent) {
    SurfacePoint point = {position, normal,
                          ERROR_OF_POSITION * vec3_dot(vec3_abs(position), vec3_abs(normal)) +
                              ERROR_OF_EXTENT * extent};
    return point;
}

KERNEL Vec3 barycentric_mix(Vec3 a, Vec3 b, Vec3 c, Vec2 uv) {
    return vec3_add(a, vec3_add_scaled(vec3_scale(vec3_sub(b, a), uv.x), vec3_sub(c, a), uv.y));
}

KERNEL SurfacePoint triangle_point(Vec3 a, Vec3 b, Vec3 c, Vec2 uv) {
    Vec3 ab = vec3_sub(b, a), ac = vec3_sub(c, a);
    float extent = vec3_largest(vec3_max(vec3_max(vec3_abs(ab), vec3_abs(ac)), vec3_abs(vec3_sub(c, b))));
    return surface_point(barycentric_mix(a, b, c, uv), vec3_normalize_or(vec3_cross(ab, ac), vec3(0.0f, 0.0f, 1.0f)),
                         extent);
}

/* The clearance grows by the error of the way out and of a ray's way back in. */
KERNEL SurfacePoint surface_point_to_world(SurfacePoint local, Affine to_world, Affine to_object) {
    Vec3 position = affine_point(to_world, local.position);
    Vec3 gradient = affine_transposed_vector(to_object, local.normal);
    float world_per_local = 1.0f / vec3_length(gradient);
    Vec3 normal = vec3_scale(gradient, world_per_local);
    float outward = vec3_dot(affine_magnitude(to_world, local.position), vec3_abs(normal));
    float inward = vec3_dot(affine_magnitude(to_object, position), vec3_abs(local.normal));
    SurfacePoint point = {position, normal,
                          ERROR_OF_TRANSFORM * (outward + inward * world_per_local) +
                              local.clearance * world_per_local};
    return point;
}

KERNEL SurfacePoint shape_surface_point(const Instance *instance, uint32_t flags, Hit hit) {
    Vec3 position, normal;
    shape_point(flags, hit, &position, &normal);
    return surface_point_to_world(surface_point(position, normal, SHAPE_RADIUS), LOAD(&instance->to_world),
                                  LOAD(&instance->to_object));
}

KERNEL Vec2 uv_mix(Vec2 a, Vec2 b, Vec2 c, Vec2 uv) {
    Vec3 mixed = barycentric_mix(vec3(a.x, a.y, 0.0f), vec3(b.x, b.y, 0.0f), vec3(c.x, c.y, 0.0f), uv);
    return vec2(mixed.x, mixed.y);
}

KERNEL float color_channel_mix(uint16_t a, uint16_t b, uint16_t c, Vec2 uv) {
    return saturate(((float)a + uv.x * (float)(b - a) + uv.y * (float)(c - a)) / 65535.0f);
}

/* A hit, and what has been read for it. */
typedef struct HitTriangle {
    Hit hit;
    Triangle corners;
    Vertex a, b, c;
} HitTriangle;

KERNEL HitTriangle hit_triangle(const Geometry *geometry, Hit hit) {
    Triangle corners = LOAD(&geometry->triangles[hit.triangle]);
    HitTriangle triangle = {hit, corners, LOAD(&geometry->vertices[corners.a]), LOAD(&geometry->vertices[corners.b]),
                            LOAD(&geometry->vertices[corners.c])};
    return triangle;
}

KERNEL MaterialInputs triangle_inputs(const Geometry *geometry, const HitTriangle *triangle, uint32_t flags,
                                      uint32_t features) {
    Triangle corners = triangle->corners;
    Vec2 uv = vec2(triangle->hit.u, triangle->hit.v);
    MaterialInputs inputs = material_inputs_none();
    if (features & FEATURE_TEXTURES)
        inputs.uv = uv_mix(triangle->a.uv, triangle->b.uv, triangle->c.uv, uv);
    if ((features & FEATURE_RARE) && (flags & INSTANCE_EXTRAS)) {
        VertexExtra a = LOAD(&geometry->extras[corners.a]), b = LOAD(&geometry->extras[corners.b]);
        VertexExtra c = LOAD(&geometry->extras[corners.c]);
        inputs.second_uv = uv_mix(a.second_uv, b.second_uv, c.second_uv, uv);
        inputs.color = vec4(color_channel_mix(a.color[0], b.color[0], c.color[0], uv),
                            color_channel_mix(a.color[1], b.color[1], c.color[1], uv),
                            color_channel_mix(a.color[2], b.color[2], c.color[2], uv),
                            color_channel_mix(a.color[3], b.color[3], c.color[3], uv));
    }
    return inputs;
}

/* For those who need a hit's textures and nothing else. */
KERNEL MaterialInputs hit_inputs(const Geometry *geometry, Hit hit, uint32_t flags, uint32_t features) {
    HitTriangle triangle = hit_triangle(geometry, hit);
    return triangle_inputs(geometry, &triangle, flags, features);
}

/* A unit vector at each corner of a triangle. */
typedef struct CornerDirections {
    Vec3 a, b, c;
} CornerDirections;

KERNEL CornerDirections corners_unpack(uint32_t a, uint32_t b, uint32_t c) {
    CornerDirections corners = {direction_unpack(a), direction_unpack(b), direction_unpack(c)};
    return corners;
}

KERNEL Vec3 direction_to_world(const Instance *instance, Vec3 v, bool is_normal) {
    return vec3_normalize(is_normal ? affine_transposed_vector(LOAD(&instance->to_object), v)
                                    : affine_vector(LOAD(&instance->to_world), v));
}

/* Corners are mixed as unit vectors in the world, as a baked mesh's are. Under an uneven scale the order matters. */
KERNEL Vec3 corners_mix(CornerDirections corners, Vec2 uv, const Instance *instance, bool shared, bool are_normals) {
    if (shared) {
        corners.a = direction_to_world(instance, corners.a, are_normals);
        corners.b = direction_to_world(instance, corners.b, are_normals);
        corners.c = direction_to_world(instance, corners.c, are_normals);
    }
    return barycentric_mix(corners.a, corners.b, corners.c, uv);
}

/* The mean height of the corners' tangent planes above `point`, along their normals. */
KERNEL float triangle_bulge(const Vertex *a, const Vertex *b, const Vertex *c, Vec3 point, Vec2 uv) {
    Vec3 heights = vec3(vec3_dot(vec3_sub(a->position, point), direction_unpack(a->normal)),
                        vec3_dot(vec3_sub(b->position, point), direction_unpack(b->normal)),
                        vec3_dot(vec3_sub(c->position, point), direction_unpack(c->normal)));
    return vec3_dot(heights, vec3(1.0f - uv.x - uv.y, uv.x, uv.y));
}

/* Sets the rest, given the flags. It reads `geometry` only for a shared mesh and for extras. */
KERNEL void surface_from_triangle(Surface *surface, const Geometry *geometry, const HitTriangle *triangle,
                                  uint32_t features) {
    Vertex a = triangle->a, b = triangle->b, c = triangle->c;
    Vec2 uv = vec2(triangle->hit.u, triangle->hit.v);
    surface->point = triangle_point(a.position, b.position, c.position, uv);
    surface->inputs = triangle_inputs(geometry, triangle, surface->flags, features);

    const Instance *instance = &geometry->instances[triangle->hit.instance];
    bool shared = (features & FEATURE_INSTANCES) && (surface->flags & INSTANCE_SHARED);
    float handedness = a.bitangent_sign;
    surface->tangent = vec3_all(0.0f);
    surface->bulge = 0.0f;
    if (surface->flags & INSTANCE_NORMALS)
        surface->bulge = triangle_bulge(&a, &b, &c, surface->point.position, uv);
    if (shared) {
        Affine to_object = LOAD(&instance->to_object);
        surface->bulge /= vec3_length(affine_transposed_vector(to_object, surface->point.normal));
        surface->point = surface_point_to_world(surface->point, LOAD(&instance->to_world), to_object);
        handedness = surface->flags & INSTANCE_MIRRORED ? -handedness : handedness;
    }

    Vec3 normal = surface->point.normal;
    if (surface->flags & INSTANCE_NORMALS) {
        normal = corners_mix(corners_unpack(a.normal, b.normal, c.normal), uv, instance, shared, true);
        surface->bulge = vec3_dot(normal, surface->point.normal) < 0.0f ? -surface->bulge : surface->bulge;
    }
    if ((features & FEATURE_TEXTURES) && (surface->flags & INSTANCE_TANGENTS))
        surface->tangent = corners_mix(corners_unpack(a.tangent, b.tangent, c.tangent), uv, instance, shared, false);

    normal = vec3_normalize_or(normal, surface->point.normal);
    surface->tangent = vec3_normalize_or(surface->tangent, vec3_all(0.0f));
    surface->bitangent = vec3_scale(vec3_cross(normal, surface->tangent), handedness);
    surface->shading_normal = vec3_facing(normal, surface->point.normal);
}

/* Sets the flags, the material and the light. */
KERNEL void surface_name(Surface *surface, const Geometry *geometry, Hit hit, uint32_t features) {
    Instance head = LOAD(&geometry->instances[hit.instance]);
    surface->flags = head.flags;
    surface->material = head.material;
    bool has_one_light = head.first_light == NO_INDEX || ((features & FEATURE_SHAPES) && (head.flags & INSTANCE_SHAPE));
    surface->light = head.first_light + (has_one_light ? 0 : hit.triangle - head.first_triangle);
}

KERNEL Surface surface_at(const Geometry *geometry, Hit hit, uint32_t features) {
    Surface surface;
    surface_name(&surface, geometry, hit, features);
    if ((features & FEATURE_SHAPES) && (surface.flags & INSTANCE_SHAPE)) {
        surface.point = shape_surface_point(&geometry->instances[hit.instance], surface.flags, hit);
        surface.shading_normal = surface.point.normal;
        surface.tangent = surface.bitangent = vec3_all(0.0f);
        surface.bulge = 0.0f;
        surface.inputs = material_inputs_none();
    } else {
        HitTriangle triangle = hit_triangle(geometry, hit);
        surface_from_triangle(&surface, geometry, &triangle, features);
    }
    return surface;
}
