#include "import/scene_json.h"

#include "base/text.h"
#include "import/json.h"
#include "import/scene_demand.h"
#include "import/typed_json.h"
#include "scene/view.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct Reader {
    Scene *scene;
    const fluence_scene_options *options;
    Assembly *assembly;
    Report *report;
    json_t *material_indices; /* By name. */
    json_t *model_indices[2]; /* By both_sides, then by real path, so that two spellings of a file share one copy. */
    bool beyond_base_code;    /* The file uses something that the CIS 5650 base code lacks. */
} Reader;

static Json required(Json object, const char *key) {
    return json_required(json_member(object, key));
}

static bool expect_object(Json json) {
    return json_is_object(json.value) || json_fail(json_required(json), "expected an object");
}

static Point read_point(Json json) {
    double xyz[3] = {0};
    json_read_numbers(json, 3, xyz);
    return point_from_array(xyz);
}

static double read_amount(Json json, double fallback) {
    double amount = json_read_number(json, fallback);
    if (amount < 0)
        json_set_error(json, "expected 0 or more, found %g", amount);
    return amount;
}

static double read_positive(Json json, double fallback) {
    double number = json_read_number(json, fallback);
    if (json_present(json) && (float)number <= 0)
        json_set_error(json, "expected a number above 0, found %g", number);
    return number;
}

static Vec3 read_color(Json json) {
    Point color = read_point(json);
    if (color.x < 0 || color.y < 0 || color.z < 0)
        json_set_error(json, "a colour cannot be negative");
    return vec3((float)color.x, (float)color.y, (float)color.z);
}

static bool remember_index(Reader *reader, json_t *indices, const char *key, uint32_t index) {
    return json_object_set_new_nocheck(indices, key, json_integer(index)) == 0 ||
           report_fail(reader->report, "out of memory");
}

/* ---- Camera ---- */

static void read_lens(Reader *reader, Json json, SceneCamera *camera) {
    Json lens = json_member(json, "LENS"), aperture = json_member(json, "APERTURE"), focus = json_member(json, "FOCUS");
    reader->beyond_base_code |= json_present(lens) || json_present(aperture) || json_present(focus);
    const char *name = json_read_string(lens, "pinhole");
    camera->thin_lens = text_equal_ignoring_case(name, "thin");
    if (!camera->thin_lens && !text_equal_ignoring_case(name, "pinhole"))
        camera->lens_file = arena_format(&reader->scene->arena, reader->report, "%s", name);
    char path[PATH_MAX];
    const char *input = fluence_lens_path(camera->lens_file, path, sizeof path);
    json.source->failed |= !scene_add_input(reader->scene, input, reader->report);
    camera->aperture = read_amount(aperture, 0);
    camera->focus = fmax(json_read_number(focus, 0), 0);
}

static void read_frame(Reader *reader, Json json) {
    Scene *scene = reader->scene;
    Json size = required(json, "RES");
    json_read_numbers(size, 2, (double[2]){0});
    scene->width = (uint32_t)json_read_integer(json_item(size, 0), 1, FLUENCE_MAX_IMAGE_SIDE, 1);
    scene->height = (uint32_t)json_read_integer(json_item(size, 1), 1, FLUENCE_MAX_IMAGE_SIDE, 1);
    scene->samples = (uint32_t)json_read_integer(required(json, "ITERATIONS"), 1, FLUENCE_MAX_SAMPLES, 1);
    scene->depth = (uint32_t)json_read_integer(required(json, "DEPTH"), 1, FLUENCE_MAX_DEPTH, 1);
    scene->name = arena_format(&scene->arena, reader->report, "%s", json_read_string(required(json, "FILE"), ""));
}

static void read_projection(Reader *reader, Json json, SceneCamera *camera) {
    Json height = json_member(json, "ORTHO_HEIGHT");
    if (json_present(height)) {
        reader->beyond_base_code = true;
        camera->half_height = read_positive(height, 1) / 2;
        return;
    }
    double degrees = json_read_number(required(json, "FOVY"), 90);
    if ((float)degrees <= 0 || degrees >= 180)
        json_set_error(json_member(json, "FOVY"), "expected degrees between 0 and 180, found %g", degrees);
    camera->fovy = degrees * RADIANS_PER_DEGREE;
}

#define VIEW_NAME(name, value) name,

