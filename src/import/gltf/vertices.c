#include "import/gltf/vertices.h"

#include "import/gltf/buffer.h"

/* Encoders split and merge vertices, and do not always correct the accessors. */
enum {
    DRACO_SLACK_FACTOR = 4,
    DRACO_SLACK = 1024
};

static Json draco_extension(const Vertices *vertices) {
    return extension_of(vertices->primitive, KHR_DRACO);
}

Json vertices_attribute(const Vertices *vertices, const char *name) {
    return json_member(json_member(vertices->primitive, "attributes"), name);
}

/* Unchecked, like all that may never be read. The scale of a normalized integer follows from its type. */
static bool has_normalized_attribute(const Vertices *vertices) {
    json_t *attributes = json_member(vertices->primitive, "attributes").value;
    const json_t *accessors = document_list(vertices->document, "accessors").value;
    for (void *at = json_object_iter(attributes); at; at = json_object_iter_next(attributes, at)) {
        const json_t *accessor = list_peek(accessors, json_object_iter_value(at));
        if (json_is_true(json_object_get(accessor, "normalized")))
            return true;
    }
    return false;
}

static double peek_count(const Vertices *vertices, const json_t *reference) {
    const json_t *accessor = list_peek(document_list(vertices->document, "accessors").value, reference);
    double count = json_number_value(json_object_get(accessor, "count"));
    return count >= 0 && count <= UINT32_MAX ? count : 0;
}

static bool open_draco(Vertices *vertices, Json draco) {
    Bytes bytes;
    size_t stride = 0;
    if (!buffer_view_read(vertices->document, json_member(draco, "bufferView"), &bytes, &stride))
        return false;
    char problem[DRACO_PROBLEM_SIZE];
    const json_t *positions = json_object_get(json_member(vertices->primitive, "attributes").value, "POSITION");
    const json_t *indices = json_member(vertices->primitive, "indices").value;
    double most =
        DRACO_SLACK_FACTOR * fmax(peek_count(vertices, positions), peek_count(vertices, indices)) + DRACO_SLACK;
    vertices->draco = draco_decode(bytes.data, bytes.size, (uint64_t)most, has_normalized_attribute(vertices), problem);
    if (!vertices->draco)
        return json_fail(draco, "the compressed data cannot be decoded: %s", problem);
    vertices->count = vertices->stored_count = draco_vertex_count(vertices->draco);
    return true;
}

bool vertices_open(Vertices *vertices, Document *document, Arena *arena, Json primitive, Json morph_weights) {
    *vertices =
        (Vertices){.document = document, .arena = arena, .primitive = primitive, .morph_weights = morph_weights};
    Json draco = draco_extension(vertices);
    if (json_present(draco))
        return open_draco(vertices, draco);
    Elements positions;
    if (!accessor_read(document, vertices_attribute(vertices, "POSITION"), FORM_VEC3, vertices->arena, &positions))
        return false;
    vertices->count = vertices->stored_count = positions.count;
    return true;
}

void vertices_close(Vertices *vertices) {
    draco_destroy(vertices->draco);
}

bool vertices_read_indices(const Vertices *vertices, Elements *indices) {
    Document *document = vertices->document;
    Json json = json_member(vertices->primitive, "indices");
    if (vertices->draco) {
        Layout layout = draco_indices(vertices->draco);
        if (!elements_convert(document, json, &layout, FORM_INDEX, vertices->arena, indices))
            return false;
    } else if (!accessor_read(document, json, FORM_INDEX, vertices->arena, indices)) {
        return false;
    }
    if (indices->count && indices->largest_index >= vertices->stored_count)
        return json_fail(json, "index %u is past the primitive's %u vertices", indices->largest_index,
                         vertices->stored_count);
    return true;
}

static bool check_count(const Vertices *vertices, Json reference, const Elements *elements) {
    return elements->count >= vertices->stored_count ||
           json_fail(reference, "it has %u elements, but the primitive has %u vertices", elements->count,
                     vertices->stored_count);
}

