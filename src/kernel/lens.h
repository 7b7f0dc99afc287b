/* Rays from the film through the surfaces of a real lens, after Kolb, Mitchell and Hanrahan, "A realistic camera model
 * for computer graphics" (1995). Lengths are millimetres, and z points from the film to the scene. */
#pragma once

#include "kernel/direction.h"

enum {
    LENS_MAX_SURFACES = 64,
    LENS_MAX_TERMS = 10,   /* A4 to A22. */
    LENS_PUPIL_RINGS = 64, /* A third of a millimetre each on a full-frame film. */
    LENS_NEWTON_STEPS = 8
};

typedef struct LensFace {
    alignas(16) float gap; /* To its vertex from the last one, or from the film. */
    float curvature;
    float rim_squared;
    float eta; /* The index behind it over the index ahead. */
} LensFace;

/* How a surface departs from a sphere. */
typedef struct LensFigure {
    float conic;
    uint32_t term_count;
    float terms[LENS_MAX_TERMS]; /* The sag that each adds at the rim, which keeps them within a float's range. */
} LensFigure;

/* Where light for a film point on +x crosses the plane of the rear vertex. It is symmetric in y. */
typedef struct PupilBox {
    alignas(16) float left;
    float right, half_height;
} PupilBox;

typedef struct Iris {
    uint32_t face;
    uint32_t blades; /* 0 for the face's round rim alone. */
    float apothem;
    Vec2 turn; /* The cosine and sine of the angle between blades. */
} Iris;

/* One block without pointers, so that a device copies it whole. */
typedef struct Lens {
    LensFace faces[LENS_MAX_SURFACES]; /* From the film to the scene. */
    LensFigure figures[LENS_MAX_SURFACES];
    PupilBox pupils[LENS_PUPIL_RINGS];
    uint64_t aspheres; /* A bit for each face that has a figure. */
    uint32_t face_count;
    Iris iris;
    float rings_per_mm;
    float image_scale;     /* The film height of a paraxial ray through the entrance pupil, over its slope. */
    float pupil_depth;     /* Of the entrance pupil, behind the front vertex. */
    float weight_per_area; /* On the plane of the rear vertex. */
    float units_per_mm;
} Lens;

/* The origin is relative to the vertex of the last face that it met. */
typedef struct LensRay {
    Vec3 origin, direction;
} LensRay;

/* The sag at a squared height, and in y its derivative by that square. Polynomials run wild past the rim, so there
 * it goes on along its tangent. */
KERNEL Vec2 lens_sag(LensFace face, const LensFigure *figure, float height_squared) {
    float within = float_min(height_squared, face.rim_squared), per_rim = 1.0f / face.rim_squared;
    float root = sqrtf(1.0f - (1.0f + figure->conic) * square(face.curvature) * within);
    float share = within * per_rim, sum = 0.0f, sum_slope = 0.0f;
    for (uint32_t i = figure->term_count; i-- > 0;) {
        sum = sum * share + figure->terms[i];
        sum_slope = sum_slope * share + (float)(i + 2) * figure->terms[i];
    }
    float sag = face.curvature * within / (1.0f + root) + sum * square(share);
    float slope = 0.5f * face.curvature / root + sum_slope * share * per_rim;
    return vec2(sag + slope * (height_squared - within), slope);
}

/* From the plane of the vertex, where the root is well conditioned at any curvature (Welford, "Aberrations of optical
 * systems", chapter 4). On a miss the ray is left near the surface. */
KERNEL bool lens_meet_conic(float curvature, float conic, LensRay *ray) {
    Vec3 d = ray->direction, p = vec3_add_scaled(ray->origin, d, -ray->origin.z / d.z);
    float b = d.z - curvature * (p.x * d.x + p.y * d.y), c = curvature * (square(p.x) + square(p.y));
    float discriminant = square(b) - curvature * (1.0f + conic * square(d.z)) * c;
    ray->origin = vec3_add_scaled(vec3(p.x, p.y, 0.0f), d, c / (b + safe_sqrt(discriminant)));
    return discriminant >= 0.0f;
}