static void read_display(Reader *reader, Json json) {
    Json exposure = json_member(json, "EXPOSURE"), tonemap = json_member(json, "TONEMAP");
    reader->beyond_base_code |= json_present(exposure) || json_present(tonemap);
    fluence_output_options *output = &reader->scene->output;
    output->exposure = (float)read_positive(exposure, 0);
    static const char *const NAMES[] = {FLUENCE_VIEW_TRANSFORMS(VIEW_NAME) NULL};
    if (json_present(tonemap))
        output->view_transform = FLUENCE_VIEW_AGX_PUNCHY + typed_read_choice(tonemap, NAMES);
}

static bool read_camera(Reader *reader, Json json) {
    Scene *scene = reader->scene;
    SceneCamera *camera = scene->cameras = ARENA_NEW(&scene->arena, SceneCamera, 1, reader->report);
    if (!camera || !expect_object(json))
        return false;
    scene->camera_count = 1;
    typed_check_keys(json, WORDS("RES", "FOVY", "ITERATIONS", "DEPTH", "FILE", "EYE", "LOOKAT", "UP", "LENS",
                                 "APERTURE", "FOCUS", "ORTHO_HEIGHT", "EXPOSURE", "TONEMAP"));
    read_frame(reader, json);
    read_lens(reader, json, camera);
    read_projection(reader, json, camera);
    read_display(reader, json);
    camera->name = "";
    camera->eye = read_point(required(json, "EYE"));
    camera->vertical = read_point(required(json, "UP"));
    if (!camera_aim(camera, read_point(required(json, "LOOKAT"))))
        return json_fail(json, "EYE and LOOKAT are the same point");
    return json_ok(json) && scene->name;
}

/* The base code takes FOVY as half the angle, and nothing in a file says which it means. */
static void note_half_angle(const Reader *reader) {
    const Scene *scene = reader->scene;
    double degrees = scene->cameras->fovy / RADIANS_PER_DEGREE;
    if (!reader->beyond_base_code && scene->cameras->fovy < 90 * RADIANS_PER_DEGREE)
        report_note(reader->report, "fovy-half-angle",
                    "%s: FOVY %g is taken as the full angle; if it is the base code's half angle, use --fovy %g",
                    scene->path, degrees, 2 * degrees);
}

/* ---- Materials ---- */

typedef enum Preset {
    PRESET_DIFFUSE,
    PRESET_EMITTING,
    PRESET_SPECULAR,
    PRESET_REFRACTIVE
} Preset;

static Vec3 read_reflectance(Json json) {
    Vec3 color = read_color(json);
    if (vec3_largest(color) > 1)
        json_warn(json, "value-clamped", "values above 1 are taken as 1");
    return vec3_min(color, vec3_all(1));
}

static Vec3 read_emission(Json json) {
    Vec3 color = read_color(required(json, "RGB"));
    Vec3 emission = vec3_scale(color, (float)read_amount(required(json, "EMITTANCE"), 0));
    if (!isfinite(vec3_largest(emission)))
        json_set_error(json, "RGB times EMITTANCE is too large");
    return emission;
}

static float read_ior(Json json) {
    double ior = json_read_number(json, 1);
    if (ior < 1)
        json_warn(json, "value-clamped", "%g is below 1, and is taken as 1", ior);
    return (float)fmax(ior, 1);
}

static SceneMaterial read_material(Reader *reader, Json json) {
    typed_check_keys(json, WORDS("TYPE", "RGB", "EMITTANCE", "ROUGHNESS", "IOR"));
    Preset preset =
        typed_read_choice(json_member(json, "TYPE"), WORDS("Diffuse", "Emitting", "Specular", "Refractive"));
    SceneMaterial material = scene_default_material();
    material.double_sided = true;
    material.metallic = 0;
    material.base_color = preset == PRESET_EMITTING ? vec3_all(0) : read_reflectance(required(json, "RGB"));
    switch (preset) {
    case PRESET_DIFFUSE:
        material.specular = 0;
        break;
    case PRESET_EMITTING:
        material.specular = 0;
        material.emission = read_emission(json);
        break;
    case PRESET_SPECULAR:
        material.metallic = 1;
        material.roughness = saturate((float)json_read_number(json_member(json, "ROUGHNESS"), 0));
        break;
    case PRESET_REFRACTIVE:
        material.roughness = 0;
        material.transmission = 1;
        material.ior = read_ior(required(json, "IOR"));
        material.solid = reader->options->glass != FLUENCE_GLASS_THIN;
        reader->beyond_base_code = true;
        break;
    }
    return material;
}

