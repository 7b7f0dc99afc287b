/* `fluence merge`: parts to images. */
#include "commands.h"
#include "outputs.h"

static uint32_t layers_held(const fluence_renderer *renderer) {
    uint32_t layers = 0;
    for (uint32_t layer = 1; layer < FLUENCE_LAYERS_ALL; layer *= 2)
        layers |= fluence_renderer_layer(renderer, layer) ? layer : 0;
    return layers;
}

bool run_merge(const Options *options, Messages *messages) {
    const PathList *parts = &options->arguments;
    fluence_renderer *renderer = fluence_renderer_create(&options->renderer, messages->report);
    if (!end_stage(messages, renderer && fluence_merge(renderer, parts->paths, parts->count, messages->report)))
        return false;

    note_unused_device_flags(options, fluence_renderer_stats(renderer).device);
    if (options->output.has_background && !fluence_renderer_alpha(renderer))
        print_line(stderr, "note: ", "--background has no effect: the parts were rendered without --transparent");

    Options as_rendered = *options;
    as_rendered.frame.layers = layers_held(renderer);
    Outputs outputs = {.options = &as_rendered};
    if (!outputs_check(&outputs, messages) || !outputs_write_images(&outputs, renderer, messages))
        return false;
    fluence_stats stats = fluence_renderer_stats(renderer);
    fprintf(outputs_summary_stream(options), "merged: %ux%u, %u spp, %zu part%s\n", stats.width, stats.height,
            stats.samples, parts->count, parts->count == 1 ? "" : "s");
    return true;
}
