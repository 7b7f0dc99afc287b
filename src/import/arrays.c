#include "import/arrays.h"

#include "import/gltf/accessor.h"
#include "import/gltf/nodes.h"
#include "scene/bounds.h"
#include "scene/ground.h"

static_assert((int)FLUENCE_WRAP_MIRROR == WRAP_MIRROR && (int)FLUENCE_ALPHA_BLEND == ALPHA_BLEND, "the enums line up");

/* The document has no JSON. Its elements are all absent, and serve to name in a message what is wrong. */
typedef struct Reader {
    Document document;
    const fluence_arrays *arrays;
    SceneImage *images;
} Reader;

typedef bool ItemReader(Reader *reader, Json place, uint32_t index);

fluence_material fluence_default_material(void) {
    return (fluence_material){.base_color = {1, 1, 1, 1},
                              .alpha_cutoff = 0.5f,
                              .roughness = 0.5f,
                              .specular = 1,
                              .ior = 1.5f,
                              .double_sided = true,
                              .base_color_texture = FLUENCE_NO_TEXTURE,
                              .metallic_roughness_texture = FLUENCE_NO_TEXTURE,
                              .normal_texture = FLUENCE_NO_TEXTURE,
                              .emission_texture = FLUENCE_NO_TEXTURE};
}

static bool check_index(Json place, const char *key, uint32_t index, const char *list, uint32_t count) {
    return index < count || json_fail(json_member(place, key), "there is no %s[%u]: there are %u", list, index, count);
}

/* ---- Meshes ---- */

static bool copy_elements(Document *document, Json place, const void *data, uint32_t count, Form form, uint32_t width,
                          Elements *elements) {
    Layout layout = {data, width * sizeof(float), count, width, form == FORM_INDEX ? COMPONENT_UINT32 : COMPONENT_FLOAT,
                     false};
    return elements_convert(document, place, &layout, form, &document->scene->arena, elements);
}

static const void *copy_shading(Document *document, Json place, const float *data, uint32_t count, Form form,
                                uint32_t width) {
    Elements elements = {0};
    if (data && copy_elements(document, place, data, count, form, width, &elements) && elements.had_non_finite)
        json_warn(place, "non-finite-attribute", "NaN or infinity is read as 0");
    return elements.floats;
}

static bool copy_indices(Document *document, Json place, const fluence_mesh *given, SceneMesh *mesh) {
    Elements indices;
    uint32_t count = 3 * given->triangle_count;
    if (!given->indices && count > given->vertex_count)
        return json_fail(place, "without them, %u triangles need %u vertices, and there are %u", given->triangle_count,
                         count, given->vertex_count);
    if (!copy_elements(document, place, given->indices, count, FORM_INDEX, 1, &indices))
        return false;
    for (uint32_t i = 0; !given->indices && i < count; i++)
        indices.indices[i] = i;
    mesh->indices = indices.indices;
    return indices.largest_index < given->vertex_count ||
           json_fail(place, "index %u is past the mesh's %u vertices", indices.largest_index, given->vertex_count);
}

static bool read_mesh(Reader *reader, Json place, uint32_t index) {
    Document *document = &reader->document;
    const fluence_mesh *given = &reader->arrays->meshes[index];
    SceneMesh *mesh = &document->scene->meshes[index];
    uint32_t count = given->vertex_count;
    if (!given->positions || !count || !given->triangle_count)
        return json_fail(place, "it needs positions and at least one triangle");
    if (count > INT32_MAX || given->triangle_count > INT32_MAX / 3)
        return json_fail(place, "it has over %d vertices or indices", INT32_MAX);

    Elements positions;
    if (!copy_indices(document, json_member(place, "indices"), given, mesh) ||
        !copy_elements(document, place, given->positions, count, FORM_VEC3, 3, &positions))
        return false;
    if (positions.had_non_finite)
        return json_fail(json_member(place, "positions"), "a position is NaN or infinite");
    mesh->vertex_count = count;
    mesh->triangle_count = given->triangle_count;
    mesh->positions = (const Vec3 *)positions.floats;
    mesh->normals = copy_shading(document, json_member(place, "normals"), given->normals, count, FORM_VEC3, 3);
    mesh->uvs[0] = copy_shading(document, json_member(place, "uvs"), given->uvs, count, FORM_VEC2, 2);
    mesh->colors = copy_shading(document, json_member(place, "colors"), given->colors, count, FORM_COLOR, 4);
    return document_ok(document);
}

