#include "import/gltf/container.h"

#include "import/gltf/demand/demand.h"
#include "import/json.h"
#include "import/marks.h"

enum {
    GLB_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8
};

static uint32_t word_at(Bytes bytes, size_t offset) {
    uint32_t word;
    memcpy(&word, bytes.data + offset, sizeof word);
    return word;
}

/* The first chunk of each known type counts, and unknown ones are skipped. */
static bool find_chunks(Document *document, Bytes glb, Bytes *text) {
    for (size_t offset = GLB_HEADER_SIZE; offset + CHUNK_HEADER_SIZE <= glb.size;) {
        const uint8_t *type = glb.data + offset + 4;
        Bytes chunk = {glb.data + offset + CHUNK_HEADER_SIZE, word_at(glb, offset)};
        offset += CHUNK_HEADER_SIZE + chunk.size;
        if (offset > glb.size)
            return json_fail(document->root, "a GLB chunk of %zu bytes runs past the end of the file", chunk.size);
        if (!text->data && memcmp(type, "JSON", 4) == 0)
            *text = chunk;
        if (!document->binary_chunk.data && memcmp(type, "BIN", 4) == 0)
            document->binary_chunk = chunk;
    }
    if (!text->data)
        return json_fail(document->root, "the GLB has no JSON chunk");
    return true;
}

static bool open_glb(Document *document, Bytes *text) {
    Bytes file = document->file;
    if (file.size < GLB_HEADER_SIZE)
        return json_fail(document->root, "the file is cut short in its GLB header");
    uint32_t version = word_at(file, 4), length = word_at(file, 8);
    if (version != 2)
        return json_fail(document->root, "this is GLB version %u, and only glTF 2 is read", version);
    if (length > file.size)
        return json_fail(document->root, "the file is cut short: it has %zu of its %u bytes", file.size, length);
    return find_chunks(document, (Bytes){file.data, length}, text);
}

static bool find_text(Document *document, Bytes *text) {
    Bytes file = document->file;
    if (bytes_have_mark(file, 0, "glTF"))
        return open_glb(document, text);
    if (file.size == 0)
        return json_fail(document->root, "the file is empty");
    if (bytes_have_mark(file, 0, "version https://git-lfs"))
        return json_fail(document->root, "this is a Git LFS pointer, not the model; run `git lfs pull`");
    *text = file;
    return true;
}

static bool check_version(const Document *document) {
    Json asset = json_required(json_member(document->root, "asset"));
    Json version = json_required(json_member(asset, "version")), minimum = json_member(asset, "minVersion");
    const char *stated = json_read_string(version, "2.0"), *needed = json_read_string(minimum, "2.0");
    if (strcmp(stated, "2") != 0 && strncmp(stated, "2.", 2) != 0)
        return json_fail(version, "this is glTF %s, and only glTF 2 is read", stated);
    if (strcmp(needed, "2.0") != 0)
        return json_fail(minimum, "the file needs a reader of glTF %s, and this one reads 2.0", needed);
    return document_ok(document);
}

bool container_open(Document *document, Bytes *text) {
    document->root = json_root(&document->source, NULL);
    document->file = document->options->contents;
    document->in_memory = document->file.data != NULL;
    int error = document->in_memory ? 0 : file_map(document->source.path, &document->file);
    if (error)
        return json_fail(document->root, "cannot be read: %s", strerror(error));
    *text = (Bytes){0};
    return find_text(document, text) && demand_check_text(document, *text, sweep_begin(*text, !document->in_memory));
}

bool container_parse(Document *document, Bytes text) {
    /* Some exporters pad a GLB's chunk with zeros in place of spaces. */
    while (text.data != document->file.data && text.size && text.data[text.size - 1] == 0)
        text.size--;
    text = base64_lift(text, &document->lifted, &document->cache, document->source.report);
    if (!text.data)
        return false;
    document->root.value = json_parse_checked(text, document->source.path, document->source.report);
    return document->root.value && check_version(document);
}

void container_close(Document *document) {
    json_decref(document->root.value);
    if (!document->in_memory)
        file_unmap(&document->file);
}
