#include "fuzz/promises.h"

bool floats_are_finite(const void *floats, size_t size) {
    for (size_t i = 0; floats && i < size / sizeof(float); i++)
        if (!isfinite(((const float *)floats)[i]))
            return false;
    return true;
}

bool doubles_are_finite(const void *doubles, size_t size) {
    for (size_t i = 0; i < size / sizeof(double); i++)
        if (!isfinite(((const double *)doubles)[i]))
            return false;
    return true;
}

#define PROMISE_FLOATS(member) PROMISE(floats_are_finite(&(member), sizeof(member)))
#define PROMISE_DOUBLES(member) PROMISE(doubles_are_finite(&(member), sizeof(member)))

static void check_mesh(const SceneMesh *mesh) {
    size_t count = mesh->vertex_count;
    PROMISE(mesh->triangle_count > 0 && mesh->positions && (mesh->normals || !mesh->tangents));
    for (size_t i = 0; i < (size_t)3 * mesh->triangle_count; i++)
        PROMISE(mesh->indices[i] < count);
    PROMISE(floats_are_finite(mesh->positions, count * sizeof(Vec3)));
    PROMISE(floats_are_finite(mesh->normals, count * sizeof(Vec3)));
    PROMISE(floats_are_finite(mesh->tangents, count * sizeof(Vec4)));
    PROMISE(floats_are_finite(mesh->colors, count * sizeof(Vec4)));
    for (int set = 0; set < SCENE_UV_SETS; set++)
        PROMISE(floats_are_finite(mesh->uvs[set], count * sizeof(Vec2)));
}

static void check_material(const SceneMaterial *material) {
    PROMISE_FLOATS(material->base_color);
    PROMISE_FLOATS(material->emission);
    PROMISE_FLOATS(material->specular_color);
    PROMISE_FLOATS(material->absorption);
    PROMISE_FLOATS(material->layers);
    PROMISE(material->roughness >= 0 && material->roughness <= 1 && (material->ior >= 1 || material->ior == 0));
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        const SceneTexture *texture = &material->textures[slot];
        PROMISE(!texture->image || (texture->image->texels && texture->image->width && texture->image->height));
        PROMISE(texture->uv_set < SCENE_UV_SETS);
        PROMISE_FLOATS(texture->uv_transform);
    }
}

static void check_light(const SceneLight *light) {
    PROMISE_DOUBLES(light->position);
    PROMISE_FLOATS(light->intensity);
    PROMISE(fabs(point_length(light->direction) - 1) < 1e-6 && light->light_group < 32);
}

static void check_camera(const SceneCamera *camera) {
    PROMISE(camera->name && (camera->fovy > 0 || camera->half_height > 0));
    PROMISE_DOUBLES(camera->eye);
    PROMISE(fabs(fabs(point_dot(camera->right, point_cross(camera->forward, camera->up))) - 1) < 1e-6);
}

void promise_valid_scene(const Scene *scene) {
    for (uint32_t i = 0; i < scene->mesh_count; i++)
        check_mesh(&scene->meshes[i]);
    for (uint32_t i = 0; i < scene->material_count; i++)
        check_material(&scene->materials[i]);
    for (uint32_t i = 0; i < scene->light_count; i++)
        check_light(&scene->lights[i]);
    for (uint32_t i = 0; i < scene->camera_count; i++)
        check_camera(&scene->cameras[i]);
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const SceneInstance *instance = &scene->instances[i];
        PROMISE(instance->shape != SHAPE_MESH || instance->mesh < scene->mesh_count);
        PROMISE(instance->material < scene->material_count && instance->light_group < 32);
        PROMISE_DOUBLES(instance->to_world);
    }
    PROMISE_DOUBLES(scene->bounds);
    const SceneEnvironment *sky = &scene->environment;
    PROMISE(floats_are_finite(sky->texels, sizeof(Vec3) * sky->width * sky->height));
}
