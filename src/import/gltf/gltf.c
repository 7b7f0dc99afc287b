#include "import/gltf/gltf.h"

#include "import/gltf/animation.h"
#include "import/gltf/buffer.h"
#include "import/gltf/container.h"
#include "import/gltf/extensions.h"
#include "import/gltf/fixtures.h"
#include "import/gltf/geometry.h"
#include "import/gltf/hints.h"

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
        !geometry_plan(&contents.geometry, document, tree, &contents.materials))
        return false;
    size_t job_count = (size_t)contents.materials.images.wanted_count + contents.geometry.primitive_count;
    return parallel_for(document->threads, job_count, 1, decode_job, &contents) &&
           materials_finish(&contents.materials) && geometry_place(&contents.geometry);
}

static bool read_document(Document *document, GltfHints *hints) {
    NodeTree tree;
    return extensions_check(document) && buffers_create(document) && accessors_create(document) &&
           animation_apply(document) && nodes_read(document, &tree) && fixtures_read(document, &tree) &&
           (!hints || hints_read(document, hints)) && read_contents(document, &tree);
}

bool gltf_load(const char *path, const GltfOptions *options, Scene *scene, GltfHints *hints, Report *report) {
    Document document = {.source = {.path = path, .report = report},
                         .options = options,
                         .threads = thread_count(options->threads),
                         .scene = scene};
    bool ok = container_open(&document) && read_document(&document, hints);
    buffers_close(&document);
    container_close(&document);
    arena_release(&document.scratch);
    return ok;
}
