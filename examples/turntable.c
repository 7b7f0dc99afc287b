/* The C API: load a scene once and render it from several sides.
 *
 *     build/examples/turntable model.glb img/turntable
 */
#include <fluence/fluence.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    VIEWS = 4
};

static fluence_camera_options orbit(const fluence_scene_info *info, int view) {
    fluence_camera_options camera = {.has_eye = true, .has_look_at = true, .fovy = 40};
    const double *low = info->bounds_min, *high = info->bounds_max;
    double distance = 1.5 * hypot(hypot(high[0] - low[0], high[1] - low[1]), high[2] - low[2]);
    double angle = 2 * M_PI * view / VIEWS;
    const double direction[3] = {sin(angle), 0.3, cos(angle)};
    for (int axis = 0; axis < 3; axis++) {
        camera.look_at[axis] = (low[axis] + high[axis]) / 2;
        camera.eye[axis] = camera.look_at[axis] + distance * direction[axis];
    }
    return camera;
}

static bool render_views(fluence_renderer *renderer, const fluence_scene *scene, const char *folder,
                         fluence_report *report) {
    fluence_scene_info info = fluence_scene_describe(scene);
    for (int view = 0; view < VIEWS; view++) {
        fluence_frame_options frame = {.width = 256, .height = 256, .samples = 32, .camera = orbit(&info, view)};
        char path[4096];
        snprintf(path, sizeof path, "%s/view%d.png", folder, view);
        if (!fluence_render(renderer, &frame, report) || !fluence_write_image(renderer, path, NULL, report))
            return false;
        puts(path);
    }
    return true;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: turntable SCENE FOLDER\n", stderr);
        return EXIT_FAILURE;
    }
    fluence_report *report = fluence_report_create(false);
    if (!report)
        return EXIT_FAILURE;

    /* The renderer comes first, so that the GPU starts while the scene loads. */
    fluence_renderer *renderer = fluence_renderer_create(NULL, report);
    fluence_scene *scene = fluence_scene_load(argv[1], NULL, report);
    bool ok = renderer && scene && fluence_renderer_set_scene(renderer, scene, report) &&
              render_views(renderer, scene, argv[2], report);

    for (size_t i = 0; i < fluence_report_message_count(report); i++)
        fprintf(stderr, "%s\n", fluence_report_message(report, i).text);
    if (!ok)
        fprintf(stderr, "error: %s\n", fluence_report_error(report));
    fluence_renderer_destroy(renderer);
    fluence_scene_destroy(scene);
    fluence_report_destroy(report);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