static bool read_materials(Reader *reader, Json json) {
    Scene *scene = reader->scene;
    scene->materials = ARENA_NEW(&scene->arena, SceneMaterial, json_object_size(json.value), reader->report);
    SceneNames *names = &scene->material_names;
    names->names = ARENA_NEW(&scene->arena, const char *, json_object_size(json.value), reader->report);
    if (!scene->materials || !names->names || !expect_object(json))
        return false;
    for (void *at = json_object_iter(json.value); at; at = json_object_iter_next(json.value, at)) {
        const char *name = json_object_iter_key(at);
        scene->materials[scene->material_count] = read_material(reader, required(json, name));
        const char *copy = names->names[names->count++] = arena_format(&scene->arena, reader->report, "%s", name);
        scene->materials[scene->material_count].id = names->count;
        if (!copy || !json_ok(json) || !remember_index(reader, reader->material_indices, name, scene->material_count++))
            return false;
    }
    return true;
}

/* ---- Objects ---- */

static Transform turn_about(int axis, double degrees) {
    double half_angle = fmod(degrees, 360) * RADIANS_PER_DEGREE / 2;
    double quaternion[4] = {0, 0, 0, cos(half_angle)};
    quaternion[axis] = sin(half_angle);
    return transform_from_trs((Point){0}, quaternion, (Point){1, 1, 1});
}

/* T Rx Ry Rz S */
static Transform read_transform(Json json) {
    const double no_turn[4] = {0, 0, 0, 1};
    Transform move = transform_from_trs(read_point(required(json, "TRANS")), no_turn, (Point){1, 1, 1});
    double degrees[3] = {0};
    json_read_numbers(required(json, "ROTAT"), 3, degrees);
    Transform result = transform_from_trs((Point){0}, no_turn, read_point(required(json, "SCALE")));
    for (int axis = 2; axis >= 0; axis--) {
        Transform turn = turn_about(axis, degrees[axis]);
        result = transform_compose(&turn, &result);
    }
    return transform_compose(&move, &result);
}

static uint32_t find_material(const Reader *reader, Json json) {
    const char *name = json_read_string(json, NULL);
    if (!name)
        return MODEL_OWN_MATERIALS;
    const json_t *index = json_object_get(reader->material_indices, name);
    if (!index)
        json_set_error(json, "\"%s\" is not among the Materials", name);
    return (uint32_t)json_integer_value(index);
}

static bool shows_both_sides(const Reader *reader, Json json) {
    bool both = !json_present(json) || typed_read_choice(json, WORDS("both", "gltf")) == 0;
    return reader->options->sides ? reader->options->sides == FLUENCE_SIDES_BOTH : both;
}

static bool find_model(Reader *reader, Json json, bool both_sides, uint32_t *model) {
    const char *path = typed_read_path(json, &reader->scene->arena);
    if (!path)
        return false;
    if (!path_is_gltf(path))
        return json_fail(json, "%s: a mesh must be a .gltf or .glb file", path);
    char real_path[PATH_MAX];
    if (!realpath(path, real_path))
        return json_fail(json, "%s: %s", path, strerror(errno));

    const json_t *index = json_object_get(reader->model_indices[both_sides], real_path);
    if (index) {
        *model = (uint32_t)json_integer_value(index);
        return true;
    }
    *model = reader->assembly->model_count++;
    reader->assembly->model_files[*model] = (ModelFile){.path = path, .both_sides = both_sides};
    return remember_index(reader, reader->model_indices[both_sides], real_path, *model);
}

static bool read_object(Reader *reader, Json json, Placement *placement) {
    static const ShapeKind SHAPES[] = {SHAPE_CUBE, SHAPE_SPHERE, SHAPE_MESH};
    typed_check_keys(json, WORDS("TYPE", "TRANS", "ROTAT", "SCALE", "MATERIAL", "FILE", "SIDES", "LIGHT_ONLY"));
    placement->shape = SHAPES[typed_read_choice(json_member(json, "TYPE"), WORDS("cube", "sphere", "mesh"))];
    placement->to_world = read_transform(json);
    bool is_mesh = placement->shape == SHAPE_MESH;
    placement->material = find_material(reader, is_mesh ? json_member(json, "MATERIAL") : required(json, "MATERIAL"));
    placement->light_only = json_read_bool(json_member(json, "LIGHT_ONLY"), false);
    bool both_sides = shows_both_sides(reader, json_member(json, "SIDES"));
    reader->beyond_base_code |= is_mesh || placement->light_only;
    return json_ok(json) && (!is_mesh || find_model(reader, json_member(json, "FILE"), both_sides, &placement->model));
}