/* ---- Materials ---- */

static bool read_texture(Reader *reader, Json place, uint32_t index) {
    const fluence_texture *given = &reader->arrays->textures[index];
    if (!given->texels || !given->width || !given->height)
        return json_fail(place, "it has no texels");
    if (given->width > FLUENCE_MAX_IMAGE_SIDE || given->height > FLUENCE_MAX_IMAGE_SIDE)
        return json_fail(place, "it is %ux%u, and the limit is %d a side", given->width, given->height,
                         FLUENCE_MAX_IMAGE_SIDE);
    if ((unsigned)given->wrap > FLUENCE_WRAP_MIRROR)
        return json_fail(json_member(place, "wrap"), "%d is none of its named values", (int)given->wrap);
    size_t size = (size_t)given->width * given->height * (given->sixteen_bit ? 8 : 4);
    uint8_t *texels = SCENE_NEW(&reader->document, uint8_t, size);
    if (texels)
        reader->images[index] = (SceneImage){.width = given->width,
                                             .height = given->height,
                                             .sixteen_bit = given->sixteen_bit,
                                             .texels = memcpy(texels, given->texels, size)};
    return texels != NULL;
}

static SceneTexture use_texture(const Reader *reader, Json place, const char *key, uint32_t index) {
    if (index == FLUENCE_NO_TEXTURE || !check_index(place, key, index, "textures", reader->arrays->texture_count))
        return (SceneTexture){0};
    const fluence_texture *given = &reader->arrays->textures[index];
    return (SceneTexture){.image = &reader->images[index],
                          .wrap_u = (TextureWrap)given->wrap,
                          .wrap_v = (TextureWrap)given->wrap,
                          .nearest = given->nearest,
                          .uv_transform = {{1, 0, 0}, {0, 1, 0}}};
}

static float take_factor(Json place, const char *key, float value, double low, double high) {
    if (isfinite(value))
        return clamp_factor(json_member(place, key), value, low, high);
    json_set_error(json_member(place, key), "it is NaN or infinite");
    return 0;
}

static Vec3 take_color(Json place, const char *key, const float rgb[3], double high) {
    return vec3(take_factor(place, key, rgb[0], 0, high), take_factor(place, key, rgb[1], 0, high),
                take_factor(place, key, rgb[2], 0, high));
}

static void read_lit_material(const Reader *reader, Json place, const fluence_material *given,
                              SceneMaterial *material) {
    material->metallic = take_factor(place, "metallic", given->metallic, 0, 1);
    material->roughness = take_factor(place, "roughness", given->roughness, 0, 1);
    material->specular = take_factor(place, "specular", given->specular, 0, 1);
    material->ior = take_factor(place, "ior", given->ior, 1, 1e6);
    material->emission = take_color(place, "emission", given->emission, FACTOR_LIMIT);
    material->transmission = take_factor(place, "transmission", given->transmission, 0, 1);
    material->solid = material->transmission > 0 && (given->solid || reader->document.options->solid_glass);
    material->double_sided |= material->solid;
    Vec3 absorption = take_color(place, "absorption", given->absorption, FACTOR_LIMIT);
    material->absorption = material->solid ? absorption : vec3_all(0);

    SceneTexture *textures = material->textures;
    textures[SLOT_METALLIC_ROUGHNESS] =
        use_texture(reader, place, "metallic_roughness_texture", given->metallic_roughness_texture);
    textures[SLOT_NORMAL] = use_texture(reader, place, "normal_texture", given->normal_texture);
    textures[SLOT_EMISSION] = use_texture(reader, place, "emission_texture", given->emission_texture);
}

static bool read_material(Reader *reader, Json place, uint32_t index) {
    const fluence_material *given = &reader->arrays->materials[index];
    if ((unsigned)given->alpha_mode > FLUENCE_ALPHA_BLEND)
        return json_fail(json_member(place, "alpha_mode"), "%d is none of its named values", (int)given->alpha_mode);
    SceneMaterial *material = &reader->document.scene->materials[index];
    *material = scene_default_material();
    material->id = index + 1;
    material->base_color = take_color(place, "base_color", given->base_color, 1);
    material->alpha = take_factor(place, "base_color", given->base_color[3], 0, 1);
    material->alpha_mode = (AlphaMode)given->alpha_mode;
    material->alpha_cutoff = take_factor(place, "alpha_cutoff", given->alpha_cutoff, 0, INFINITY);
    material->double_sided = given->double_sided || reader->document.options->both_sides;
    material->unlit = given->unlit;
    material->textures[SLOT_BASE_COLOR] = use_texture(reader, place, "base_color_texture", given->base_color_texture);
    if (!material->unlit)
        read_lit_material(reader, place, given, material);
    return document_ok(&reader->document);
}