/* Leaves one element for each vertex. */
static bool fit(const Vertices *vertices, Json reference, Arena *arena, Elements *elements) {
    if (!elements->floats)
        return true;
    if (!check_count(vertices, reference, elements))
        return false;
    elements->count = vertices->count;
    if (!vertices->picks)
        return true;
    size_t width = elements->width;
    float *picked = document_allocate(vertices->document, arena, vertices->count, width * sizeof(float));
    if (!picked)
        return false;
    for (size_t i = 0; i < vertices->count; i++)
        memcpy(picked + i * width, elements->floats + vertices->picks[i] * width, width * sizeof(float));
    elements->floats = picked;
    return true;
}

static bool read_stored(const Vertices *vertices, const char *name, Form form, Arena *arena, Elements *elements) {
    Document *document = vertices->document;
    Json reference = vertices_attribute(vertices, name);
    Json id = json_member(json_member(draco_extension(vertices), "attributes"), name);
    if (!json_present(id))
        return accessor_read(document, reference, form, arena, elements);
    Layout layout;
    char problem[DRACO_PROBLEM_SIZE];
    if (!draco_attribute(vertices->draco, (uint32_t)json_read_integer(id, 0, UINT32_MAX, 0), &layout, problem))
        return json_fail(id, "%s", problem);
    Json accessor = document_follow(document, reference, "accessors");
    layout.normalized = json_read_bool(json_member(accessor, "normalized"), false);
    return elements_convert(document, id, &layout, form, arena, elements);
}

bool vertices_unshare(const Vertices *vertices, Elements *elements) {
    size_t count = (size_t)elements->count * elements->width;
    float *copy = document_allocate(vertices->document, vertices->arena, count, sizeof(float));
    if (copy)
        elements->floats = memcpy(copy, elements->floats, count * sizeof(float));
    return copy != NULL;
}

static bool add_target(const Vertices *vertices, Json reference, float weight, Elements *elements) {
    Elements deltas;
    if (!accessor_read(vertices->document, reference, FORM_ANY, &vertices->document->scratch, &deltas) ||
        !check_count(vertices, reference, &deltas))
        return false;
    /* Targets leave out a tangent's sign, and may leave out a colour's alpha. */
    if (deltas.width != elements->width && !(deltas.width == 3 && elements->width == 4))
        return json_fail(reference, "its elements have %u components, not %u", deltas.width, elements->width);
    for (size_t i = 0; i < elements->count; i++) {
        const float *delta = deltas.floats + (vertices->picks ? vertices->picks[i] : i) * deltas.width;
        for (size_t k = 0; k < deltas.width; k++)
            elements->floats[i * elements->width + k] += weight * delta[k];
    }
    elements->had_non_finite |= deltas.had_non_finite;
    return true;
}

static bool morph(const Vertices *vertices, const char *name, Elements *elements) {
    Json targets = json_member(vertices->primitive, "targets");
    bool changed = false;
    for (uint32_t i = 0; i < json_count(targets); i++) {
        float weight = (float)json_read_number(json_item(vertices->morph_weights, i), 0);
        Json reference = json_member(json_item(targets, i), name);
        if (weight == 0 || !json_present(reference))
            continue;
        if ((!changed && !vertices_unshare(vertices, elements)) || !add_target(vertices, reference, weight, elements))
            return false;
        changed = true;
    }
    if (changed)
        elements_tidy(vertices->document, elements);
    return document_ok(vertices->document);
}

bool vertices_read(const Vertices *vertices, const char *name, Form form, Arena *arena, Elements *elements) {
    return read_stored(vertices, name, form, arena, elements) &&
           fit(vertices, vertices_attribute(vertices, name), arena, elements) &&
           (!elements->floats || morph(vertices, name, elements));
}
