#include "render/attachments.h"

#include <stdio.h>

enum {
    LONGEST_SETTINGS = 2048
};

static void add_text(Checkpoint *checkpoint, const char *name, const char *text) {
    checkpoint_add(checkpoint, name, text, strlen(text) + 1);
}

/* NULL unless the section is there and ends as text does. */
static const char *find_text(const Checkpoint *checkpoint, const char *name) {
    Bytes section = checkpoint_section(checkpoint, name);
    return section.size && !section.data[section.size - 1] ? (const char *)section.data : NULL;
}

/* Leaves `value` alone if the section is not there. */
static bool read_value(const Checkpoint *checkpoint, const char *name, void *value, size_t size, Report *report) {
    Bytes section = checkpoint_section(checkpoint, name);
    if (section.data && section.size != size)
        return checkpoint_damaged(checkpoint, "a section has the wrong size", report);
    if (section.data)
        memcpy(value, section.data, size);
    return true;
}

const char *attachments_maker(const Checkpoint *checkpoint) {
    const char *maker = find_text(checkpoint, "maker");
    return maker ? maker : "";
}

/* A CPU's name counts its threads, which change nothing. */
const char *renderer_maker(const fluence_renderer *renderer, Arena *arena, Report *report) {
    const Device *device = renderer->device;
    return arena_format(arena, report, "Fluence %s, %s, %s", fluence_version(),
                        strcmp(device->id, "cpu") == 0 ? "CPU" : device->name, fluence_tracer_name(device->tracer));
}

void note_other_maker(const Checkpoint *checkpoint, const char *other, Report *report) {
    if (strcmp(attachments_maker(checkpoint), other) != 0)
        report_note(report, "mixed-devices",
                    "%s was rendered by %s and the rest by %s: the picture is right, but has the bytes of neither",
                    checkpoint->path, attachments_maker(checkpoint), other);
}

static size_t guide_bytes(const CheckpointHeader *header) {
    return (size_t)header->width * header->height * sizeof(Vec3);
}

static void name_layer_section(const PictureLayer *layer, char name[CHECKPOINT_NAME_SIZE]) {
    snprintf(name, CHECKPOINT_NAME_SIZE, "layer %s", layer->name);
}

static size_t layer_bytes(const CheckpointHeader *header, const PictureLayer *layer) {
    return (size_t)header->width * header->height * strlen(layer->channels) * sizeof(float);
}

/* The error layer has no values yet. They follow from the noise records, and its section is empty. */
static void store_layers(const Picture *labelled, Checkpoint *checkpoint) {
    for (uint32_t i = 0; i < labelled->layer_count; i++) {
        const PictureLayer *layer = &labelled->layers[i];
        char name[CHECKPOINT_NAME_SIZE];
        name_layer_section(layer, name);
        checkpoint_add(checkpoint, name, layer->values, layer->values ? layer_bytes(&checkpoint->header, layer) : 0);
    }
    if (labelled->id_names)
        add_text(checkpoint, "id names", labelled->id_names);
}

bool attachments_store(const fluence_renderer *renderer, Checkpoint *checkpoint, Arena *arena, Report *report) {
    const fluence_output_options *output = &renderer->resumption.output;
    const char *maker = renderer_maker(renderer, arena, report);
    const char *settings = describe_settings(renderer, arena, report);
    if (!maker || !settings)
        return false;
    add_text(checkpoint, "maker", maker);
    add_text(checkpoint, "settings", settings);
    checkpoint_add(checkpoint, "view transform", &output->view_transform, sizeof output->view_transform);
    checkpoint_add(checkpoint, "exposure", &output->exposure, sizeof output->exposure);
    if (output->has_background)
        checkpoint_add(checkpoint, "background", output->background, sizeof output->background);
    store_layers(&renderer->resumption.labelled, checkpoint);
    if (renderer->guides.albedo) {
        checkpoint_add(checkpoint, "guide albedo", renderer->guides.albedo, guide_bytes(&checkpoint->header));
        checkpoint_add(checkpoint, "guide normal", renderer->guides.normal, guide_bytes(&checkpoint->header));
    }
    return true;
}

