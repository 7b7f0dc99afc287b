/* Counts the texels of every image, drawn or not, from its header. A file can be made to hide one from this, so
 * images_open counts the drawn ones again. */
#include "import/gltf/demand/survey.h"

#include "base/memory.h"
#include "import/gltf/demand/places.h"
#include "import/gltf/texture.h"
#include "import/gltf/uri.h"

enum {
    SHORT_HEAD = 1 << 10, /* Bytes, or digits of base64. */
    HEAD_GROWTH = 4,
    LONGEST_HEAD = 1 << 24,  /* A JPEG's size follows its thumbnail and its colour profile. */
    HEAD_BUDGET = 1 << 28,   /* For all longer heads, since any number of images may share one. Under a second. */
    PATH_BUDGET = 1 << 24,   /* Bytes of all paths, likewise. */
    FOLDER_COST = 64,        /* In those bytes: resolving one takes a system call or two. */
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
    size_t head_bytes_spent, path_bytes_spent;
} Census;

static void close_source(Census *census) {
    resource_close(&census->source.resource);
    arena_release(&census->quiet.cache);
    arena_release(&census->quiet.scratch);
}

/* Errs toward yes: a backslash may open any escape, and %2F and %5C are told by their first digit. */
static bool may_end_folder(const uint8_t *at) {
    return at[0] == '/' || at[0] == '\\' || (at[0] == '%' && (at[1] == '2' || at[1] == '5'));
}

static bool pay_for_path(Census *census, Bytes uri) {
    census->path_bytes_spent += uri.size;
    for (size_t i = 0; i + 1 < uri.size && census->path_bytes_spent <= PATH_BUDGET; i++)
        census->path_bytes_spent += may_end_folder(uri.data + i) ? FOLDER_COST : 0;
    return census->path_bytes_spent <= PATH_BUDGET;
}

static void open_source(Census *census, Bytes uri) {
    close_source(census);
    Source *source = &census->source;
    *source = (Source){uri.data, .digits = base64_digits((Bytes){uri.data + 1, uri.size - 2})};
    sweep_advance(&census->sweep, uri.data);
    if (source->digits.data || !pay_for_path(census, uri))
        return;
    json_t *text = json_loadb((const char *)uri.data, uri.size, JSON_DECODE_ANY, NULL);
    char problem[URI_PROBLEM_SIZE];
    uri_open(&census->quiet, json_root(&census->quiet.source, text), &source->resource, problem);
    json_decref(text);
}

static bool lengthen_head(Census *census, size_t *length) {
    *length *= HEAD_GROWTH;
    return *length <= LONGEST_HEAD && (census->head_bytes_spent += *length) <= HEAD_BUDGET;
}

static uint64_t count_in_base64(Census *census, Json image, const ImagePlace *place) {
    Source *source = &census->source;
    size_t first = place->offset / 3 * 4, skipped = place->offset % 3;
    source->digits = base64_skip(source->digits, first - source->digits_passed, &census->sweep);
    source->digits_passed = first;
    size_t size = place->size < source->digits.size ? place->size : source->digits.size, decoded = 0;
    for (size_t length = SHORT_HEAD;;) {
        Bytes head = {source->digits.data, source->digits.size - base64_skip(source->digits, length, &(Sweep){0}).size};
        if (head.size > LONGEST_HEAD || !base64_decode(head, census->head, &decoded) || decoded <= skipped)
            return 0;
        uint64_t count = count_texels(image, (Bytes){census->head + skipped, decoded - skipped}, size);
        bool is_whole = decoded - skipped >= size || head.size == source->digits.size;
        if (count || is_whole || !lengthen_head(census, &length))
            return count;
    }
}

static uint64_t count_in_bytes(Census *census, Json image, const ImagePlace *place, Bytes whole, bool is_mapped) {
    if (place->offset >= whole.size)
        return 0;
    size_t room = whole.size - place->offset, size = place->size < room ? place->size : room;
    size_t length = SHORT_HEAD;
    Bytes head = {whole.data + place->offset, 0};
    uint64_t count = 0;
    do {
        head.size = length < size ? length : size;
        count = count_texels(image, head, size);
    } while (!count && head.size < size && lengthen_head(census, &length));
    size_t before = place->offset < MAPPED_AROUND ? place->offset : MAPPED_AROUND;
    size_t after = head.size + MAPPED_AROUND < room ? head.size + MAPPED_AROUND : room;
    if (is_mapped)
        memory_drop_mapped((Bytes){head.data - before, before + after});
    return count;
}

static uint64_t count_image(Census *census, const ImagePlace *place) {
    const Document *document = census->outline->document;
    Json image = json_item(document_list(document, "images"), place->image);
    if (!place->uri.size)
        return count_in_bytes(census, image, place, document->binary_chunk, !document->in_memory);
    const Source *source = &census->source;
    if (place->uri.data != source->uri)
        open_source(census, place->uri);
    return source->digits.data ? count_in_base64(census, image, place)
                               : count_in_bytes(census, image, place, source->resource.bytes, source->resource.mapped);
}

bool survey_images(Outline *outline) {
    Document *document = outline->document;
    uint32_t count = outline->counts[LIST_IMAGES];
    if (!count || document->options->skip_materials)
        return true;
    Census census = {outline,
                     .quiet = {.source = {.path = document->source.path, .report = fluence_report_create(false)},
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