KERNEL bool lens_meet_sphere(LensFace face, LensRay *ray, Vec3 *normal) {
    bool met = lens_meet_conic(face.curvature, 0.0f, ray);
    *normal = vec3_add_scaled(vec3(0.0f, 0.0f, 1.0f), ray->origin, -face.curvature);
    return met && normal->z > 0.0f;
}

/* Newton's method from the conic. An error is small enough when the step that removes it leaves only rounding. */
KERNEL bool lens_meet_asphere(LensFace face, const LensFigure *figure, LensRay *ray, Vec3 *normal) {
    lens_meet_conic(face.curvature, figure->conic, ray);
    for (uint32_t i = 0; i < LENS_NEWTON_STEPS; i++) {
        Vec3 p = ray->origin;
        Vec2 sag = lens_sag(face, figure, square(p.x) + square(p.y));
        Vec3 gradient = vec3(-2.0f * sag.y * p.x, -2.0f * sag.y * p.y, 1.0f);
        float error = sag.x - p.z;
        ray->origin = vec3_add_scaled(p, ray->direction, error / vec3_dot(gradient, ray->direction));
        if (square(error) < 1e-11f * face.rim_squared) {
            *normal = vec3_normalize(gradient);
            return true;
        }
    }
    return false;
}

KERNEL bool iris_is_open_at(const Iris *iris, Vec2 p) {
    float farthest = 0.0f;
    for (uint32_t i = 0; i < iris->blades; i++) {
        farthest = float_max(p.y, farthest);
        p = vec2(p.x * iris->turn.x - p.y * iris->turn.y, p.x * iris->turn.y + p.y * iris->turn.x);
    }
    return farthest <= iris->apothem;
}

/* Takes a ray from the film out of the front surface. False if a rim, the iris or total reflection stops it. */
KERNEL bool lens_trace(const Lens *lens, LensRay *ray) {
    for (uint32_t i = 0; i < lens->face_count; i++) {
        LensFace face = LOAD(&lens->faces[i]);
        Vec3 normal = vec3_all(0.0f);
        ray->origin.z -= face.gap;
        bool met = lens->aspheres >> i & 1 ? lens_meet_asphere(face, &lens->figures[i], ray, &normal)
                                           : lens_meet_sphere(face, ray, &normal);
        Vec2 p = vec2(ray->origin.x, ray->origin.y);
        float cos_in = vec3_dot(ray->direction, normal);
        float cos_out_squared = 1.0f - square(face.eta) * (1.0f - square(cos_in));
        if (!(met && square(p.x) + square(p.y) <= face.rim_squared && cos_out_squared > 0.0f) ||
            (i == lens->iris.face && !iris_is_open_at(&lens->iris, p)))
            return false;
        ray->direction =
            vec3_add_scaled(vec3_scale(ray->direction, face.eta), normal, sqrtf(cos_out_squared) - face.eta * cos_in);
        if (!(ray->direction.z > 0.0f))
            return false;
    }
    return true;
}

/* From a point of the film towards one on the plane of the rear vertex. */
KERNEL LensRay lens_aim(const Lens *lens, Vec2 film, Vec2 rear) {
    LensRay ray = {vec3(film.x, film.y, 0.0f),
                   vec3_normalize(vec3(rear.x - film.x, rear.y - film.y, lens->faces[0].gap))};
    return ray;
}

/* Traces a ray from `film` through the exit pupil. Returns its weight, which is 0 if it was stopped. */
KERNEL float lens_sample(const Lens *lens, Vec2 film, Vec2 u, LensRay *ray) {
    float radius = sqrtf(square(film.x) + square(film.y));
    PupilBox box = LOAD(&lens->pupils[(uint32_t)float_min(radius * lens->rings_per_mm, LENS_PUPIL_RINGS - 1)]);
    Vec2 out = radius > 0.0f ? vec2(film.x / radius, film.y / radius) : vec2(1.0f, 0.0f);
    float along = float_mix(box.left, box.right, u.x), across = (2.0f * u.y - 1.0f) * box.half_height;
    *ray = lens_aim(lens, film, vec2(along * out.x - across * out.y, along * out.y + across * out.x));
    float area = (box.right - box.left) * 2.0f * box.half_height;
    float weight = square(square(ray->direction.z)) * area * lens->weight_per_area;
    return lens_trace(lens, ray) ? weight : 0.0f;
}
