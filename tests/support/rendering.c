#include "support/rendering.h"

#include <stdio.h>
#include <stdlib.h>

static fluence_renderer_options chosen;

/* Kept between pictures, since a GPU takes long to start. */
static fluence_renderer *renderer;

static void destroy_renderer(void) {
    fluence_renderer_destroy(renderer);
}

/* Only a part that is listed as missing is a reason to skip. Any other trouble is left to fail the tests. */
static void note_missing_part(void *user, const fluence_device_info *device) {
    fluence_device_info *missing = user;
    bool needed = strcmp(device->id, "cuda") == 0 || strcmp(device->id, "cuda:0") == 0 ||
                  (strcmp(device->id, "optix") == 0 && chosen.tracer == FLUENCE_TRACER_OPTIX);
    if (needed && !device->usable && !missing->id[0])
        *missing = *device;
}

static bool parse_arguments(int argc, char **argv) {
    if (argc < 3 || argc > 4)
        return false;
    chosen = (fluence_renderer_options){.threads = 2, .validate_optix = argc == 4};
    chosen.device = strcmp(argv[1], "cuda") == 0 ? FLUENCE_DEVICE_CUDA : FLUENCE_DEVICE_CPU;
    for (fluence_tracer tracer = FLUENCE_TRACER_AUTO; fluence_tracer_name(tracer); tracer++)
        if (strcmp(argv[2], fluence_tracer_name(tracer)) == 0)
            chosen.tracer = tracer;
    return chosen.tracer != FLUENCE_TRACER_AUTO && (argc == 3 || strcmp(argv[3], "validate") == 0) &&
           (chosen.device == FLUENCE_DEVICE_CUDA || strcmp(argv[1], "cpu") == 0);
}

void choose_device_under_test(int argc, char **argv) {
    if (!parse_arguments(argc, argv)) {
        fprintf(stderr, "usage: %s cpu|cuda embree|wide|optix|brute [validate]\n", argv[0]);
        exit(EXIT_FAILURE);
    }
    fluence_device_info missing = {0};
    if (chosen.device == FLUENCE_DEVICE_CUDA)
        fluence_list_devices(note_missing_part, &missing);
    if (missing.id[0]) {
        printf("skipped: %s: %s\n", missing.id, missing.description);
        exit(SKIP_EXIT_CODE);
    }
    /* Registered after the GPU's runtime has started, so it runs before that stops. */
    atexit(destroy_renderer);
}

fluence_renderer_options device_under_test(void) {
    assert_int_not_equal(chosen.device, FLUENCE_DEVICE_AUTO);
    return chosen;
}

static Vec3 mean_color(const float *pixels, size_t count) {
    Point sum = {0};
    for (size_t i = 0; i < count; i++)
        sum = point_add_scaled(sum, (Point){pixels[3 * i], pixels[3 * i + 1], pixels[3 * i + 2]}, 1.0 / (double)count);
    return point_to_vec3(sum);
}

Rendering render_scene(Scene *scene, fluence_frame_options options) {
    finish_scene(scene);
    Report *report = fluence_report_create(true);
    fluence_renderer_options device = device_under_test();
    if (!renderer)
        renderer = fluence_renderer_create(&device, report);
    assert_succeeds(renderer && fluence_renderer_set_scene(renderer, scene, report), report);
    assert_succeeds(fluence_render(renderer, &options, report), report);
    fluence_report_destroy(report);

    fluence_stats stats = fluence_renderer_stats(renderer);
    assert_int_equal(stats.tracer, device.tracer);
    const float *pixels = fluence_renderer_pixels(renderer);
    return (Rendering){stats.width, stats.height, pixels, mean_color(pixels, (size_t)stats.width * stats.height)};
}

double render_mean(Scene *scene, fluence_frame_options options) {
    return vec3_sum(render_scene(scene, options).mean) / 3;
}
