#include "import/gltf/accessor.h"

#include "import/gltf/buffer.h"
#include "import/limits.h"

#include <float.h>

typedef struct Reading {
    Elements elements;
    bool lasts; /* A scene may point to it. */
    struct Reading *next;
} Reading;

/* Primitives often share an accessor, so each way in which it has been read is kept. Zero is ready for use. */
typedef struct Accessor {
    pthread_mutex_t lock;
    Reading *readings;
    Reading first;
} Accessor;

static const struct {
    const char *name;
    uint32_t width;
} FORMS[] = {[FORM_ANY] = {"anything", 0}, [FORM_SCALAR] = {"SCALAR", 1},      [FORM_VEC2] = {"VEC2", 2},
             [FORM_VEC3] = {"VEC3", 3},    [FORM_VEC4] = {"VEC4", 4},          [FORM_MAT4] = {"MAT4", 16},
             [FORM_TANGENT] = {"VEC4", 4}, [FORM_COLOR] = {"VEC3 or VEC4", 4}, [FORM_INDEX] = {"SCALAR", 1}};

bool accessors_create(Document *document) {
    document->accessors = CACHE_NEW(document, Accessor, json_count(document_list(document, "accessors")));
    return document_ok(document);
}

/* ---- Conversion ---- */

static size_t component_size(ComponentType type) {
    return type <= COMPONENT_UINT8 ? 1 : type <= COMPONENT_UINT16 ? 2 : 4;
}

static inline double component_at(const uint8_t *address, ComponentType type) {
    union {
        int16_t int16;
        uint16_t uint16;
        int32_t int32;
        uint32_t uint32;
        float real;
    } value;
    switch (type) {
    case COMPONENT_INT8:
        return (int8_t)*address;
    case COMPONENT_UINT8:
        return *address;
    case COMPONENT_INT16:
    case COMPONENT_UINT16:
        memcpy(&value, address, 2);
        return type == COMPONENT_INT16 ? (double)value.int16 : (double)value.uint16;
    default:
        memcpy(&value, address, 4);
        return type == COMPONENT_FLOAT ? value.real : type == COMPONENT_INT32 ? value.int32 : (double)value.uint32;
    }
}

static bool is_unsigned(ComponentType type) {
    return type == COMPONENT_UINT8 || type == COMPONENT_UINT16 || type == COMPONENT_UINT32;
}

typedef struct Conversion {
    Layout from;
    Elements to;
} Conversion;

static void convert_floats(Layout from, Elements to, size_t begin, size_t end) {
    size_t size = component_size(from.type);
    bool normalized = from.normalized && from.type != COMPONENT_FLOAT;
    double scale = 1 / (ldexp(1, 8 * (int)size - !is_unsigned(from.type)) - 1);
    for (size_t i = begin; i < end; i++) {
        float *out = to.floats + i * to.width;
        for (uint32_t k = 0; k < from.width; k++) {
            double value = from.data ? component_at(from.data + i * from.stride + k * size, from.type) : 0;
            out[k] = normalized ? float_max((float)(value * scale), -1) : (float)value;
        }
        if (to.width > from.width)
            out[from.width] = 1;
    }
}

static bool convert_range(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    Layout from = ((const Conversion *)context)->from;
    Elements to = ((const Conversion *)context)->to;
    bool as_stored = from.type == (to.form == FORM_INDEX ? COMPONENT_UINT32 : COMPONENT_FLOAT);
    if (from.data && as_stored && from.width == to.width && from.stride == sizeof(float) * to.width)
        memcpy(to.floats + begin * to.width, from.data + begin * from.stride, (end - begin) * from.stride);
    else if (to.form != FORM_INDEX)
        convert_floats(from, to, begin, end);
    else if (from.data)
        for (size_t i = begin; i < end; i++)
            to.indices[i] = (uint32_t)component_at(from.data + i * from.stride, from.type);
    return true;
}