/* ---- The scene ---- */

static bool has_texture(const SceneMaterial *material) {
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (material->textures[slot].image)
            return true;
    return false;
}

static bool read_instance(Reader *reader, Json place, uint32_t index) {
    Scene *scene = reader->document.scene;
    const fluence_instance *given = &reader->arrays->instances[index];
    SceneInstance *instance = &scene->instances[index];
    *instance = (SceneInstance){.shape = SHAPE_MESH,
                                .mesh = given->mesh,
                                .material = given->material,
                                .node_id = index + 1,
                                .light_mask = UINT32_MAX};
    memcpy(instance->to_world.m, given->transform, sizeof given->transform);
    if (!transform_is_representable(&instance->to_world))
        return json_fail(json_member(place, "transform"), "a number is NaN or too large");
    return check_index(place, "mesh", given->mesh, "meshes", scene->mesh_count) &&
           check_index(place, "material", given->material, "materials", scene->material_count) &&
           (scene->meshes[given->mesh].uvs[0] || !has_texture(&scene->materials[given->material]) ||
            json_warn(place, "missing-uv-set", "its mesh lacks the UVs that its material reads, so (0, 0) is used"));
}

typedef struct ListJob {
    Reader *reader;
    ItemReader *read;
    Json list;
} ListJob;

static bool read_range(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const ListJob *job = context;
    for (size_t i = begin; i < end; i++)
        if (!job->read(job->reader, json_item(job->list, i), (uint32_t)i))
            return false;
    return true;
}

static bool read_list(Reader *reader, const char *name, const void *items, uint32_t count, size_t grain,
                      ItemReader *read) {
    ListJob job = {reader, read, json_member(reader->document.root, name)};
    if (count && !items)
        return json_fail(job.list, "there should be %u, but the pointer is NULL", count);
    return parallel_for(reader->document.threads, count, grain, read_range, &job);
}

static bool read_lists(Reader *reader) {
    const fluence_arrays *arrays = reader->arrays;
    Document *document = &reader->document;
    Scene *scene = document->scene;
    scene->meshes = SCENE_NEW(document, SceneMesh, scene->mesh_count = arrays->mesh_count);
    scene->materials = SCENE_NEW(document, SceneMaterial, scene->material_count = arrays->material_count);
    scene->instances = SCENE_NEW(document, SceneInstance, scene->instance_count = arrays->instance_count);
    reader->images = SCENE_NEW(document, SceneImage, scene->image_count = arrays->texture_count);
    return document_ok(document) &&
           read_list(reader, "textures", arrays->textures, arrays->texture_count, 1, read_texture) &&
           read_list(reader, "materials", arrays->materials, arrays->material_count, ELEMENT_GRAIN, read_material) &&
           read_list(reader, "meshes", arrays->meshes, arrays->mesh_count, 1, read_mesh) &&
           read_list(reader, "instances", arrays->instances, arrays->instance_count, ELEMENT_GRAIN, read_instance);
}

bool arrays_read(const fluence_arrays *arrays, const GltfOptions *options, Scene *scene, Report *report) {
    if (!arrays || arrays->instance_count == 0)
        return report_fail(report, "%s: there is nothing to draw: the scene has no instances", scene->path);
    if (arrays->instance_count > INT32_MAX)
        return report_fail(report, "%s: the scene has over %d instances", scene->path, INT32_MAX);
    Reader reader = {.arrays = arrays,
                     .document = {.source = {.path = scene->path, .report = report},
                                  .options = options,
                                  .threads = options->threads,
                                  .scene = scene}};
    reader.document.root = json_root(&reader.document.source, NULL);
    return read_lists(&reader) && scene_find_bounds(scene, options->threads, report) &&
           scene_check_extent(scene, report) && (!options->ground || scene_add_ground(scene, scene->bounds, report));
}
