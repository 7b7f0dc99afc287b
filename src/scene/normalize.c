#include "scene/normalize.h"

#include "scene/bounds.h"

#include <float.h>

Rescaling rescaling_to_unit_cube(Bounds model) {
    Point size = point_sub(model.max, model.min);
    double longest = fmax(size.x, fmax(size.y, size.z));
    return (Rescaling){bounds_center(model), longest >= FLT_MIN ? longest : 1};
}

static Point rescale_point(Rescaling by, Point point) {
    Point offset = point_sub(point, by.centre);
    return (Point){offset.x / by.unit, offset.y / by.unit, offset.z / by.unit};
}

Bounds bounds_rescaled(Bounds bounds, Rescaling by) {
    return by.unit ? (Bounds){rescale_point(by, bounds.min), rescale_point(by, bounds.max)} : bounds;
}

static float scale_finite(float value, double factor) {
    return (float)fmin(value * factor, 1e30);
}

static Vec3 scale_color(Vec3 color, double factor) {
    return vec3(scale_finite(color.x, factor), scale_finite(color.y, factor), scale_finite(color.z, factor));
}

static void rescale_instance(Rescaling by, SceneInstance *instance) {
    Point columns[4];
    for (int i = 0; i < 4; i++)
        columns[i] = rescale_point(i < 3 ? (Rescaling){.unit = by.unit} : by, transform_column(&instance->to_world, i));
    instance->to_world = transform_from_columns(columns[0], columns[1], columns[2], columns[3]);
}

/* Radiance and irradiance stay, so an intensity goes with the square of the distance. */
static void rescale_light(Rescaling by, SceneLight *light) {
    if (light->kind == PUNCTUAL_DIRECTIONAL)
        return;
    light->position = rescale_point(by, light->position);
    light->intensity = scale_color(light->intensity, 1 / (by.unit * by.unit));
    light->range = scale_finite(light->range, 1 / by.unit);
}

static SceneCamera rescale_camera(Rescaling by, SceneCamera camera) {
    camera.eye = rescale_point(by, camera.eye);
    camera.half_height /= by.unit;
    camera.aperture /= by.unit;
    camera.focus /= by.unit;
    camera.target_distance /= by.unit;
    camera.units_per_meter = (camera.units_per_meter > 0 ? camera.units_per_meter : 1) / by.unit;
    return camera;
}

bool scene_rescale(Scene *scene, Rescaling by, Report *report) {
    if (!by.unit)
        return true;
    /* Every pose of a scene JSON starts from the same cameras. */
    SceneCamera *cameras = ARENA_NEW(&scene->arena, SceneCamera, scene->camera_count, report);
    if (!cameras)
        return false;
    for (uint32_t i = 0; i < scene->camera_count; i++)
        cameras[i] = rescale_camera(by, scene->cameras[i]);
    for (uint32_t i = 0; i < scene->instance_count; i++)
        rescale_instance(by, &scene->instances[i]);
    for (uint32_t i = 0; i < scene->light_count; i++)
        rescale_light(by, &scene->lights[i]);
    for (uint32_t i = 0; i < scene->material_count; i++)
        scene->materials[i].absorption = scale_color(scene->materials[i].absorption, by.unit);
    scene->cameras = cameras;
    scene->bounds = bounds_rescaled(scene->bounds, by);
    scene->rescaling = by;
    return true;
}
