/* Opens a scene from a file, memory or arrays and applies its format's conventions, as docs/scene-format.md lists them.
 */
#include "base/file.h"
#include "base/threads.h"
#include "import/arrays.h"
#include "import/environment.h"
#include "import/motion.h"
#include "import/scene_json.h"
#include "import/scene_names.h"
#include "scene/normalize.h"

#include <float.h>
#include <stdlib.h>

enum {
    DEFAULT_DEPTH = 8
};

static const float LUMENS_PER_WATT = 683;

typedef struct Source {
    enum {
        SOURCE_FILE,
        SOURCE_MEMORY,
        SOURCE_ARRAYS
    } kind;
    const char *name;
    Bytes contents;
    const fluence_arrays *arrays;
} Source;

static bool check_options(const fluence_scene_options *options, Report *report) {
    if (options->has_light_scale && !(options->light_scale >= 0 && options->light_scale <= FLT_MAX))
        return report_fail(report, "the light scale must be 0 or more, not %g", options->light_scale);
    if (options->has_time && !isfinite(options->time))
        return report_fail(report, "the animation time must be finite");
    if ((unsigned)options->glass > FLUENCE_GLASS_SOLID || (unsigned)options->sides > FLUENCE_SIDES_BOTH)
        return report_fail(report, "the glass or sides option is none of its named values");
    if (options->threads > FLUENCE_MAX_THREADS)
        return report_fail(report, "%u threads are past the limit of %d", options->threads, FLUENCE_MAX_THREADS);
    return environment_check_header(&options->environment, report);
}

static GltfOptions gltf_conventions(const fluence_scene_options *options, bool in_scene_json) {
    float light_scale = in_scene_json ? 1 / LUMENS_PER_WATT : 1;
    return (GltfOptions){.solid_glass = options->glass ? options->glass == FLUENCE_GLASS_SOLID : in_scene_json,
                         .both_sides = options->sides == FLUENCE_SIDES_BOTH,
                         .keep_uvs = options->keep_uvs,
                         .ground = options->ground,
                         .smoothstep_spots = in_scene_json,
                         .light_scale = options->has_light_scale ? options->light_scale : light_scale,
                         .allowed_paths = options->allowed_paths,
                         .allowed_path_count = options->allowed_path_count,
                         .threads = thread_count(options->threads),
                         .scene = options->scene,
                         .animation = options->animation,
                         .variant = options->variant,
                         .posed = options->has_time || options->animation || options->animated,
                         .time = options->has_time ? options->time : 0};
}

/* ---- The sky ---- */

static bool replaces_sky(const fluence_scene_options *options) {
    return options->environment.kind != FLUENCE_ENVIRONMENT_DEFAULT;
}

/* The user's sky if there is one; else the scene's `own`, with the user's strength and rotation. */
static bool load_sky(Scene *scene, fluence_environment own, const fluence_scene_options *options, Report *report) {
    const fluence_environment *asked = &options->environment;
    fluence_environment sky = replaces_sky(options) ? *asked : own;
    if (asked->has_strength) {
        sky.has_strength = true;
        sky.strength = asked->strength;
    }
    if (asked->has_rotation) {
        sky.has_rotation = true;
        sky.rotation = asked->rotation;
    }
    return environment_load(&sky, options->threads, &scene->environment, &scene->environment_arena, report);
}

/* A sky that is known early is decoded while the meshes are read. */
typedef struct SkyJob {
    Scene *scene;
    fluence_environment own;
    const fluence_scene_options *options;
    Report *report;
    bool ok;
} SkyJob;

static void *run_sky_job(void *context) {
    SkyJob *job = context;
    job->ok = load_sky(job->scene, job->own, job->options, job->report);
    return NULL;
}

/* ---- A glTF by itself, or arrays ---- */

static fluence_environment gltf_own_sky(const Scene *scene, const GltfHints *hints, Report *report) {
    Vec3 color = hints->sky_color;
    if (hints->has_sky && hints->sky_file)
        return (fluence_environment){FLUENCE_ENVIRONMENT_FILE, .file = hints->sky_file};
    if (hints->has_sky)
        return (fluence_environment){FLUENCE_ENVIRONMENT_COLOR, .color = {color.x, color.y, color.z}};
    /* Only a file with both lights and a camera is a set that its author has lit, even if the lights are off. */
    bool has_light = scene->light_count > 0 || scene_has_light(scene);
    if (has_light && scene->camera_count > 0)
        return (fluence_environment){0};
    report_note(report, "studio", "%s has no %s, so it is lit by the built-in studio; --env changes that", scene->path,
                has_light ? "camera" : "light");
    return (fluence_environment){.kind = FLUENCE_ENVIRONMENT_STUDIO};
}

