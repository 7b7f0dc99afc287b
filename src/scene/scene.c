#include "scene/scene.h"

#include <stdlib.h>

enum {
    DEFAULT_HEIGHT = 1024
};

SceneMaterial scene_default_material(void) {
    return (SceneMaterial){.base_color = {1, 1, 1},
                           .alpha = 1,
                           .alpha_cutoff = 0.5f,
                           .metallic = 1,
                           .roughness = 1,
                           .normal_scale = 1,
                           .specular = 1,
                           .specular_color = {1, 1, 1},
                           .ior = 1.5f};
}

const SceneTexture *scene_tangent_slot(const SceneMaterial *material) {
    if (material->textures[SLOT_NORMAL].image)
        return &material->textures[SLOT_NORMAL];
    if (material->textures[SLOT_COAT_NORMAL].image)
        return &material->textures[SLOT_COAT_NORMAL];
    return material->layers.anisotropy > 0 ? &material->textures[SLOT_ANISOTROPY] : NULL;
}

bool scene_add_input(Scene *scene, const char *path, Report *report) {
    if (!path)
        return true;
    SceneInput *input = ARENA_NEW(&scene->arena, SceneInput, 1, report);
    const char *copy = arena_format(&scene->arena, report, "%s", path);
    if (!input || !copy)
        return false;
    *input = (SceneInput){copy, file_id(path), scene->inputs};
    scene->inputs = input;
    return true;
}

bool fluence_scene_has_input(const fluence_scene *scene, const char *path) {
    FileId file = file_id(path);
    for (const SceneInput *input = scene->inputs; input && file.inode; input = input->next)
        if (input->file.inode == file.inode && input->file.device == file.device)
            return true;
    return false;
}

void fluence_scene_list_inputs(const fluence_scene *scene, fluence_path_visitor *visit, void *user) {
    for (const SceneInput *input = scene->inputs; input; input = input->next)
        visit(user, input->path);
}

bool scene_has_light(const Scene *scene) {
    for (uint32_t i = 0; i < scene->light_count; i++)
        if (vec3_largest(scene->lights[i].intensity) > 0)
            return true;
    for (uint32_t i = 0; i < scene->instance_count; i++)
        if (vec3_largest(scene->materials[scene->instances[i].material].emission) > 0)
            return true;
    return false;
}

bool scene_is_lit(const Scene *scene) {
    return (scene->environment.texels && scene->environment.strength > 0) || scene_has_light(scene);
}

static uint32_t nearest_side(double pixels) {
    return (uint32_t)fmin(fmax(round(pixels), 1), FLUENCE_MAX_IMAGE_SIDE);
}

void scene_frame_size(const Scene *scene, double camera_aspect, uint32_t *width, uint32_t *height) {
    double aspect = camera_aspect > 0 ? camera_aspect : 1;
    if (scene->width && scene->height)
        aspect = (double)scene->width / scene->height;
    if (!*height)
        *height = *width ? nearest_side(*width / aspect) : scene->height ? scene->height : DEFAULT_HEIGHT;
    if (!*width)
        *width = nearest_side(*height * aspect);
}

void fluence_scene_destroy(fluence_scene *scene) {
    if (!scene)
        return;
    if (scene->motion)
        scene->motion->close(scene->motion);
    arena_release(&scene->arena);
    arena_release(&scene->environment_arena);
    free(scene);
}

fluence_scene_info fluence_scene_describe(const fluence_scene *scene) {
    Point min = scene->bounds.min, max = scene->bounds.max, centre = scene->rescaling.centre;
    double scale = scene->rescaling.unit ? 1 / scene->rescaling.unit : 1;
    fluence_scene_info info = {.path = scene->path,
                               .name = scene->name,
                               .meshes = scene->mesh_count,
                               .materials = scene->material_count,
                               .images = scene->image_count,
                               .punctual_lights = scene->light_count,
                               .cameras = scene->camera_count,
                               .depth = scene->depth,
                               .samples = scene->samples,
                               .bounds_min = {min.x, min.y, min.z},
                               .bounds_max = {max.x, max.y, max.z},
                               .scale = scale,
                               .offset = {0 - scale * centre.x, 0 - scale * centre.y, 0 - scale * centre.z},
                               .variants = scene->variant_names.count,
                               .animations = scene->animation_names.count,
                               .animation_seconds = scene->animation_seconds,
                               .has_light = scene_is_lit(scene)};
    scene_frame_size(scene, scene->camera_count ? scene->cameras[0].aspect : 0, &info.width, &info.height);
    for (uint32_t i = 0; i < scene->mesh_count; i++)
        info.distinct_triangles += scene->meshes[i].triangle_count;
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const SceneInstance *instance = &scene->instances[i];
        info.spheres += instance->shape == SHAPE_SPHERE;
        info.cubes += instance->shape == SHAPE_CUBE;
        if (instance->shape == SHAPE_MESH) {
            info.instances++;
            info.triangles += scene->meshes[instance->mesh].triangle_count;
        }
    }
    return info;
}

const char *fluence_scene_camera_name(const fluence_scene *scene, uint32_t index) {
    return index < scene->camera_count ? scene->cameras[index].name : "";
}

const char *fluence_scene_variant_name(const fluence_scene *scene, uint32_t index) {
    return scene_name_of(&scene->variant_names, index + 1);
}

const char *fluence_scene_animation_name(const fluence_scene *scene, uint32_t index) {
    return scene_name_of(&scene->animation_names, index + 1);
}
