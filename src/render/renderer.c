/* A renderer's life: its device, and the scene on it. */
#include "render/renderer.h"

#include "base/clock.h"
#include "base/memory.h"
#include "render/footprint.h"

#include <stdlib.h>

const char *fluence_version(void) {
    return FLUENCE_VERSION;
}

static void *open_device(void *context) {
    fluence_renderer *renderer = context;
    renderer->device = device_open(&renderer->options, renderer->opening_report);
    return NULL;
}

fluence_renderer *fluence_renderer_create(const fluence_renderer_options *options, fluence_report *report) {
    if (options && (!fluence_tracer_name(options->tracer) || (unsigned)options->device > FLUENCE_DEVICE_CUDA)) {
        report_set_error(report, "the renderer's options name no known device or tracer");
        return NULL;
    }
    fluence_renderer *renderer = calloc(1, sizeof *renderer);
    if (renderer)
        renderer->opening_report = fluence_report_create(false);
    if (!renderer || !renderer->opening_report) {
        report_set_error(report, "out of memory");
        fluence_renderer_destroy(renderer);
        return NULL;
    }
    if (options)
        renderer->options = *options;
    renderer->options.threads = thread_count(renderer->options.threads);
    background_start(&renderer->opening, open_device, renderer);
    return renderer;
}

void fluence_renderer_destroy(fluence_renderer *renderer) {
    if (!renderer)
        return;
    background_wait(&renderer->opening);
    denoiser_close(&renderer->denoiser);
    if (renderer->device)
        renderer->device->methods->close(renderer->device);
    fluence_report_destroy(renderer->opening_report);
    prepared_release(&renderer->prepared);
    forget_frame(renderer);
    free(renderer);
}

bool await_device(fluence_renderer *renderer, Report *report) {
    background_wait(&renderer->opening);
    if (!renderer->device)
        return report_fail(report, "%s", fluence_report_error(renderer->opening_report));
    bool first_time = !renderer->stats.device;
    for (size_t i = 0; first_time && i < fluence_report_message_count(renderer->opening_report); i++) {
        fluence_message note = fluence_report_message(renderer->opening_report, i);
        report_note(report, note.code, "%s", note.text);
    }
    renderer->stats.device = renderer->device->id;
    renderer->stats.device_name = renderer->device->name;
    renderer->stats.tracer = renderer->device->tracer;
    return true;
}

/* If this fails, the renderer is left without a scene. */
static bool load_layers(fluence_renderer *renderer, const Scene *scene, SceneLayer first, Report *report) {
    Device *device = renderer->device;
    PrepareOptions options = {.threads = renderer->options.threads,
                              .flatten_budget = device->flatten_budget,
                              .compensate_environment = !renderer->options.no_environment_compensation,
                              .pick_lights_by_power = renderer->options.no_light_tree};
    renderer->scene = NULL;
    if ((first == LAYER_LOOK && !footprint_check(scene, memory_of_machine(), report)) ||
        !prepare_layers(scene, &options, first, &renderer->prepared, report) ||
        !device->methods->load(device, &renderer->prepared, first, report))
        return false;
    renderer->scene = scene;
    if (scene->motion)
        memcpy(renderer->revisions, scene->motion->revisions, sizeof renderer->revisions);
    return true;
}

bool fluence_renderer_set_scene(fluence_renderer *renderer, const fluence_scene *scene, fluence_report *report) {
    double start = clock_seconds();
    forget_frame(renderer);
    renderer->metered_exposure = 0;
    renderer->holds_exposure = false;
    if (!await_device(renderer, report))
        return false;
    renderer->device->methods->unload(renderer->device);
    bool ok = load_layers(renderer, scene, LAYER_LOOK, report);
    renderer->stats.prepare_seconds = clock_seconds() - start;
    return ok;
}

bool fluence_renderer_update_scene(fluence_renderer *renderer, fluence_report *report) {
    double start = clock_seconds();
    const Scene *scene = renderer->scene;
    if (!scene || !scene->motion)
        return report_fail(report, "the renderer has no animated scene");
    forget_frame(renderer);
    renderer->holds_exposure = true;
    SceneLayer first = 0;
    while (first < LAYER_COUNT && renderer->revisions[first] == scene->motion->revisions[first])
        first++;
    bool ok = first == LAYER_COUNT || load_layers(renderer, scene, first, report);
    renderer->stats.prepare_seconds = clock_seconds() - start;
    return ok;
}

const float *fluence_renderer_pixels(const fluence_renderer *renderer) {
    return renderer->pixels;
}

fluence_stats fluence_renderer_stats(const fluence_renderer *renderer) {
    return renderer->stats;
}
