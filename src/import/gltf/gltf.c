#include "import/gltf/gltf.h"

#include "import/gltf/animation.h"
#include "import/gltf/buffer.h"
#include "import/gltf/container.h"
#include "import/gltf/demand/demand.h"
#include "import/gltf/extensions.h"
#include "import/gltf/fixtures.h"
#include "import/gltf/geometry.h"
#include "import/gltf/hints.h"
#include "import/gltf/uri.h"

#include <stdlib.h>

typedef struct Contents {
    Materials materials;
    Geometry geometry;
} Contents;

/* Images go first: each takes one thread for long, while a large mesh spreads over many. */
static bool decode_job(void *context, size_t job, size_t end, uint32_t worker) {
    (void)end;
    (void)worker;
    Contents *contents = context;
    Images *images = &contents->materials.images;
    return job < images->wanted_count ? images_decode(images, (uint32_t)job)
                                      : geometry_decode(&contents->geometry, (uint32_t)(job - images->wanted_count));
}

static bool read_contents(Document *document, const NodeTree *tree) {
    Contents contents;
    if (!materials_create(&contents.materials, document) ||
        !geometry_plan(&contents.geometry, document, tree, &contents.materials) ||
        !images_open(&contents.materials.images))
        return false;
    size_t job_count = (size_t)contents.materials.images.wanted_count + contents.geometry.primitive_count;
    if (!parallel_for(document->threads, job_count, 1, decode_job, &contents))
        return false;
    materials_finish(&contents.materials);
    return geometry_place(&contents.geometry);
}

static bool open_document(Document *document) {
    Bytes text;
    return container_open(document, &text) && container_parse(document, text) && extensions_check(document) &&
           uri_list_inputs(document) && buffers_create(document) && accessors_create(document) &&
           image_slots_create(document) && rigid_meshes_create(document);
}

/* A name that is not a string counts as none. `unlisted` more ids follow those of the list. */
static bool read_names(Document *document, const json_t *list, uint32_t unlisted, SceneNames *names) {
    uint32_t count = (uint32_t)json_array_size(list);
    *names = (SceneNames){SCENE_NEW(document, const char *, count + unlisted), count + unlisted};
    for (uint32_t i = 0; names->names && i < count; i++) {
        const char *name = json_string_value(json_object_get(json_array_get(list, i), "name"));
        if (name && !(names->names[i] = arena_format(&document->scene->arena, document->source.report, "%s", name)))
            return false;
    }
    return document_ok(document);
}

/* Unchecked, since a list that the pose does not use must not fail the load. */
static bool read_all_names(Document *document) {
    const json_t *root = document->root.value;
    const json_t *variants = json_object_get(json_object_get(root, "extensions"), "KHR_materials_variants");
    Scene *scene = document->scene;
    return read_names(document, json_object_get(root, "nodes"), 0, &scene->node_names) &&
           read_names(document, json_object_get(root, "materials"), 1, &scene->material_names) &&
           read_names(document, json_object_get(root, "animations"), 0, &scene->animation_names) &&
           read_names(document, json_object_get(variants, "variants"), 0, &scene->variant_names);
}

static bool read_pose(Document *document, GltfHints *hints) {
    NodeTree tree;
    return animation_apply(document) && nodes_read(document, &tree) && demand_check_memory(document, &tree) &&
           fixtures_read(document, &tree) && (!hints || hints_read(document, hints)) &&
           read_contents(document, &tree) && read_all_names(document);
}

bool gltf_load(const char *path, const GltfOptions *options, Scene *scene, GltfHints *hints, Report *report) {
    bool is_open = options->kept && *options->kept;
    Document *document = is_open ? *options->kept : calloc(1, sizeof *document);
    if (!document)
        return report_fail(report, "out of memory");
    document->source.path = path;
    document->source.report = report;
    document->options = options;
    document->threads = thread_count(options->threads);
    document->scene = scene;
    document->lasting = options->kept ? &document->kept : &scene->arena;

    bool ok = (is_open || open_document(document)) && read_pose(document, hints);
    arena_release(&document->scratch);
    if (options->kept)
        *options->kept = document;
    else
        gltf_close(document);
    return ok;
}

bool gltf_count_placed(const char *path, const GltfOptions *options, double *count, Report *report) {
    Document document = {.source = {.path = path, .report = report}, .options = options};
    Bytes text;
    bool ok = container_open(&document, &text);
    *count = ok ? demand_placed(&document) : 0;
    container_close(&document);
    arena_release(&document.cache);
    return ok;
}

void gltf_close(GltfFile *file) {
    if (!file)
        return;
    buffers_close(file);
    container_close(file);
    arena_release(&file->cache);
    arena_release(&file->kept);
    free(file);
}
