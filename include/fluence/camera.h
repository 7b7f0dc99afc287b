/* Cameras as they were traced, and files of them. */
#ifndef FLUENCE_CAMERA_H
#define FLUENCE_CAMERA_H

#include <fluence/render.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As traced, in millimetres. */
typedef struct fluence_lens_info {
    const char *name;
    uint32_t surfaces; /* 0 without a real lens. */
    double focal_length, open_f_number;
    double f_number;      /* As stopped down. */
    double film_distance; /* From the rear vertex, as focused. */
    double blocked_share; /* Of camera rays. */
    uint32_t pupil_rings; /* Entries of the exit pupil's table. */
    double build_seconds;
} fluence_lens_info;

typedef struct fluence_camera_info {
    uint32_t width, height;
    fluence_intrinsics intrinsics; /* Zero if orthographic. For a real lens, those of the nearest pinhole. */
    double pose[3][4];             /* Camera to world, in OpenGL's axes. */
    fluence_lens_info lens;
    fluence_lens lens_kind;
    double aperture, focus; /* As in fluence_camera_options. */
    double target_distance; /* To what it looks at. */
    double half_height;     /* Of an orthographic view, in scene units. Otherwise 0. */
} fluence_camera_info;

/* That of the last frame, or of one that has been begun. The lens's name lasts until the next. */
fluence_camera_info fluence_renderer_camera(const fluence_renderer *renderer);
/* The names of the lenses that need no file. NULL past the last. */
const char *fluence_shipped_lens(uint32_t index);
/* Writes the path of the file that the lens `name` is read from: `name` itself, or it under scenes/lenses, with or
 * without .json. Returns `path`, or NULL if `name` is NULL or there is no such file whose path fits in `size` bytes. */
const char *fluence_lens_path(const char *name, char *path, size_t size);
/* Sets the pose and the intrinsics from a frame of a NeRF-style transforms.json, by file_path or decimal index; NULL is
 * the first. A size that `frame` already has is kept, and the intrinsics are scaled to it. */
bool fluence_read_camera(const char *path, const char *name, fluence_frame_options *frame, fluence_report *report);
typedef void fluence_camera_visitor(void *user, const fluence_frame_options *frame);
/* Calls `visit` for each frame in order, with a copy of `frame` that is changed likewise. No frames is an error. */
bool fluence_read_cameras(const char *path, const fluence_frame_options *frame, fluence_camera_visitor *visit,
                          void *user, fluence_report *report);
/* Writes such a file, with a frame for each camera and the path of its image. */
bool fluence_write_cameras(const char *path, const fluence_camera_info *cameras, const char *const *images,
                           size_t count, fluence_report *report);
/* Fails or warns now, before a long render, as writing such a frame's camera to `path` would. */
bool fluence_check_camera(const fluence_scene *scene, const fluence_frame_options *options, const char *path,
                          fluence_report *report);

#ifdef __cplusplus
}
#endif

#endif
