#include "render/layers.h"

#include "import/json.h"
#include "render/renderer.h"

enum {
    INDEX_OF_NODE = LABEL_COUNT,
    INDEX_OF_MATERIAL,
    INDEX_OF_ERROR
};
static_assert(FLUENCE_LAYERS_ALL == (1 << LAYER_KIND_COUNT) - 1, "one for each");
static_assert(FLUENCE_LAYER_INSTANCE == 1 << LABEL_INSTANCE && FLUENCE_LAYER_ERROR == 1 << INDEX_OF_ERROR,
              "the layers begin with the kernel's labels");

/* In the order of their bits. */
static const PictureLayer KINDS[LAYER_KIND_COUNT] = {
    {"depth", .channels = "Z"},
    {"distance", .channels = "Z"},
    {"position", .channels = "XYZ"},
    {"geometric-normal", .channels = "XYZ"},
    {"normal", .channels = "XYZ"},
    {"base-color", .channels = "RGB"},
    {"roughness", .channels = "Y"},
    {"metalness", .channels = "Y"},
    {"uv", .channels = "UV"},
    {"instance", .channels = "I", .holds_ids = true},
    {"node", .channels = "I", .holds_ids = true},
    {"material", .channels = "I", .holds_ids = true},
    {"error", .channels = "Y"},
};

const char *fluence_layer_name(fluence_layer layer) {
    return layer <= FLUENCE_LAYERS_ALL && count_bits(layer) == 1 ? KINDS[highest_bit(layer)].name : NULL;
}

uint32_t fluence_layer_named(const char *name, size_t length) {
    for (uint32_t i = 0; i < LAYER_KIND_COUNT; i++)
        if (strlen(KINDS[i].name) == length && memcmp(KINDS[i].name, name, length) == 0)
            return 1u << i;
    return 0;
}

bool check_layer_set(uint32_t layers, Report *report) {
    return layers <= FLUENCE_LAYERS_ALL || report_fail(report, "there are no layers %#x", layers);
}

PictureLayer layer_kind(fluence_layer layer) {
    return KINDS[highest_bit(layer)];
}

const void *fluence_renderer_layer(const fluence_renderer *renderer, fluence_layer layer) {
    for (uint32_t i = 0; renderer->pixels && i < renderer->picture.layer_count; i++)
        if (renderer->picture.layers[i].name == fluence_layer_name(layer))
            return renderer->picture.layers[i].values;
    return NULL;
}

const float *fluence_renderer_alpha(const fluence_renderer *renderer) {
    return renderer->pixels ? renderer->picture.alpha : NULL;
}

/* ---- Ids ---- */

typedef struct IdJob {
    const Scene *scene;
    const uint32_t *instances;
    uint32_t *nodes, *materials; /* Either may be NULL. */
    _Atomic bool *seen;          /* For each instance. */
} IdJob;

static bool look_up_ids(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const IdJob *job = context;
    for (size_t i = begin; i < end; i++) {
        if (!job->instances[i])
            continue;
        uint32_t index = job->instances[i] - 1;
        const SceneInstance *instance = &job->scene->instances[index];
        if (!job->seen[index])
            job->seen[index] = true;
        if (job->nodes)
            job->nodes[i] = instance->node_id;
        if (job->materials)
            job->materials[i] = job->scene->materials[instance->material].id;
    }
    return true;
}

/* Takes over `value`. */
static bool set_entry(json_t *table, const char *kind, uint32_t id, json_t *value) {
    char key[16];
    snprintf(key, sizeof key, "%u", id);
    return json_object_set_new(json_object_get(table, kind), key, value) == 0;
}

static bool add_names(json_t *table, const Scene *scene, uint32_t index) {
    uint32_t node = scene->instances[index].node_id, material = scene->materials[scene->instances[index].material].id;
    return set_entry(table, "instance", index + 1,
                     json_pack("{sI sI}", "node", (json_int_t)node, "material", (json_int_t)material)) &&
           set_entry(table, "node", node, json_string(scene_name_of(&scene->node_names, node))) &&
           set_entry(table, "material", material, json_string(scene_name_of(&scene->material_names, material)));
}

