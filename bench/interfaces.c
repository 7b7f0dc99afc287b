/* A job of bench/interfaces through the C API: interfaces MODEL SKY DEVICE WIDTH HEIGHT SAMPLES VIEWS DEPTH FOLDER. */
#include <fluence/fluence.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_VIEWS = 1000,
    PATH_SIZE = 512
};

static uint32_t whole(const char *text) {
    return (uint32_t)strtoul(text, NULL, 10);
}

static bool render(fluence_renderer *renderer, fluence_frame_options frame, uint32_t count, const char *folder,
                   fluence_report *report) {
    static fluence_view views[MAX_VIEWS];
    static char paths[MAX_VIEWS][PATH_SIZE];
    for (uint32_t i = 0; i < count; i++) {
        double angle = 2 * M_PI * i / count;
        snprintf(paths[i], PATH_SIZE, "%s/%03u.png", folder, i);
        views[i].image = paths[i];
        views[i].camera = (fluence_camera_options){
            .has_eye = true, .eye = {2 * sin(angle), 0, 2 * cos(angle)}, .has_look_at = true, .fovy = 40};
    }
    if (count > 1)
        return fluence_render_views(renderer, &frame, NULL, views, count, report);
    frame.camera = views[0].camera;
    return fluence_render(renderer, &frame, report) && fluence_write_image(renderer, paths[0], NULL, report);
}

int main(int argc, char **argv) {
    fluence_report *report = argc == 10 && whole(argv[7]) <= MAX_VIEWS ? fluence_report_create(false) : NULL;
    if (!report) {
        fputs("error: bench/interfaces runs this program\n", stderr);
        return EXIT_FAILURE;
    }
    fluence_renderer_options device = {.device = strcmp(argv[3], "cpu") == 0    ? FLUENCE_DEVICE_CPU
                                                 : strcmp(argv[3], "cuda") == 0 ? FLUENCE_DEVICE_CUDA
                                                                                : FLUENCE_DEVICE_AUTO};
    fluence_scene_options loading = {.environment = {.kind = FLUENCE_ENVIRONMENT_FILE, .file = argv[2]},
                                     .normalize = true};
    fluence_frame_options frame = {
        .width = whole(argv[4]), .height = whole(argv[5]), .samples = whole(argv[6]), .depth = whole(argv[8])};

    fluence_renderer *renderer = fluence_renderer_create(&device, report);
    fluence_scene *scene = fluence_scene_load(argv[1], &loading, report);
    bool ok = renderer && scene && fluence_renderer_set_scene(renderer, scene, report) &&
              render(renderer, frame, whole(argv[7]), argv[9], report);
    if (!ok)
        fprintf(stderr, "error: %s\n", fluence_report_error(report));
    fluence_renderer_destroy(renderer);
    fluence_scene_destroy(scene);
    fluence_report_destroy(report);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