static bool read_model(Scene *scene, const Source *source, const fluence_scene_options *options, GltfHints *hints,
                       Report *report) {
    GltfOptions conventions = gltf_conventions(options, false);
    conventions.contents = source->contents;
    if (source->kind == SOURCE_ARRAYS ? !arrays_read(source->arrays, &conventions, scene, report)
                                      : !motion_begin(scene, NULL, conventions, options->animated, hints, report))
        return false;
    const char *file = path_name(scene->path);
    scene->name = arena_format(&scene->arena, report, "%.*s", (int)(path_extension(file) - file), file);
    scene->width = hints->width;
    scene->height = hints->height;
    scene->depth = hints->depth ? hints->depth : DEFAULT_DEPTH;
    scene->meter_exposure = scene->light_count > hints->sun_count;
    return scene->name && scene_add_input(scene, hints->sky_file, report);
}

static bool load_model(Scene *scene, const Source *source, const fluence_scene_options *options, Report *report) {
    SkyJob sky = {scene, {0}, options, report, false};
    BackgroundJob job = {0};
    if (replaces_sky(options))
        background_start(&job, run_sky_job, &sky);
    GltfHints hints = {0};
    bool ok = read_model(scene, source, options, &hints, report);
    background_wait(&job);
    return ok &&
           (replaces_sky(options) ? sky.ok : load_sky(scene, gltf_own_sky(scene, &hints, report), options, report));
}

/* ---- A scene JSON ---- */

static bool load_parts(Scene *scene, const SceneParts *parts, const fluence_scene_options *options, Report *report) {
    if (!replaces_sky(options) && !environment_check_header(&parts->sky, report))
        return false;
    SkyJob sky = {scene, parts->sky, options, report, false};
    BackgroundJob job = {0};
    background_start(&job, run_sky_job, &sky);
    bool ok = scene_add_input(scene, scene->path, report) && scene_add_input(scene, parts->sky.file, report) &&
              motion_begin(scene, &parts->assembly, gltf_conventions(options, true), options->animated, NULL, report);
    background_wait(&job);
    return ok && sky.ok;
}

static bool load_scene_json(Scene *scene, const fluence_scene_options *options, Report *report) {
    if (options->scene || options->animation || options->variant)
        return report_fail(report,
                           "%s: --scene, --animation and --variant choose within a glTF, and this is a scene JSON",
                           scene->path);
    SceneParts parts;
    GltfOptions conventions = gltf_conventions(options, true);
    return scene_json_read(scene, options, &conventions, &parts, report) && load_parts(scene, &parts, options, report);
}

/* ---- Any ---- */

static bool warn_if_dark(const Scene *scene, const fluence_scene_options *options, Report *report) {
    return replaces_sky(options) || scene_is_lit(scene) ||
           report_warn(report, "no-light", "%s: nothing gives light, so the picture is black; try --env studio",
                       scene->path);
}

static bool load_source(Scene *scene, const Source *source, const fluence_scene_options *options, Report *report) {
    if (source->kind == SOURCE_MEMORY && !source->contents.data)
        return report_fail(report, "%s: the pointer to its bytes is NULL", scene->path);
    if (source->kind == SOURCE_ARRAYS &&
        (options->scene || options->animation || options->variant || options->has_time || options->animated))
        return report_fail(report, "%s: they have no scenes, variants or animations to choose from", scene->path);
    if (source->kind != SOURCE_FILE || path_is_gltf(scene->path))
        return load_model(scene, source, options, report);
    if (path_has_extension(scene->path, ".json"))
        return load_scene_json(scene, options, report);
    return report_fail(report, "%s: a scene must be a .gltf, .glb or .json file", scene->path);
}

static Scene *load(Source source, const fluence_scene_options *options, Report *report) {
    static const fluence_scene_options DEFAULTS = {0};
    options = options ? options : &DEFAULTS;
    if (!source.name || !source.name[0]) {
        report_set_error(report, "no scene is named");
        return NULL;
    }
    Scene *scene = calloc(1, sizeof *scene);
    if (!scene) {
        report_set_error(report, "out of memory");
        return NULL;
    }
    scene->path = source.kind == SOURCE_FILE ? scene_name_to_path(source.name, &scene->arena, report)
                                             : arena_format(&scene->arena, report, "%s", source.name);
    if (scene->path && check_options(options, report) && load_source(scene, &source, options, report) &&
        warn_if_dark(scene, options, report) &&
        (!options->normalize || scene_rescale(scene, rescaling_to_unit_cube(scene->bounds), report)) &&
        scene_add_input(scene, environment_file(&options->environment), report))
        return scene;
    fluence_scene_destroy(scene);
    return NULL;
}

fluence_scene *fluence_scene_load(const char *name, const fluence_scene_options *options, fluence_report *report) {
    return load((Source){SOURCE_FILE, .name = name}, options, report);
}

fluence_scene *fluence_scene_from_memory(const void *bytes, size_t size, const char *name,
                                         const fluence_scene_options *options, fluence_report *report) {
    return load((Source){SOURCE_MEMORY, .name = name ? name : "memory", .contents = {bytes, size}}, options, report);
}

fluence_scene *fluence_scene_from_arrays(const fluence_arrays *arrays, const fluence_scene_options *options,
                                         fluence_report *report) {
    return load((Source){SOURCE_ARRAYS, .name = "arrays", .arrays = arrays}, options, report);
}