static bool convert(Document *document, Json json, const Layout *layout, Form form, Arena *arena, Elements *elements) {
    uint32_t width = form == FORM_ANY ? layout->width : FORMS[form].width;
    if (layout->width != width && !(form == FORM_COLOR && layout->width == 3))
        return json_fail(json, "its elements have %u components, but it is used as %s", layout->width,
                         FORMS[form].name);
    if (form == FORM_INDEX && !is_unsigned(layout->type))
        return json_fail(json, "indices must be unsigned integers, not componentType %d", (int)layout->type);
    *elements = (Elements){.form = form, .count = layout->count, .width = width};
    elements->floats = document_allocate(document, arena, layout->count, width * sizeof(float));
    Conversion conversion = {*layout, *elements};
    return elements->floats &&
           parallel_for(document->threads, layout->count, ELEMENT_GRAIN, convert_range, &conversion);
}

/* ---- Tidying ---- */

typedef struct Tidying {
    Elements elements;
    atomic_uint largest_index;
    atomic_bool had_non_finite;
} Tidying;

static bool find_largest_index(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    Tidying *tidying = context;
    uint32_t largest = 0, known = 0;
    for (size_t i = begin; i < end; i++)
        largest = uint_max(largest, tidying->elements.indices[i]);
    while (known < largest && !atomic_compare_exchange_weak(&tidying->largest_index, &known, largest))
        continue;
    return true;
}

static bool tidy_floats(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    Tidying *tidying = context;
    float *values = tidying->elements.floats + begin * tidying->elements.width;
    size_t count = (end - begin) * tidying->elements.width;
    uint32_t bad = 0;
    for (size_t i = 0; i < count; i++)
        bad += !(fabsf(values[i]) <= FLT_MAX);
    if (bad) {
        tidying->had_non_finite = true;
        for (size_t i = 0; i < count; i++)
            values[i] = isfinite(values[i]) ? values[i] : 0;
    }
    if (tidying->elements.form == FORM_COLOR)
        for (size_t i = 0; i < count; i++)
            values[i] = saturate(values[i]);
    if (tidying->elements.form == FORM_TANGENT)
        for (size_t i = 3; i < count; i += 4)
            values[i] = values[i] < 0 ? -1.0f : 1.0f;
    return true;
}

void elements_tidy(const Document *document, Elements *elements) {
    Tidying tidying = {.elements = *elements};
    parallel_for(document->threads, elements->count, ELEMENT_GRAIN,
                 elements->form == FORM_INDEX ? find_largest_index : tidy_floats, &tidying);
    elements->largest_index = tidying.largest_index;
    elements->had_non_finite |= tidying.had_non_finite;
}

bool elements_convert(Document *document, Json json, const Layout *layout, Form form, Arena *arena,
                      Elements *elements) {
    if (!convert(document, json, layout, form, arena, elements))
        return false;
    elements_tidy(document, elements);
    return true;
}

/* ---- Accessors ---- */

static ComponentType read_component_type(Json holder) {
    Json type = json_required(json_member(holder, "componentType"));
    return (ComponentType)json_read_integer(type, COMPONENT_INT8, COMPONENT_FLOAT, COMPONENT_FLOAT);
}

uint32_t accessor_type_width(const char *type) {
    for (Form form = FORM_SCALAR; form <= FORM_MAT4; form++)
        if (strcmp(type, FORMS[form].name) == 0)
            return FORMS[form].width;
    return 0;
}

static uint32_t read_width(Json type) {
    const char *name = json_read_string(json_required(type), "SCALAR");
    uint32_t width = accessor_type_width(name);
    if (!width)
        json_set_error(type, "expected SCALAR, VEC2, VEC3, VEC4 or MAT4, found \"%s\"", name);
    return uint_max(width, 1);
}

static uint32_t read_count(Json holder) {
    return (uint32_t)json_read_integer(json_required(json_member(holder, "count")), 0, MAX_ACCESSOR_COUNT, 0);
}

