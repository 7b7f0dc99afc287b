#include "import/assembly.h"

#include "base/memory.h"
#include "import/limits.h"

#include <inttypes.h>

typedef struct Model {
    Scene scene;
    bool needs_materials;
    uint32_t first_mesh, first_material; /* Where its own begin in the whole scene's. */
} Model;

bool assembly_check_count(double count, const char *path, Report *report) {
    return count <= MAX_INSTANCES ||
           report_fail(report, "%s: Objects: their instances, lights or materials are past the limit of %" PRIu64, path,
                       MAX_INSTANCES);
}

static bool load_models(const Assembly *assembly, GltfOptions options, Model *models, Scene *scene, Report *report) {
    for (uint32_t i = 0; i < assembly->placement_count; i++) {
        const Placement *placement = &assembly->placements[i];
        if (placement->shape == SHAPE_MESH && placement->material == MODEL_OWN_MATERIALS)
            models[placement->model].needs_materials = true;
    }
    for (uint32_t i = 0; i < assembly->model_count; i++) {
        Scene *model = &models[i].scene;
        const char *path = assembly->model_files[i].path;
        options.both_sides = assembly->model_files[i].both_sides;
        options.skip_materials = !models[i].needs_materials;
        options.kept = options.kept ? &assembly->model_files[i].kept : NULL;
        /* The model borrows the arena, so that its vertices and texels need no copy. */
        model->arena = scene->arena;
        model->inputs = scene->inputs;
        bool ok = gltf_load(path, &options, model, NULL, report);
        scene->arena = model->arena;
        scene->inputs = model->inputs;
        if (!ok)
            return false;
        if (model->instance_count + model->light_count == 0 &&
            !report_warn(report, "empty-model", "%s: it has nothing to draw", path))
            return false;
    }
    return true;
}

static bool allocate_arrays(const Assembly *assembly, const Model *models, Scene *scene, Report *report) {
    uint64_t meshes = 0, materials = scene->material_count, instances = 0, lights = 0;
    for (uint32_t i = 0; i < assembly->model_count; i++) {
        meshes += models[i].scene.mesh_count;
        materials += models[i].scene.material_count;
    }
    for (uint32_t i = 0; i < assembly->placement_count; i++) {
        const Placement *placement = &assembly->placements[i];
        instances += placement->shape == SHAPE_MESH ? models[placement->model].scene.instance_count : 1;
        lights += placement->shape == SHAPE_MESH ? models[placement->model].scene.light_count : 0;
    }
    if (!assembly_check_count(fmax((double)(instances + lights), fmax((double)meshes, (double)materials)), scene->path,
                              report))
        return false;
    double bytes = (double)(instances * sizeof(SceneInstance) + lights * sizeof(SceneLight));
    if (!memory_check(bytes, memory_of_machine(), scene->path, report))
        return false;

    const SceneMaterial *own_materials = scene->materials;
    scene->meshes = ARENA_NEW(&scene->arena, SceneMesh, meshes, report);
    scene->materials = ARENA_NEW(&scene->arena, SceneMaterial, materials, report);
    scene->instances = ARENA_NEW(&scene->arena, SceneInstance, instances, report);
    scene->lights = ARENA_NEW(&scene->arena, SceneLight, lights, report);
    if (!scene->meshes || !scene->materials || !scene->instances || !scene->lights)
        return false;
    memcpy(scene->materials, own_materials, scene->material_count * sizeof *own_materials);
    return true;
}

/* Nodes are the placements. Each model's materials take the ids after those before it. */
static bool gather_names(const Assembly *assembly, Model *models, Scene *scene, Report *report) {
    SceneNames own = scene->material_names, *all = &scene->material_names, *nodes = &scene->node_names;
    size_t count = own.count;
    for (uint32_t i = 0; i < assembly->model_count; i++)
        count += models[i].scene.material_names.count;
    all->names = ARENA_NEW(&scene->arena, const char *, count, report);
    nodes->names = ARENA_NEW(&scene->arena, const char *, assembly->placement_count, report);
    if (!all->names || !nodes->names)
        return false;
    for (uint32_t i = 0; i < own.count; i++)
        all->names[i] = own.names[i];
    for (uint32_t i = 0; i < assembly->model_count; i++) {
        Scene *model = &models[i].scene;
        for (uint32_t k = 0; k < model->material_count; k++)
            model->materials[k].id += all->count;
        for (uint32_t k = 0; k < model->material_names.count; k++)
            all->names[all->count++] = model->material_names.names[k];
    }
    for (; nodes->count < assembly->placement_count; nodes->count++)
        if (!(nodes->names[nodes->count] = arena_format(&scene->arena, report, "Objects[%u]", nodes->count)))
            return false;
    return true;
}

static void adopt_model(Model *model, Scene *scene) {
    model->first_mesh = scene->mesh_count;
    model->first_material = scene->material_count;
    for (uint32_t i = 0; i < model->scene.mesh_count; i++)
        scene->meshes[scene->mesh_count++] = model->scene.meshes[i];
    for (uint32_t i = 0; model->needs_materials && i < model->scene.material_count; i++)
        scene->materials[scene->material_count++] = model->scene.materials[i];
    scene->image_count += model->scene.image_count;
}

static void place_model(const Placement *placement, uint32_t node_id, const Model *model, Scene *scene) {
    const Transform *to_world = &placement->to_world;
    for (uint32_t i = 0; i < model->scene.instance_count; i++) {
        SceneInstance instance = model->scene.instances[i];
        instance.to_world = transform_compose(to_world, &instance.to_world);
        instance.mesh += model->first_mesh;
        instance.node_id = node_id;
        instance.light_only = placement->light_only;
        instance.material = placement->material == MODEL_OWN_MATERIALS ? model->first_material + instance.material
                                                                       : placement->material;
        scene->instances[scene->instance_count++] = instance;
    }
    for (uint32_t i = 0; i < model->scene.light_count; i++) {
        SceneLight light = model->scene.lights[i];
        light.position = transform_point(to_world, light.position);
        light.direction = point_normalize_or(transform_vector(to_world, light.direction), light.direction);
        scene->lights[scene->light_count++] = light;
    }
}

static void place_all(const Assembly *assembly, Model *models, Scene *scene) {
    for (uint32_t i = 0; i < assembly->model_count; i++)
        adopt_model(&models[i], scene);
    for (uint32_t i = 0; i < assembly->placement_count; i++) {
        const Placement *placement = &assembly->placements[i];
        if (placement->shape == SHAPE_MESH)
            place_model(placement, i + 1, &models[placement->model], scene);
        else
            scene->instances[scene->instance_count++] = (SceneInstance){.to_world = placement->to_world,
                                                                        .shape = placement->shape,
                                                                        .material = placement->material,
                                                                        .node_id = i + 1,
                                                                        .light_mask = UINT32_MAX,
                                                                        .light_only = placement->light_only};
    }
}

bool assembly_build(const Assembly *assembly, const GltfOptions *options, Scene *scene, Report *report) {
    Arena scratch = {0};
    Model *models = ARENA_NEW(&scratch, Model, assembly->model_count, report);
    bool ok = models && load_models(assembly, *options, models, scene, report) &&
              allocate_arrays(assembly, models, scene, report) && gather_names(assembly, models, scene, report);
    if (ok)
        place_all(assembly, models, scene);
    arena_release(&scratch);
    return ok;
}
