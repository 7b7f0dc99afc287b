/* Counts the texels of every image, drawn or not, from its header. A file can be made to hide one from this, so
 * images_open counts the drawn ones again. */
#include "import/gltf/demand/survey.h"

#include "base/memory.h"
#include "import/gltf/demand/places.h"
#include "import/gltf/texture.h"
#include "import/gltf/uri.h"

enum {
    SHORT_HEAD = 1 << 10,    /* Digits of base64. */
    LONGEST_HEAD = 1 << 24,  /* A JPEG's size follows its thumbnail and its colour profile. */
    DIGIT_BUDGET = 1 << 28,  /* For all longer heads, and */
    PATH_BUDGET = 1 << 24,   /* for all paths: each is a fraction of a second. */
    MAPPED_AROUND = 2 << 20, /* The most that Linux brings in with a page that is read. */
};

/* What a URI holds or names. */
typedef struct Source {
    const uint8_t *uri;
    Resource resource; /* Unless it is base64. */
    Bytes digits;      /* Those that are left. */
    size_t digits_passed;
} Source;

typedef struct Census {
    Outline *outline;
    Document quiet; /* What cannot be opened here is reported later, if it is drawn. */
    Source source;
    Sweep sweep; /* URIs are opened in the order of the text. */
    uint8_t *head;
    size_t digits_spent, path_bytes_spent;
} Census;

static void close_source(Census *census) {
    resource_close(&census->source.resource);
    arena_release(&census->quiet.cache);
    arena_release(&census->quiet.scratch);
}

static void open_source(Census *census, Bytes uri) {
    close_source(census);
    Source *source = &census->source;
    *source = (Source){uri.data, .digits = base64_digits((Bytes){uri.data + 1, uri.size - 2})};
    sweep_advance(&census->sweep, uri.data);
    if (source->digits.data || (census->path_bytes_spent += uri.size) > PATH_BUDGET)
        return;
    json_t *text = json_loadb((const char *)uri.data, uri.size, JSON_DECODE_ANY, NULL);
    char problem[URI_PROBLEM_SIZE];
    uri_open(&census->quiet, json_root(&census->quiet.source, text), &source->resource, problem);
    json_decref(text);
}

static uint64_t count_in_base64(Census *census, Json image, const ImagePlace *place) {
    Source *source = &census->source;
    size_t first = place->offset / 3 * 4, skipped = place->offset % 3;
    source->digits = base64_skip(source->digits, first - source->digits_passed, &census->sweep);
    source->digits_passed = first;
    size_t size = place->size < source->digits.size ? place->size : source->digits.size, decoded = 0;
    for (size_t length = SHORT_HEAD;; length *= 4) {
        Bytes head = {source->digits.data, source->digits.size - base64_skip(source->digits, length, &(Sweep){0}).size};
        if (head.size > LONGEST_HEAD || !base64_decode(head, census->head, &decoded) || decoded <= skipped)
            return 0;
        uint64_t count = count_texels(image, (Bytes){census->head + skipped, decoded - skipped}, size);
        bool is_whole = decoded - skipped >= size || head.size == source->digits.size;
        if (count || is_whole || (census->digits_spent += 4 * head.size) > DIGIT_BUDGET)
            return count;
    }
}

static uint64_t count_in_bytes(Json image, const ImagePlace *place, Bytes whole, bool is_mapped) {
    if (place->offset >= whole.size)
        return 0;
    size_t room = whole.size - place->offset, size = place->size < room ? place->size : room;
    uint64_t count = count_texels(image, (Bytes){whole.data + place->offset, size}, size);
    size_t before = place->offset < MAPPED_AROUND ? place->offset : MAPPED_AROUND;
    size_t after = size + MAPPED_AROUND < room ? size + MAPPED_AROUND : room;
    if (is_mapped)
        memory_drop_mapped((Bytes){whole.data + place->offset - before, before + after});
    return count;
}

static uint64_t count_image(Census *census, const ImagePlace *place) {
    const Document *document = census->outline->document;
    Json image = json_item(document_list(document, "images"), place->image);
    if (!place->uri.size)
        return count_in_bytes(image, place, document->binary_chunk, !document->in_memory);
    const Source *source = &census->source;
    if (place->uri.data != source->uri)
        open_source(census, place->uri);
    return source->digits.data ? count_in_base64(census, image, place)
                               : count_in_bytes(image, place, source->resource.bytes, source->resource.mapped);
}

bool survey_images(Outline *outline) {
    Document *document = outline->document;
    uint32_t count = outline->counts[LIST_IMAGES];
    if (!count || document->options->skip_materials)
        return true;
    Census census = {outline,
                     .quiet = {.source = {document->source.path, fluence_report_create(false)},
                               .options = document->options,
                               .in_memory = document->in_memory},
                     .sweep = outline->sweep};
    Arena arena = {0};
    census.head = document_allocate(document, &arena, (size_t)fmin((double)outline->text.size, LONGEST_HEAD), 1);
    ImagePlace *places = document_allocate(document, &arena, count, sizeof *places);
    if (!census.quiet.source.report)
        json_set_error(document->root, "out of memory");
    if (document_ok(document))
        places_find(outline, places);
    double texels = 0;
    for (uint32_t i = 0; i < count && document_ok(document); i++)
        texels += places[i].size ? (double)count_image(&census, &places[i]) : 0;
    close_source(&census);
    fluence_report_destroy(census.quiet.source.report);
    arena_release(&arena);
    return document_ok(document) && list_within(document, "images", texels, MAX_TEXELS, "texels");
}