/* Sets the layout's data and stride from the bufferView and byteOffset of `holder`. */
static bool locate(Document *document, Json holder, Layout *layout) {
    size_t offset = read_size(json_member(holder, "byteOffset"), 0), stride = 0;
    Bytes view;
    if (!buffer_view_read(document, json_member(holder, "bufferView"), &view, &stride))
        return false;
    size_t size = layout->width * component_size(layout->type);
    layout->stride = stride ? stride : size;
    if (layout->stride < size)
        return json_fail(holder, "its elements of %zu bytes overlap at its bufferView's stride of %zu", size, stride);
    size_t end = offset + (layout->count ? (layout->count - 1) * layout->stride + size : 0);
    if (end > view.size)
        return json_fail(holder, "its %u elements end at byte %zu, but its bufferView has only %zu", layout->count, end,
                         view.size);
    layout->data = view.data + offset;
    return true;
}

static bool overlay_sparse(Document *document, Json sparse, Layout value_layout, Elements *elements) {
    Json index_json = json_required(json_member(sparse, "indices"));
    Json value_json = json_required(json_member(sparse, "values"));
    value_layout.count = read_count(sparse);
    if (value_layout.count > elements->count)
        return json_fail(sparse, "it replaces %u of only %u elements", value_layout.count, elements->count);
    Layout index_layout = {.count = value_layout.count, .width = 1, .type = read_component_type(index_json)};
    Elements places, values;
    if (!locate(document, index_json, &index_layout) || !locate(document, value_json, &value_layout) ||
        !convert(document, index_json, &index_layout, FORM_INDEX, &document->scratch, &places) ||
        !convert(document, value_json, &value_layout, elements->form, &document->scratch, &values))
        return false;
    size_t width = elements->width;
    for (size_t i = 0; i < places.count; i++) {
        if (places.indices[i] >= elements->count)
            return json_fail(index_json, "%u is past the accessor's %u elements", places.indices[i], elements->count);
        memcpy(elements->floats + places.indices[i] * width, values.floats + i * width, width * sizeof(float));
    }
    return true;
}

bool accessor_check_implicit(Json accessor, uint32_t count) {
    return count <= MAX_IMPLICIT_COUNT ||
           json_fail(accessor, "%u elements are too many for an accessor with no bufferView", count);
}

static bool decode(Document *document, Json json, Form form, Arena *arena, Elements *elements) {
    Layout layout = {.count = read_count(json),
                     .width = read_width(json_member(json, "type")),
                     .type = read_component_type(json),
                     .normalized = json_read_bool(json_member(json, "normalized"), false)};
    if (json_present(json_member(json, "bufferView")))
        locate(document, json, &layout);
    else
        accessor_check_implicit(json, layout.count);
    if (!document_ok(document) || !convert(document, json, &layout, form, arena, elements))
        return false;
    Json sparse = json_member(json, "sparse");
    if (json_present(sparse) && !overlay_sparse(document, sparse, layout, elements))
        return false;
    elements_tidy(document, elements);
    return true;
}

static const Reading *find_reading(Document *document, Json json, Accessor *accessor, Form form, bool must_last) {
    for (const Reading *known = accessor->readings; known; known = known->next)
        if (known->elements.form == form && (known->lasts || !must_last))
            return known;
    Reading *reading = accessor->readings ? CACHE_NEW(document, Reading, 1) : &accessor->first;
    if (!reading || !decode(document, json, form, must_last ? document->lasting : &document->cache, &reading->elements))
        return NULL;
    reading->lasts = must_last;
    reading->next = accessor->readings;
    return accessor->readings = reading;
}

bool accessor_read(Document *document, Json reference, Form form, Arena *arena, Elements *elements) {
    *elements = (Elements){0};
    Json json = document_follow(document, reference, "accessors");
    if (!json_present(json))
        return document_ok(document);
    Accessor *accessor = &document->accessors[item_index(json)];
    pthread_mutex_lock(&accessor->lock);
    const Reading *reading = find_reading(document, json, accessor, form, arena != &document->scratch);
    pthread_mutex_unlock(&accessor->lock);
    if (reading)
        *elements = reading->elements;
    return reading && document_ok(document);
}
