#include "cameras.h"

#include "paths.h"

#include <stdlib.h>
#include <string.h>

bool cameras_read(Options *options, Messages *messages) {
    fluence_camera_options *camera = &options->frame.camera;
    if (camera->axes != FLUENCE_AXES_OPENGL && !camera->has_pose)
        return fail("--pose-axes needs --pose");
    if (!options->camera_file)
        return true;
    if (camera->has_pose || camera->intrinsics.fx > 0)
        return fail("--camera-file sets the pose and the intrinsics; leave out --pose and --intrinsics");
    const char *name = camera->name;
    camera->name = NULL;
    return end_stage(messages, fluence_read_camera(options->camera_file, name, &options->frame, messages->report));
}

/* Readers look for an image from the camera file's folder. One that is not under it gets its full path. */
static char *path_seen_from(const char *file, const char *image) {
    size_t folder = (size_t)(file_name(file) - file);
    if (strncmp(file, image, folder) == 0)
        return strdup(image + folder);
    char *full = realpath(image, NULL);
    return full ? full : strdup(image);
}

bool cameras_record(CameraLog *log, const Options *options, const fluence_renderer *renderer, const char *image) {
    if (!options->cameras_path)
        return true;
    if (log->count == 0) {
        size_t frames = (size_t)options->sequence.last - options->sequence.first + 1;
        log->cameras = calloc(frames, sizeof *log->cameras);
        log->images = calloc(frames, sizeof *log->images);
    }
    if (!log->cameras || !log->images || !(log->images[log->count] = path_seen_from(options->cameras_path, image)))
        return fail("out of memory");
    log->cameras[log->count++] = fluence_renderer_camera(renderer);
    return true;
}

bool cameras_write(CameraLog *log, const Options *options, Messages *messages) {
    bool ok = log->count == 0 || fluence_write_cameras(options->cameras_path, log->cameras,
                                                       (const char *const *)log->images, log->count, messages->report);
    if (ok && log->count)
        print_line(stderr, "wrote ", "%s", options->cameras_path);
    for (size_t i = 0; i < log->count; i++)
        free(log->images[i]);
    free(log->images);
    free(log->cameras);
    *log = (CameraLog){0};
    return end_stage(messages, ok);
}

void cameras_print_lens(const fluence_renderer *renderer) {
    fluence_lens_info lens = fluence_renderer_camera(renderer).lens;
    if (lens.surfaces)
        print_line(stderr, "lens: ", "%s: %u surfaces, %.2f mm, f/%.2f, film at %.3f mm, %.1f %% of rays blocked",
                   lens.name, lens.surfaces, lens.focal_length, lens.f_number, lens.film_distance,
                   100 * lens.blocked_share);
}
