#include "import/gltf/texture.h"

#include "import/gltf/buffer.h"
#include "import/gltf/uri.h"
#include "import/image.h"
#include "import/limits.h"

enum {
    GL_NEAREST = 9728,
    GL_CLAMP_TO_EDGE = 33071,
    GL_MIRRORED_REPEAT = 33648,
    OPENING_GRAIN = 4
};

typedef struct ImageUse {
    bool wanted, found;
    Bytes file; /* Its data is NULL for a file of its own, since a process can keep only so many mapped. */
    uint64_t texel_count;
} ImageUse;

bool image_slots_create(Document *document) {
    uint32_t count = json_count(document_list(document, "images"));
    document->image_slots = LASTING_NEW(document, SceneImage, count + 1);
    document->image_uses = CACHE_NEW(document, ImageUse, count + 1);
    return document_ok(document);
}

bool images_create(Images *images, Document *document) {
    uint32_t count = json_count(document_list(document, "images"));
    *images = (Images){.document = document,
                       .slots = document->image_slots,
                       .uses = document->image_uses,
                       .wanted = SCRATCH_NEW(document, uint32_t, count),
                       .count = count};
    return document_ok(document);
}

static const SceneImage *request_image(Images *images, Json texture) {
    Json reference = json_member(extension_of(texture, "EXT_texture_webp"), "source");
    if (!json_present(reference) && FLUENCE_HAS_KTX)
        reference = json_member(extension_of(texture, "KHR_texture_basisu"), "source");
    if (!json_present(reference))
        reference = json_member(texture, "source");
    Json image = document_follow(images->document, reference, "images");
    if (json_present(image)) {
        uint32_t index = item_index(image);
        if (!images->uses[index].wanted)
            images->wanted[images->wanted_count++] = index;
        images->uses[index].wanted = true;
        return &images->slots[index];
    }
    if (!FLUENCE_HAS_KTX && json_present(extension_of(texture, "KHR_texture_basisu")))
        json_set_error(texture, "KHR_texture_basisu (KTX2) needs libktx, and there is no fallback image; build Fluence "
                                "with libktx, or export the model with PNG, JPEG or WebP textures");
    else if (json_ok(texture))
        json_warn(texture, "missing-image", "it has no source image");
    return &images->slots[images->count];
}

static TextureWrap read_wrap(Json json) {
    int64_t mode = json_read_integer(json, INT32_MIN, INT32_MAX, 0);
    return mode == GL_CLAMP_TO_EDGE ? WRAP_CLAMP : mode == GL_MIRRORED_REPEAT ? WRAP_MIRROR : WRAP_REPEAT;
}

/* The sign of the rotation is that of the extension's prose and example, not of its shader listing. */
static void read_uv_transform(Json json, float rows[2][3]) {
    double offset[2] = {0, 0}, scale[2] = {1, 1}, angle = json_read_number(json_member(json, "rotation"), 0);
    json_read_numbers(json_member(json, "offset"), 2, offset);
    json_read_numbers(json_member(json, "scale"), 2, scale);
    rows[0][0] = (float)(cos(angle) * scale[0]);
    rows[0][1] = (float)(sin(angle) * scale[1]);
    rows[0][2] = (float)offset[0];
    rows[1][0] = (float)(-sin(angle) * scale[0]);
    rows[1][1] = (float)(cos(angle) * scale[1]);
    rows[1][2] = (float)offset[1];
}

uint32_t texture_read(Images *images, Json info, SceneTexture *texture) {
    Json json = document_follow(images->document, json_required(json_member(info, "index")), "textures");
    Json sampler = document_follow(images->document, json_member(json, "sampler"), "samplers");
    Json transform = extension_of(info, "KHR_texture_transform");
    texture->image = request_image(images, json);
    texture->wrap_u = read_wrap(json_member(sampler, "wrapS"));
    texture->wrap_v = read_wrap(json_member(sampler, "wrapT"));
    texture->nearest = json_read_integer(json_member(sampler, "magFilter"), INT32_MIN, INT32_MAX, 0) == GL_NEAREST;
    read_uv_transform(transform, texture->uv_transform);
    int64_t uv_set = json_read_integer(json_member(info, "texCoord"), 0, INT32_MAX, 0);
    return (uint32_t)json_read_integer(json_member(transform, "texCoord"), 0, INT32_MAX, uv_set);
}