static bool restore_output(const Checkpoint *checkpoint, fluence_output_options *output, Report *report) {
    *output = (fluence_output_options){.exposure = 1,
                                       .has_background = checkpoint_section(checkpoint, "background").data != NULL};
    return read_value(checkpoint, "background", output->background, sizeof output->background, report) &&
           read_value(checkpoint, "view transform", &output->view_transform, sizeof output->view_transform, report) &&
           read_value(checkpoint, "exposure", &output->exposure, sizeof output->exposure, report) &&
           ((output->exposure > 0 && isfinite(output->exposure)) ||
            checkpoint_damaged(checkpoint, "its exposure is not a positive number", report));
}

static bool restore_guide(const Checkpoint *checkpoint, const char *name, Vec3 *guide, Report *report) {
    size_t bytes = guide_bytes(&checkpoint->header);
    if (!read_value(checkpoint, name, guide, bytes, report))
        return false;
    for (size_t i = 0; i < bytes / sizeof *guide; i++)
        if (film_refuses(guide[i]))
            return checkpoint_damaged(checkpoint, "a guide is not finite", report);
    return true;
}

static bool restore_guides(const Checkpoint *checkpoint, fluence_renderer *renderer, Report *report) {
    GuideImages *guides = &renderer->guides;
    size_t bytes = guide_bytes(&checkpoint->header);
    renderer->frame_options.denoise = checkpoint_section(checkpoint, "guide albedo").data != NULL;
    if (!renderer->frame_options.denoise)
        return true;
    guides->albedo = arena_allocate(&renderer->frame_arena, bytes, 1, report);
    guides->normal = arena_allocate(&renderer->frame_arena, bytes, 1, report);
    return guides->albedo && guides->normal && restore_guide(checkpoint, "guide albedo", guides->albedo, report) &&
           restore_guide(checkpoint, "guide normal", guides->normal, report);
}

static bool restore_layers(const Checkpoint *checkpoint, Picture *picture, Arena *arena, Report *report) {
    PictureLayer *layers = ARENA_NEW(arena, PictureLayer, count_bits(FLUENCE_LAYERS_ALL), report);
    if (!layers)
        return false;
    picture->layers = layers;
    for (uint32_t bit = 1; bit < FLUENCE_LAYERS_ALL; bit *= 2) {
        PictureLayer layer = layer_kind(bit);
        char name[CHECKPOINT_NAME_SIZE];
        name_layer_section(&layer, name);
        if (!checkpoint_section(checkpoint, name).data)
            continue;
        size_t bytes = layer_bytes(&checkpoint->header, &layer);
        void *copy = bit == FLUENCE_LAYER_ERROR ? NULL : arena_allocate(arena, bytes, 1, report);
        layer.values = bit == FLUENCE_LAYER_ERROR ? picture->error : copy;
        if (!layer.values)
            return checkpoint_damaged(checkpoint, "a layer has no values", report);
        if (copy && !read_value(checkpoint, name, copy, bytes, report))
            return false;
        layers[picture->layer_count++] = layer;
    }
    const char *names = find_text(checkpoint, "id names");
    picture->id_names = names ? arena_format(arena, report, "%s", names) : NULL;
    return !names || picture->id_names;
}

/* The line goes into files as it is, some of them XML. */
static bool is_plain(const char *text) {
    for (const char *c = text; *c; c++)
        if (*c < ' ' || *c > '~' || strchr("<>&\"'", *c))
            return false;
    return strlen(text) < LONGEST_SETTINGS;
}

/* All but the count of samples is the same in every part. */
static bool restore_settings(const Checkpoint *checkpoint, fluence_renderer *renderer, Report *report) {
    const char *line = find_text(checkpoint, "settings"), *key = line ? strstr(line, " spp=") : NULL;
    if (!key || !is_plain(line))
        return checkpoint_damaged(checkpoint, "its settings cannot be read", report);
    renderer->picture.settings = arena_format(&renderer->frame_arena, report, "%.*s spp=%u%s", (int)(key - line), line,
                                              renderer->stats.samples, strchrnul(key + 1, ' '));
    return renderer->picture.settings != NULL;
}

bool attachments_restore(const Checkpoint *checkpoint, fluence_renderer *renderer, Report *report) {
    return restore_output(checkpoint, &renderer->usual_output, report) &&
           restore_guides(checkpoint, renderer, report) &&
           restore_layers(checkpoint, &renderer->picture, &renderer->frame_arena, report) &&
           restore_settings(checkpoint, renderer, report);
}