/* Only what the picture shows: a scene may have millions of instances. */
static const char *name_table(const IdJob *job, Arena *arena, Report *report) {
    json_t *table = json_pack("{s{} s{} s{}}", "node", "material", "instance");
    bool ok = table != NULL;
    for (uint32_t i = 0; ok && i < job->scene->instance_count; i++)
        ok = !job->seen[i] || add_names(table, job->scene, i);
    const char *text = ok ? json_write(table, 0, "", arena, report) : NULL;
    json_decref(table);
    if (!text)
        report_set_error(report, "out of memory while naming the ids");
    return text;
}

static bool resolve_ids(fluence_renderer *renderer, uint32_t *const images[LAYER_KIND_COUNT], Report *report) {
    const size_t pixels_a_task = 1 << 15;
    IdJob job = {renderer->scene, images[LABEL_INSTANCE], images[INDEX_OF_NODE], images[INDEX_OF_MATERIAL],
                 ARENA_NEW(&renderer->probe_arena, _Atomic bool, renderer->scene->instance_count, report)};
    if (!job.seen)
        return false;
    parallel_for(renderer->options.threads, film_pixel_count(&renderer->frame.film), pixels_a_task, look_up_ids, &job);
    renderer->labels.id_names = name_table(&job, &renderer->probe_arena, report);
    return renderer->labels.id_names != NULL;
}

/* ---- Layers ---- */

/* Nodes and materials are looked up from instances. */
static uint32_t wanted_labels(const fluence_renderer *renderer) {
    uint32_t wanted = renderer->frame_options.layers & ~FLUENCE_LAYER_ERROR;
    return wanted | (wanted & FLUENCE_LAYERS_OF_IDS ? FLUENCE_LAYER_INSTANCE : 0);
}

static bool make_labels(fluence_renderer *renderer, Report *report) {
    uint32_t wanted = wanted_labels(renderer) | renderer->labels.made, **images = renderer->labels.images;
    for (uint32_t i = 0; i < INDEX_OF_ERROR; i++) {
        if (images[i] || !(wanted >> i & 1))
            continue;
        size_t count = (size_t)label_channels(i) * film_pixel_count(&renderer->frame.film);
        images[i] =
            arena_allocate_resident(&renderer->probe_arena, count, sizeof(uint32_t), renderer->options.threads, report);
        if (!images[i])
            return false;
    }
    LabelImages labels = {.origin = point_to_vec3(renderer->prepared.origin)};
    memcpy(labels.words, images, sizeof labels.words);
    bool ok = renderer->device->methods->label(renderer->device, &labels, report) &&
              (!(wanted & FLUENCE_LAYERS_OF_IDS) || resolve_ids(renderer, images, report));
    renderer->labels.made = ok ? wanted : 0;
    return ok;
}

static void *fetch_labels(void *context) {
    fluence_renderer *renderer = context;
    make_labels(renderer, renderer->labels.report);
    return NULL;
}

bool start_labels(fluence_renderer *renderer, Report *report) {
    Device *device = renderer->device;
    uint32_t wanted = wanted_labels(renderer);
    bool staged = false;
    if (wanted && device->methods->stage_labels &&
        !device->methods->stage_labels(device, wanted, point_to_vec3(renderer->prepared.origin), &staged, report))
        return false;
    renderer->labels.report = report;
    if (staged)
        background_start(&renderer->labels.fetching, fetch_labels, renderer);
    return true;
}

void await_labels(fluence_renderer *renderer) {
    background_wait(&renderer->labels.fetching);
}

bool render_layers(fluence_renderer *renderer, Report *report) {
    await_labels(renderer);
    uint32_t wanted = renderer->frame_options.layers;
    Picture *picture = &renderer->picture;
    PictureLayer *layers = ARENA_NEW(&renderer->frame_arena, PictureLayer, LAYER_KIND_COUNT, report);
    if (!layers || ((wanted_labels(renderer) & ~renderer->labels.made) && !make_labels(renderer, report)))
        return false;
    picture->layers = layers;
    picture->id_names = wanted & FLUENCE_LAYERS_OF_IDS ? renderer->labels.id_names : NULL;
    for (uint32_t i = 0; i < LAYER_KIND_COUNT; i++) {
        if (!(wanted >> i & 1))
            continue;
        layers[picture->layer_count] = KINDS[i];
        layers[picture->layer_count++].values =
            i == INDEX_OF_ERROR ? (const void *)picture->error : renderer->labels.images[i];
    }
    return true;
}
