/* Counts the texels of every image that can be found plainly, drawn or not, from its header. images_open counts the
 * drawn ones again, with any that are compressed by meshopt, derived, or behind escapes or a long path. */
#include "import/gltf/demand/survey.h"

#include "base/memory.h"
#include "import/gltf/uri.h"
#include "import/image.h"

enum {
    LONGEST_URI = 512,      /* Of a file. Resolving a path takes time for each of its parts. */
    HEAD_DIGITS = 1 << 16,  /* Of base64. A JPEG's size may follow its thumbnail. */
    MAPPED_AROUND = 2 << 20 /* The most that Linux brings in with a page that is read. */
};

/* What a URI holds or names. */
typedef struct Source {
    const uint8_t *uri; /* Its literal in the text. NULL for a GLB's own chunk. */
    Resource resource;
    bool is_base64;
} Source;

typedef struct Census {
    Outline *outline;
    Document quiet; /* What cannot be opened here is reported later, if it is drawn. */
    Source source;  /* The last that was opened. */
    uint8_t *head;
    uint32_t *view_uses;
    Bytes *buffer_uris;
    double texels;
} Census;

static void open_source(Census *census, Bytes uri) {
    Source *source = &census->source;
    if (source->resource.bytes.data && source->uri == uri.data)
        return;
    resource_close(&source->resource);
    arena_release(&census->quiet.cache);
    Bytes digits = uri.size ? base64_digits((Bytes){uri.data + 1, uri.size - 2}) : (Bytes){0};
    *source =
        (Source){uri.data, {.bytes = uri.size ? digits : census->outline->document->binary_chunk}, digits.size > 0};
    if (source->is_base64 || !uri.size || uri.size > LONGEST_URI)
        return;
    json_t *text = json_loadb((const char *)uri.data, uri.size, JSON_DECODE_ANY, NULL);
    char problem[URI_PROBLEM_SIZE];
    uri_open(&census->quiet, json_root(&census->quiet.source, text), &source->resource, problem);
    json_decref(text);
    arena_release(&census->quiet.scratch);
}

static uint64_t count_in_base64(Census *census, Bytes digits, size_t offset, size_t size) {
    size_t first = offset / 3 * 4, skipped = offset % 3, decoded = 0;
    if (first >= digits.size)
        return 0;
    size = size < digits.size - first ? size : digits.size - first;
    size_t length = (size_t)fmin(fmin((double)(digits.size - first), 2 * (double)size + 4), HEAD_DIGITS);
    return base64_decode((Bytes){digits.data + first, length}, census->head, &decoded) && decoded > skipped
               ? image_texel_count((Bytes){census->head + skipped, decoded - skipped}, size)
               : 0;
}

static void drop_around(Bytes whole, size_t offset, size_t size) {
    size_t begin = offset > MAPPED_AROUND ? offset - MAPPED_AROUND : 0, end = offset + 2 * size + MAPPED_AROUND;
    if (begin < whole.size)
        memory_drop_mapped((Bytes){whole.data + begin, (end < whole.size ? end : whole.size) - begin});
}

/* Of the image in at most `size` bytes from `offset` on. */
static double count_texels(Census *census, Bytes uri, size_t offset, size_t size) {
    open_source(census, uri);
    const Source *source = &census->source;
    Bytes whole = source->resource.bytes;
    if (offset >= whole.size)
        return 0;
    Bytes file = {whole.data + offset, size < whole.size - offset ? size : whole.size - offset};
    uint64_t texels =
        source->is_base64 ? count_in_base64(census, whole, offset, size) : image_texel_count(file, file.size);
    if (source->resource.mapped || ((source->is_base64 || !uri.size) && !census->quiet.in_memory))
        drop_around(whole, source->is_base64 ? offset / 3 * 4 : offset, file.size);
    return (double)texels;
}

/* Returns whether any lies in a view. */
static bool count_images(Census *census) {
    Outline *outline = census->outline;
    Skim *skim = outline_skim(outline, LIST_IMAGES);
    bool uses_views = false;
    FOR_EACH_ITEM(skim, image) {
        Bytes uri = {0};
        uint32_t view = NO_INDEX;
        FOR_EACH_MEMBER(skim, member) {
            if (skim_key_is(skim, "uri"))
                uri = skim_literal(skim);
            else if (skim_key_is(skim, "bufferView"))
                view = outline_index(outline, LIST_VIEWS);
        }
        uses_views |= view != NO_INDEX;
        if (view != NO_INDEX)
            census->view_uses[view]++;
        else if (uri.size)
            census->texels += count_texels(census, uri, 0, SIZE_MAX);
    }
    return uses_views;
}

static void find_buffers(Census *census) {
    Skim *skim = outline_skim(census->outline, LIST_BUFFERS);
    FOR_EACH_ITEM(skim, buffer)
        FOR_EACH_MEMBER(skim, member)
            if (skim_key_is(skim, "uri"))
                census->buffer_uris[buffer.count - 1] = skim_literal(skim);
}

static double count_view(Census *census) {
    Outline *outline = census->outline;
    Skim *skim = &outline->skim;
    uint32_t buffer = NO_INDEX;
    double offset = 0, size = 0;
    FOR_EACH_MEMBER(skim, member) {
        if (skim_key_is(skim, "buffer"))
            buffer = outline_index(outline, LIST_BUFFERS);
        else if (skim_key_is(skim, "byteOffset"))
            offset = outline_amount(outline);
        else if (skim_key_is(skim, "byteLength"))
            size = outline_amount(outline);
    }
    bool has_bytes = buffer == 0 || (buffer != NO_INDEX && census->buffer_uris[buffer].size);
    return has_bytes ? count_texels(census, census->buffer_uris[buffer], (size_t)offset, (size_t)size) : 0;
}

static void count_all(Census *census) {
    if (!count_images(census))
        return;
    find_buffers(census);
    Skim *skim = outline_skim(census->outline, LIST_VIEWS);
    FOR_EACH_ITEM(skim, view)
        if (census->view_uses[view.count - 1])
            census->texels += census->view_uses[view.count - 1] * count_view(census);
}

bool survey_images(Outline *outline) {
    Document *document = outline->document;
    if (!outline->counts[LIST_IMAGES])
        return true;
    Census census = {outline, .quiet = {.source = {document->source.path, fluence_report_create(false)},
                                        .options = document->options,
                                        .in_memory = document->in_memory}};
    Arena arena = {0};
    census.head = document_allocate(document, &arena, HEAD_DIGITS, 1);
    census.view_uses = document_allocate(document, &arena, outline->counts[LIST_VIEWS], sizeof(uint32_t));
    census.buffer_uris = document_allocate(document, &arena, outline->counts[LIST_BUFFERS], sizeof(Bytes));
    if (!census.quiet.source.report)
        json_set_error(document->root, "out of memory");
    if (document_ok(document))
        count_all(&census);
    resource_close(&census.source.resource);
    fluence_report_destroy(census.quiet.source.report);
    arena_release(&census.quiet.cache);
    arena_release(&arena);
    return document_ok(document) && list_within(document, "images", census.texels, MAX_TEXELS, "texels");
}
