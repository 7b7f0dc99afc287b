#include "gltf/model.h"

#include <ftw.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static json_t *parse(const char *format, va_list arguments) {
    char text[4096];
    vsnprintf(text, sizeof text, format, arguments);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_error_t error;
    json_t *value = json_loads(text, JSON_DECODE_ANY, &error);
    if (!value)
        fail_msg("%s in %s", error.text, text);
    return value;
}

static json_t *child(json_t *holder, const char *key) {
    if (json_is_array(holder))
        return json_array_get(holder, strtoul(key, NULL, 10));
    if (!json_object_get(holder, key))
        json_object_set_new(holder, key, json_object());
    return json_object_get(holder, key);
}

void model_set(Model *model, const char *path, const char *format, ...) {
    char keys[MODEL_PATH_SIZE], *key = keys;
    snprintf(keys, sizeof keys, "%s", path);
    json_t *holder = model->root;
    while (strchr(key, '/'))
        holder = child(holder, strsep(&key, "/"));
    va_list arguments;
    va_start(arguments, format);
    json_t *value = parse(format, arguments);
    va_end(arguments);
    assert_int_equal(json_is_array(holder) ? json_array_set_new(holder, strtoul(key, NULL, 10), value)
                     : json_is_null(value) ? json_object_del(holder, key)
                                           : json_object_set_new(holder, key, value),
                     0);
}

int model_add(Model *model, const char *list, const char *format, ...) {
    if (!json_object_get(model->root, list))
        json_object_set_new(model->root, list, json_array());
    json_t *array = json_object_get(model->root, list);
    va_list arguments;
    va_start(arguments, format);
    json_array_append_new(array, parse(format, arguments));
    va_end(arguments);
    return (int)json_array_size(array) - 1;
}

int model_view(Model *model, const void *data, size_t size) {
    size_t offset = model->blob_size;
    model->blob_size += size;
    uint8_t *blob = realloc(model->blob, model->blob_size);
    if (!blob)
        abort();
    model->blob = blob;
    memcpy(blob + offset, data, size);
    model_set(model, "buffers/0/byteLength", "%zu", model->blob_size);
    return model_add(model, "bufferViews", "{'buffer': 0, 'byteOffset': %zu, 'byteLength': %zu}", offset, size);
}

int model_accessor(Model *model, const char *type, int component_type, bool normalized, const void *data, size_t size) {
    size_t width = type[0] == 'S' ? 1 : type[0] == 'M' ? 16 : (size_t)(type[3] - '0');
    size_t component_size = component_type <= TYPE_UINT8 ? 1 : component_type <= TYPE_UINT16 ? 2 : 4;
    return model_add(model, "accessors",
                     "{'bufferView': %d, 'type': '%s', 'componentType': %d, 'normalized': %s, 'count': %zu}",
                     model_view(model, data, size), type, component_type, normalized ? "true" : "false",
                     size / width / component_size);
}

static void add_image(void *model, void *png, int size) {
    int image = model_add(model, "images", "{'bufferView': %d}", model_view(model, png, (size_t)size));
    model_add(model, "textures", "{'source': %d}", image);
}

int model_texture(Model *model, const uint8_t *texels, int width) {
    assert_true(stbi_write_png_to_func(add_image, model, width, 1, 4, texels, 0));
    return (int)json_array_size(json_object_get(model->root, "textures")) - 1;
}

int model_setup(void **state) {
    Model *model = calloc(1, sizeof *model);
    *state = model;
    if (!model)
        return -1;
    *model = (Model){.folder = "/tmp/fluence-gltf-XXXXXX", .root = json_object(), .options.light_scale = 1};
    if (!mkdtemp(model->folder))
        return -1;
    model_set(model, "asset/version", "'2.0'");
    model_add(model, "buffers", "{}");
    model_add(model, "meshes", "{'primitives': [{'attributes': {'POSITION': %d}}]}",
              FLOATS(model, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0));
    model_add(model, "nodes", "{'mesh': 0}");
    return 0;
}

static void forget_scene(Model *model) {
    arena_release(&model->scene.arena);
    model->scene = (Scene){0};
    fluence_report_destroy(model->report);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int model_teardown(void **state) {
    Model *model = *state;
    int status = nftw(model->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    forget_scene(model);
    json_decref(model->root);
    free(model->blob);
    free(model);
    return status;
}

const char *model_path(const Model *model, const char *name) {
    static char path[MODEL_PATH_SIZE];
    snprintf(path, sizeof path, "%s/%s", model->folder, name);
    return path;
}

void model_write(const Model *model, const char *name, const void *data, size_t size) {
    char path[MODEL_PATH_SIZE];
    snprintf(path, sizeof path, "%s", model_path(model, name));
    for (char *slash = path + strlen(model->folder) + 1; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(path, S_IRWXU);
    }
    FILE *file = fopen(path, "wb");
    if (!file)
        abort();
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

char *model_json(const Model *model) {
    return json_dumps(model->root, JSON_COMPACT);
}

static uint8_t *put_chunk(uint8_t *out, const char type[4], const void *data, size_t size) {
    uint32_t padded = (uint32_t)(size + 3) & ~3u;
    memcpy(mempcpy(mempcpy(out, &padded, 4), type, 4), data, size);
    return out + 8 + padded;
}

/* Zeros pad the JSON, as some exporters have it, and an unknown chunk follows the binary one. */
uint8_t *model_glb(Model *model, size_t *size) {
    char *text = model_json(model);
    uint8_t *glb = calloc(1, strlen(text) + model->blob_size + 64);
    if (!glb)
        abort();
    uint8_t *end = put_chunk(glb + 12, "JSON", text, strlen(text));
    end = put_chunk(put_chunk(end, "BIN", model->blob, model->blob_size), "XTRA", "more", 4);
    *size = (size_t)(end - glb);
    memcpy(mempcpy(glb, "glTF", 4), (const uint32_t[]){2, (uint32_t)*size}, 8);
    free(text);
    return glb;
}

bool model_load_file(Model *model, const char *name) {
    forget_scene(model);
    model->report = fluence_report_create(model->strict);
    bool ok = gltf_load(model_path(model, name), &model->options, &model->scene, &model->hints, model->report);
    if (ok)
        assert_null(fluence_report_error(model->report));
    else
        assert_contains(fluence_report_error(model->report), name);
    return ok;
}

bool model_load(Model *model) {
    size_t size = 0;
    uint8_t *glb = model_glb(model, &size);
    model_write(model, "model/scene.glb", glb, size);
    free(glb);
    return model_load_file(model, "model/scene.glb");
}

const char *model_warning(const Model *model, const char *code) {
    for (size_t i = 0; i < fluence_report_message_count(model->report); i++) {
        fluence_message message = fluence_report_message(model->report, i);
        if (strcmp(message.code, code) == 0)
            return message.text;
    }
    return NULL;
}

Point model_corner(const Model *model, uint32_t instance, uint32_t corner) {
    assert_true(instance < model->scene.instance_count);
    const SceneInstance *placed = &model->scene.instances[instance];
    const SceneMesh *mesh = &model->scene.meshes[placed->mesh];
    assert_true(corner < 3 * mesh->triangle_count && mesh->indices[corner] < mesh->vertex_count);
    Vec3 position = mesh->positions[mesh->indices[corner]];
    return transform_point(&placed->to_world, (Point){position.x, position.y, position.z});
}
