#include "import/gltf/buffer.h"

#include "import/gltf/uri.h"

#include <meshoptimizer.h>

enum {
    MAX_STRIDE = 256,
    MESHOPT_UNKNOWN_VERSION = -1
};

typedef struct Buffer {
    Once once;
    Resource resource;
    size_t length;
} Buffer;

typedef struct BufferView {
    Once once;
    Bytes bytes;
    size_t stride;
} BufferView;

bool buffers_create(Document *document) {
    document->buffer_count = json_count(document_list(document, "buffers"));
    document->buffers = CACHE_NEW(document, Buffer, document->buffer_count);
    document->views = CACHE_NEW(document, BufferView, json_count(document_list(document, "bufferViews")));
    return document_ok(document);
}

void buffers_close(Document *document) {
    for (uint32_t i = 0; document->buffers && i < document->buffer_count; i++)
        resource_close(&document->buffers[i].resource);
}

static void load_buffer(Document *document, Json json, Buffer *buffer) {
    Json uri = json_member(json, "uri"), length = json_required(json_member(json, "byteLength"));
    buffer->length = read_size(length, 0);
    char problem[URI_PROBLEM_SIZE];
    if (!json_present(uri) && item_index(json) == 0 && document->binary_chunk.data)
        buffer->resource.bytes = document->binary_chunk;
    else if (!uri_open(document, uri, &buffer->resource, problem))
        json_set_error(uri, "%s", problem);
    if (buffer->length > buffer->resource.bytes.size)
        json_set_error(length, "%zu bytes are declared, but there are only %zu", buffer->length,
                       buffer->resource.bytes.size);
}

/* The part of a buffer that a view, or its compressed form, covers. */
static bool read_range(Document *document, Json range, Bytes *bytes) {
    Json json = document_follow(document, json_required(json_member(range, "buffer")), "buffers");
    size_t offset = read_size(json_member(range, "byteOffset"), 0);
    size_t length = read_size(json_required(json_member(range, "byteLength")), 0);
    if (!document_ok(document))
        return false;
    Buffer *buffer = &document->buffers[item_index(json)];
    if (once_begin(&buffer->once)) {
        load_buffer(document, json, buffer);
        once_end(&buffer->once);
    }
    if (!document_ok(document))
        return false;
    if (offset + length > buffer->length)
        return json_fail(range, "it ends at byte %zu, but buffers[%u] has only %zu", offset + length, item_index(json),
                         buffer->length);
    *bytes = (Bytes){buffer->resource.bytes.data + offset, length};
    return true;
}

typedef int MeshoptDecoder(void *out, size_t count, size_t stride, const unsigned char *in, size_t size);
typedef void MeshoptFilter(void *data, size_t count, size_t stride);

/* NULL unless the mode allows that shape of data, which the library asserts and does not check. */
static MeshoptDecoder *meshopt_decoder(const char *mode, size_t count, size_t stride) {
    bool holds_indices = stride == 2 || stride == 4;
    if (strcmp(mode, "ATTRIBUTES") == 0 && stride % 4 == 0)
        return meshopt_decodeVertexBuffer;
    if (strcmp(mode, "TRIANGLES") == 0 && holds_indices && count % 3 == 0)
        return meshopt_decodeIndexBuffer;
    return strcmp(mode, "INDICES") == 0 && holds_indices ? meshopt_decodeIndexSequence : NULL;
}

static MeshoptFilter *meshopt_filter(const char *name, size_t stride) {
    if (strcmp(name, "OCTAHEDRAL") == 0 && (stride == 4 || stride == 8))
        return meshopt_decodeFilterOct;
    if (strcmp(name, "QUATERNION") == 0 && stride == 8)
        return meshopt_decodeFilterQuat;
    return strcmp(name, "EXPONENTIAL") == 0 && stride % 4 == 0 ? meshopt_decodeFilterExp : NULL;
}

static bool decompress(Document *document, Json meshopt, Bytes *bytes) {
    size_t count = (size_t)json_read_integer(json_required(json_member(meshopt, "count")), 1, UINT32_MAX, 1);
    size_t stride = (size_t)json_read_integer(json_required(json_member(meshopt, "byteStride")), 1, MAX_STRIDE, 1);
    const char *mode = json_read_string(json_required(json_member(meshopt, "mode")), "");
    const char *filter_name = json_read_string(json_member(meshopt, "filter"), "NONE");
    MeshoptDecoder *decode = meshopt_decoder(mode, count, stride);
    MeshoptFilter *filter = meshopt_filter(filter_name, stride);
    if (!decode)
        return json_fail(meshopt, "mode %s cannot hold %zu elements of %zu bytes", mode, count, stride);
    if (!filter && strcmp(filter_name, "NONE") != 0)
        return json_fail(meshopt, "filter %s is not supported on elements of %zu bytes", filter_name, stride);

    Bytes packed;
    if (!read_range(document, meshopt, &packed))
        return false;
    uint8_t *data = CACHE_NEW(document, uint8_t, count * stride);
    if (!data)
        return false;
    int status = decode(data, count, stride, packed.data, packed.size);
    if (status == MESHOPT_UNKNOWN_VERSION)
        return json_fail(meshopt, "the data is damaged, or too new for this build's meshoptimizer; compress it as "
                                  "EXT_meshopt_compression");
    if (status != 0)
        return json_fail(meshopt, "the compressed data is damaged");
    if (filter)
        filter(data, count, stride);
    *bytes = (Bytes){data, count * stride};
    return true;
}

static void load_view(Document *document, Json json, BufferView *view) {
    view->stride = (size_t)json_read_integer(json_member(json, "byteStride"), 0, MAX_STRIDE, 0);
    Json meshopt = extension_of(json, EXT_MESHOPT);
    if (!json_present(meshopt))
        meshopt = extension_of(json, KHR_MESHOPT);
    if (json_present(meshopt))
        decompress(document, meshopt, &view->bytes);
    else
        read_range(document, json, &view->bytes);
}

bool buffer_view_read(Document *document, Json reference, Bytes *bytes, size_t *stride) {
    Json json = document_follow(document, json_required(reference), "bufferViews");
    if (!json_present(json))
        return false;
    BufferView *view = &document->views[item_index(json)];
    if (once_begin(&view->once)) {
        load_view(document, json, view);
        once_end(&view->once);
    }
    *bytes = view->bytes;
    *stride = view->stride;
    return document_ok(document);
}
