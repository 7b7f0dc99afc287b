/* Points of the picture to rays. */
#pragma once

#include "kernel/lens.h"

typedef struct Camera {
    Vec3 eye, right, up, forward;
    Vec2 centre;     /* In pixels. */
    Vec2 pixel_size; /* At distance 1; in an orthographic view, at any distance. */
    float aperture;  /* The thin lens's radius. 0 for a pinhole. */
    float focus;
    uint32_t orthographic;
    const Lens *lens; /* A real lens, or NULL. The rest then describes the pinhole that is nearest to it. */
} Camera;

/* `place` is in pixels from the top left corner. */
KERNEL Vec3 camera_film_point(const Camera *camera, Vec2 place) {
    return vec3((place.x - camera->centre.x) * camera->pixel_size.x,
                (camera->centre.y - place.y) * camera->pixel_size.y, 0.0f);
}

/* Leaves a real lens out. The direction is a unit vector. */
KERNEL void camera_ray(const Camera *camera, Vec2 place, Vec2 u_lens, Vec3 *origin, Vec3 *direction) {
    Basis view = {camera->right, camera->up, camera->forward};
    Vec3 film = camera_film_point(camera, place);
    Vec3 start = camera->orthographic ? film : vec3_all(0.0f);
    Vec3 heading = camera->orthographic ? vec3(0.0f, 0.0f, 1.0f) : vec3(film.x, film.y, 1.0f);
    if (camera->aperture > 0.0f) {
        Vec2 disk = disk_sample(u_lens);
        Vec3 lens = vec3(disk.x * camera->aperture, disk.y * camera->aperture, 0.0f);
        start = vec3_add(start, lens);
        heading = vec3_add_scaled(heading, lens, -1.0f / camera->focus);
    }
    *origin = vec3_add(camera->eye, basis_to_world(view, start));
    *direction = vec3_normalize(basis_to_world(view, heading));
}

/* The ray that leaves the real lens, whose entrance pupil is at the eye. Returns its weight: 0 if it was blocked. */
KERNEL float camera_lens_ray(const Camera *camera, Vec2 place, Vec2 u_lens, Vec3 *origin, Vec3 *direction) {
    const Lens *lens = camera->lens;
    Basis view = {camera->right, camera->up, camera->forward};
    Vec3 inverted = vec3_scale(camera_film_point(camera, place), -lens->image_scale);
    LensRay ray;
    float weight = lens_sample(lens, vec2(inverted.x, inverted.y), u_lens, &ray);
    ray.origin.z += lens->pupil_depth;
    *origin = vec3_add_scaled(camera->eye, basis_to_world(view, ray.origin), lens->units_per_mm);
    *direction = vec3_normalize(basis_to_world(view, ray.direction));
    return weight;
}