static bool read_objects(Reader *reader, Json json) {
    Assembly *assembly = reader->assembly;
    Arena *arena = &reader->scene->arena;
    assembly->placement_count = json_count(json);
    assembly->placements = ARENA_NEW(arena, Placement, assembly->placement_count, reader->report);
    assembly->model_files = ARENA_NEW(arena, ModelFile, assembly->placement_count, reader->report);
    bool ok = json_ok(json) && assembly->placements && assembly->model_files;
    for (uint32_t i = 0; ok && i < assembly->placement_count; i++)
        ok = read_object(reader, json_required(json_item(json, i)), &assembly->placements[i]);
    return ok;
}

/* ---- The whole file ---- */

static bool read_sky(Reader *reader, Json json, fluence_environment *sky) {
    if (!json_present(json))
        return true;
    reader->beyond_base_code = true;
    typed_check_keys(json, WORDS("FILE", "RGB", "STRENGTH", "ROTATION"));
    Json file = json_member(json, "FILE");
    if (json_present(file)) {
        *sky = (fluence_environment){FLUENCE_ENVIRONMENT_FILE, .file = typed_read_path(file, &reader->scene->arena)};
    } else {
        Vec3 color = read_color(required(json, "RGB"));
        *sky = (fluence_environment){FLUENCE_ENVIRONMENT_COLOR, .color = {color.x, color.y, color.z}};
    }
    sky->has_strength = sky->has_rotation = true;
    sky->strength = (float)read_amount(json_member(json, "STRENGTH"), 1);
    sky->rotation = (float)json_read_number(json_member(json, "ROTATION"), 0);
    return json_ok(json);
}

/* It sizes only a real lens. */
static bool read_units(Reader *reader, Json json) {
    reader->beyond_base_code |= json_present(json);
    reader->scene->cameras->units_per_meter = read_positive(json, 1);
    return json_ok(json);
}

static bool read_document(Reader *reader, Json root, fluence_environment *sky) {
    if (!expect_object(root))
        return false;
    if (json_present(json_member(root, "asset")) && !json_present(json_member(root, "Objects")))
        return json_fail(root, "this looks like a glTF; give it the extension .gltf");
    typed_check_keys(root, WORDS("Materials", "Objects", "Camera", "Environment", "UNITS_PER_METER"));
    if (!read_materials(reader, required(root, "Materials")) || !read_objects(reader, required(root, "Objects")) ||
        !read_camera(reader, required(root, "Camera")) || !read_sky(reader, json_member(root, "Environment"), sky) ||
        !read_units(reader, json_member(root, "UNITS_PER_METER")))
        return false;
    note_half_angle(reader);
    return true;
}

static bool read_text(Scene *scene, Bytes text, const fluence_scene_options *options, SceneParts *parts,
                      Report *report) {
    JsonSource source = {scene->path, report, .text = text};
    json_t *root = json_parse_checked(text, scene->path, report);
    if (!root)
        return false;
    *parts = (SceneParts){0};
    Reader reader = {scene,
                     options,
                     &parts->assembly,
                     report,
                     .material_indices = json_object(),
                     .model_indices = {json_object(), json_object()}};
    bool ok = read_document(&reader, json_root(&source, root), &parts->sky);
    json_decref(reader.material_indices);
    json_decref(reader.model_indices[0]);
    json_decref(reader.model_indices[1]);
    json_decref(root);
    return ok;
}

bool scene_json_read(Scene *scene, const fluence_scene_options *options, const GltfOptions *conventions,
                     SceneParts *parts, Report *report) {
    Bytes text = {0};
    bool ok = json_map_file(scene->path, &text, report) && scene_demand_check(scene->path, text, conventions, report) &&
              read_text(scene, text, options, parts, report);
    file_unmap(&text);
    return ok;
}
