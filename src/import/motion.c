#include "import/motion.h"

#include "scene/bounds.h"
#include "scene/changes.h"
#include "scene/ground.h"
#include "scene/normalize.h"

typedef struct Motion {
    SceneMotion base;
    Scene empty; /* As it was before its contents were read. */
    GltfOptions options;
    bool is_assembled;
    Assembly assembly;
    GltfFile *file; /* Unless it is assembled. */
    Arena pose;     /* The latest. The first is in the scene's own arena. */
    bool failed;
} Motion;

static bool read_model(const Motion *motion, Scene *scene, GltfHints *hints, Report *report) {
    return gltf_load(scene->path, &motion->options, scene, hints, report) &&
           (scene->instance_count > 0 ||
            report_fail(report, "%s: there is nothing to draw: the scene has no visible triangles", scene->path));
}

static bool add_suns(Scene *scene, const GltfHints *hints, Report *report) {
    if (hints->sun_count == 0)
        return true;
    SceneLight *lights = ARENA_NEW(&scene->arena, SceneLight, (size_t)scene->light_count + hints->sun_count, report);
    if (!lights)
        return false;
    for (uint32_t i = 0; i < scene->light_count; i++)
        lights[i] = scene->lights[i];
    for (uint32_t i = 0; i < hints->sun_count; i++)
        lights[scene->light_count++] = hints->suns[i];
    scene->lights = lights;
    return true;
}

static bool read_contents(const Motion *motion, Scene *scene, GltfHints *hints, Report *report) {
    bool ok = motion->is_assembled ? assembly_build(&motion->assembly, &motion->options, scene, report)
                                   : read_model(motion, scene, hints, report) && add_suns(scene, hints, report);
    return ok && scene_find_bounds(scene, motion->options.threads, report) && scene_check_extent(scene, report);
}

/* It stays where the first pose put it. */
static bool add_ground(const Motion *motion, Scene *scene, Report *report) {
    return !motion->options.ground || scene_add_ground(scene, motion->base.first_bounds, report);
}

static void close_motion(SceneMotion *base) {
    Motion *motion = (Motion *)base;
    for (uint32_t i = 0; i < motion->assembly.model_count; i++)
        gltf_close(motion->assembly.model_files[i].kept);
    gltf_close(motion->file);
    arena_release(&motion->pose);
}

bool motion_begin(Scene *scene, const Assembly *assembly, GltfOptions options, bool animated, GltfHints *hints,
                  Report *report) {
    Motion *motion = ARENA_NEW(&scene->arena, Motion, 1, report);
    if (!motion)
        return false;
    *motion = (Motion){.base.close = close_motion,
                       .empty = {.path = scene->path,
                                 .materials = scene->materials,
                                 .material_count = scene->material_count,
                                 .material_names = scene->material_names,
                                 .cameras = scene->cameras,
                                 .camera_count = scene->camera_count},
                       .options = options,
                       .is_assembled = assembly != NULL,
                       .assembly = assembly ? *assembly : (Assembly){0}};
    if (animated) {
        motion->options.kept = &motion->file;
        scene->motion = &motion->base;
    }
    bool ok = read_contents(motion, scene, hints, report);
    motion->base.first_bounds = scene->bounds;
    return ok && add_ground(motion, scene, report);
}

static void take_contents(Scene *scene, const Scene *posed) {
    scene->meshes = posed->meshes;
    scene->mesh_count = posed->mesh_count;
    scene->instances = posed->instances;
    scene->instance_count = posed->instance_count;
    scene->materials = posed->materials;
    scene->material_count = posed->material_count;
    scene->lights = posed->lights;
    scene->light_count = posed->light_count;
    scene->cameras = posed->cameras;
    scene->camera_count = posed->camera_count;
    scene->bounds = posed->bounds;
}

bool fluence_scene_pose(fluence_scene *scene, double time, fluence_report *report) {
    Motion *motion = (Motion *)scene->motion;
    if (!motion || motion->failed)
        return report_fail(report, "%s: it cannot be posed, since %s", scene->path,
                           motion ? "an earlier pose failed" : "it was not loaded as animated");
    if (!isfinite(time))
        return report_fail(report, "the animation time must be finite");

    Scene posed = motion->empty;
    motion->options.time = time;
    motion->failed = !read_contents(motion, &posed, &(GltfHints){0}, report) || !add_ground(motion, &posed, report) ||
                     !scene_rescale(&posed, scene->rescaling, report);
    if (motion->failed) {
        arena_release(&posed.arena);
        return false;
    }
    SceneLayer changed = scene_first_change(scene, &posed);
    if (changed < LAYER_COUNT)
        motion->base.revisions[changed]++;
    take_contents(scene, &posed);
    arena_release(&motion->pose);
    motion->pose = posed.arena;
    return true;
}
