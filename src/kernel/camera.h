/* Points of the picture to rays. */
#pragma once

#include "kernel/direction.h"

typedef struct Camera {
    Vec3 eye, right, up, forward;
    Vec2 centre;      /* In pixels. */
    float pixel_size; /* At distance 1; in an orthographic view, at any distance. */
    float aperture;   /* The thin lens's radius. 0 for a pinhole. */
    float focus;
    uint32_t orthographic;
} Camera;

/* `place` is in pixels from the top left corner. The direction is a unit vector. */
KERNEL void camera_ray(const Camera *camera, Vec2 place, Vec2 u_lens, Vec3 *origin, Vec3 *direction) {
    Basis view = {camera->right, camera->up, camera->forward};
    Vec3 film = vec3((place.x - camera->centre.x) * camera->pixel_size,
                     (camera->centre.y - place.y) * camera->pixel_size, 0.0f);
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