static bool decode_bytes(Document *document, Json json, Bytes bytes, const char *name, SceneImage *slot) {
    char problem[IMAGE_PROBLEM_SIZE];
    SceneImage image = {0};
    if (image_decode(bytes, &image, problem, document->lasting, document->source.report)) {
        *slot = image;
        __atomic_fetch_add(&document->scene->image_count, 1, __ATOMIC_RELAXED);
        return true;
    }
    /* A lack of memory is an error, and has been reported as one. */
    return !fluence_report_error(document->source.report) &&
           json_warn(json, "bad-image", "cannot decode %s: %s", name, problem);
}

static Json wanted_image(const Images *images, size_t job) {
    return json_item(document_list(images->document, "images"), images->wanted[job]);
}

/* False with a warning, or with the document failed. */
static bool open_image(Document *document, Json json, Resource *resource) {
    Json uri = json_member(json, "uri"), view = json_member(json, "bufferView");
    size_t stride = 0;
    char problem[URI_PROBLEM_SIZE] = "it has neither a uri nor a bufferView";
    bool found = json_present(view) ? buffer_view_read(document, view, &resource->bytes, &stride)
                                    : json_present(uri) && uri_open(document, uri, resource, problem);
    if (!found && document_ok(document))
        json_warn(json, "missing-image", "%s", problem);
    return found;
}

uint64_t count_texels(Json image, Bytes head, size_t file_size) {
    uint64_t count = 0;
    char problem[IMAGE_PROBLEM_SIZE];
    if (!image_measure(head, file_size, &count, problem))
        json_set_error(image, "%s", problem);
    return count;
}

static bool measure_range(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    Images *images = context;
    for (size_t job = begin; job < end; job++) {
        ImageUse *use = &images->uses[images->wanted[job]];
        Resource resource = {0};
        Json json = wanted_image(images, job);
        use->found = open_image(images->document, json, &resource);
        use->texel_count = use->found ? count_texels(json, resource.bytes, resource.bytes.size) : 0;
        use->file = resource.mapped ? (Bytes){0} : resource.bytes;
        resource_close(&resource);
    }
    return document_ok(images->document);
}

bool images_open(Images *images) {
    if (!parallel_for(images->document->threads, images->wanted_count, OPENING_GRAIN, measure_range, images))
        return false;
    double texel_count = 0;
    for (uint32_t i = 0; i < images->count; i++)
        texel_count += (double)images->uses[i].texel_count;
    return list_within(images->document, "images", texel_count, MAX_TEXELS, "texels");
}

bool images_decode(Images *images, uint32_t job) {
    Document *document = images->document;
    const ImageUse *use = &images->uses[images->wanted[job]];
    Json json = wanted_image(images, job);
    Resource resource = {.bytes = use->file};
    if (!use->found || (!use->file.data && !open_image(document, json, &resource)))
        return document_ok(document);
    const char *name = resource.mapped ? json_read_string(json_member(json, "uri"), "") : "it";
    bool ok = decode_bytes(document, json, resource.bytes, name, &images->slots[images->wanted[job]]);
    resource_close(&resource);
    return ok;
}

const SceneImage *images_stand_in(Images *images) {
    static const uint8_t MAGENTA[4] = {255, 0, 255, 255};
    static const SceneImage STAND_IN = {.width = 1, .height = 1, .texels = MAGENTA};
    images->document->scene->image_count += !images->stand_in;
    images->stand_in = &STAND_IN;
    return images->stand_in;
}
