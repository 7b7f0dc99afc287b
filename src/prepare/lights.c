/* The list of lights, and what the light tree needs to know of each. */
#include "prepare/light_tree.h"

#include "base/threads.h"
#include "kernel/light.h"

enum {
    LIGHTS_A_TASK = 256,
    MOST_INSTANCED_LIGHTS = 1 << 22, /* Beyond this, emitters in shared meshes are left to scattered rays. */
    TEXEL_PROBE_BUDGET = 1 << 20,    /* Lookups for averaging emissive maps, shared among all triangles. */
    FEWEST_TEXEL_PROBES = 4,
};

typedef struct LightWork {
    const KernelScene *kernel;
    Light *lights;
    LightSummary *summaries;
    uint32_t emitter_count;
} LightWork;

/* Sums of these must stay finite. */
static float bounded(double intensity) {
    return (float)fmin(intensity, 1e28);
}

static uint32_t count_lights(const Instance *instance) {
    return instance->flags & INSTANCE_SHAPE ? 1 : instance->triangle_count;
}

static uint32_t assign_emitters(Preparation *preparation) {
    const KernelScene *kernel = &preparation->result->kernel;
    uint32_t count = 0, instanced = 0;
    for (uint32_t i = 0; i < kernel->geometry.instance_count; i++) {
        Instance *instance = &preparation->instances[i];
        if (!(kernel->materials[instance->material].values.flags & MATERIAL_EMITS))
            continue;
        if (instance->flags & INSTANCE_SHARED) {
            if (instanced + instance->triangle_count > MOST_INSTANCED_LIGHTS)
                continue;
            instanced += instance->triangle_count;
        }
        instance->first_light = count;
        count += count_lights(instance);
    }
    return count;
}

static void name_emitters(const Geometry *geometry, Light *lights) {
    for (uint32_t i = 0; i < geometry->instance_count; i++) {
        const Instance *instance = &geometry->instances[i];
        for (uint32_t k = 0; instance->first_light != NO_INDEX && k < count_lights(instance); k++)
            lights[instance->first_light + k] =
                (Light){.instance = i, .triangle = instance->first_triangle + k, .parent = NO_INDEX};
    }
}

/* The intensity is left as the area: exact for a box and a sphere, and near enough for an ellipsoid. */
static LightSummary summarise_shape(const Instance *instance) {
    Vec3 x = affine_vector(instance->to_world, vec3(1, 0, 0)), y = affine_vector(instance->to_world, vec3(0, 1, 0));
    Vec3 z = affine_vector(instance->to_world, vec3(0, 0, 1));
    double faces = point_length(vec3_to_point(vec3_cross(x, y))) + point_length(vec3_to_point(vec3_cross(y, z))) +
                   point_length(vec3_to_point(vec3_cross(z, x)));
    return (LightSummary){.centre = affine_translation(instance->to_world),
                          .radius = SHAPE_RADIUS * vec3_largest(vec3(vec3_length(x), vec3_length(y), vec3_length(z))),
                          .intensity = bounded(instance->flags & INSTANCE_SPHERE ? faces * M_PI / 3 : 2 * faces)};
}

/* Sets the light's corners. The intensity is left as the emitting area. */
static LightSummary place_triangle(const Geometry *geometry, const Instance *instance, Light *light) {
    Triangle corners = geometry->triangles[light->triangle];
    bool mirrored = instance->flags & INSTANCE_MIRRORED, both_sides = light->flags & LIGHT_DOUBLE_SIDED;
    light->a = affine_point(instance->to_world, geometry->vertices[corners.a].position);
    light->b = affine_point(instance->to_world, geometry->vertices[mirrored ? corners.c : corners.b].position);
    light->c = affine_point(instance->to_world, geometry->vertices[mirrored ? corners.b : corners.c].position);

    Vec3 twice_area = vec3_cross(vec3_sub(light->b, light->a), vec3_sub(light->c, light->a));
    Vec3 centre = barycentric_mix(light->a, light->b, light->c, vec2(1.0f / 3, 1.0f / 3));
    Vec3 reach = vec3(vec3_length(vec3_sub(light->a, centre)), vec3_length(vec3_sub(light->b, centre)),
                      vec3_length(vec3_sub(light->c, centre)));
    return (LightSummary){centre, vec3_largest(reach),
                          both_sides ? vec3_all(0) : vec3_normalize_or(twice_area, vec3_all(0)),
                          .intensity = bounded(point_length(vec3_to_point(twice_area)) * (both_sides ? 1 : 0.5))};
}

/* An estimate will do: a triangle that seems black is still found by scattered rays, at full weight. */
static float mean_brightness(const LightWork *work, const Light *light) {
    if (!(light->flags & LIGHT_VARIES))
        return brightness(light->strength);
    uint32_t probes = uint_max(uint_min(TEXEL_PROBE_BUDGET / work->emitter_count, 1 << 14), FEWEST_TEXEL_PROBES);
    float mean = 0;
    for (uint32_t i = 0; i < probes; i++) {
        Vec2 u = vec2(((float)i + 0.5f) / (float)probes, unit_float(0x80000000u + i * 0x9e3779b9u));
        mean +=
            brightness(triangle_light_radiance(work->kernel, light, triangle_sample(u), FEATURE_ALL)) / (float)probes;
    }
    return mean;
}

static bool fill_emitters(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const LightWork *work = context;
    for (size_t i = begin; i < end; i++) {
        Light *light = &work->lights[i];
        const Instance *instance = &work->kernel->geometry.instances[light->instance];
        const Material *material = &work->kernel->materials[instance->material];
        bool shape = instance->flags & INSTANCE_SHAPE;
        bool varies = (material->values.flags & slot_flag(SLOT_EMISSION)) || (instance->flags & INSTANCE_ALPHA);
        light->strength = material->emission;
        light->flags = (shape ? LIGHT_SHAPE : LIGHT_TRIANGLE) | (varies && !shape ? LIGHT_VARIES : 0) |
                       (material->values.flags & MATERIAL_DOUBLE_SIDED ? LIGHT_DOUBLE_SIDED : 0);
        LightSummary *summary = &work->summaries[i];
        *summary = shape ? summarise_shape(instance) : place_triangle(&work->kernel->geometry, instance, light);
        summary->intensity = bounded((double)summary->intensity * mean_brightness(work, light));
        summary->group = instance->light_group;
    }
    return true;
}

static Light make_punctual(const SceneLight *source, Point origin) {
    Light light = {.a = point_to_vec3(point_sub(source->position, origin)),
                   .b = point_to_vec3(source->direction),
                   .c = {0, 1, source->range > 0 ? 1 / square(source->range) : 0},
                   .strength = vec3_capped(source->intensity),
                   .flags = (source->kind == PUNCTUAL_DIRECTIONAL ? LIGHT_DIRECTIONAL : LIGHT_POINT) |
                            (source->smoothstep_edge ? LIGHT_SMOOTHSTEP : 0),
                   .parent = NO_INDEX};
    if (source->kind == PUNCTUAL_SPOT) {
        light.c.x = 1 / float_max(cosf(source->inner_angle) - cosf(source->outer_angle), 1e-5f);
        light.c.y = -cosf(source->outer_angle) * light.c.x;
    }
    return light;
}

/* The tree takes a quarter of the intensity of a light that faces all ways, and all of one that faces the surface. A
 * spot's mean direction is shortened so that no direction is ruled out. */
static LightSummary summarise_punctual(const SceneLight *source, const Light *light) {
    LightSummary summary = {light->a, .intensity = bounded(brightness(source->intensity)),
                            .group = source->light_group};
    if (source->kind == PUNCTUAL_DIRECTIONAL)
        summary.centre = vec3_negate(light->b);
    else if (source->kind == PUNCTUAL_SPOT)
        summary.facing = vec3_scale(light->b, 0.48f * (1 + cosf(source->outer_angle)));
    else
        summary.intensity *= 4;
    return summary;
}

/* These have no brightest radiance. Allow for a sharp highlight, or for a surface at a thousandth of the scene's radius
 * if the light is that near. */
static double punctual_brightest(const Scene *scene, const SceneLight *source) {
    double highlight = 1e3 * vec3_largest(source->intensity);
    if (source->kind == PUNCTUAL_DIRECTIONAL)
        return highlight;
    double radius = bounds_scale(scene->bounds);
    double gap = point_length(point_sub(source->position, bounds_nearest(scene->bounds, source->position)));
    return highlight / fmax(gap * gap, 1e-3 * radius * radius);
}

static void fill_punctuals(Preparation *preparation, Light *lights, LightSummary *summaries) {
    const Scene *scene = preparation->scene;
    for (uint32_t i = 0; i < scene->light_count; i++) {
        const SceneLight *source = &scene->lights[i];
        lights[i] = make_punctual(source, preparation->result->origin);
        summaries[i] = summarise_punctual(source, &lights[i]);
        preparation->brightest = fmax(preparation->brightest, punctual_brightest(scene, source));
        preparation->result->kernel.features |= FEATURE_PUNCTUAL;
    }
}

static bool is_lit_lamp(const Instance *instance) {
    return (instance->flags & INSTANCE_LAMP) && instance->first_light != NO_INDEX;
}

static bool list_lamps(Preparation *preparation, const LightSummary *summaries) {
    KernelScene *kernel = &preparation->result->kernel;
    const Instance *instances = kernel->geometry.instances, *end = instances + kernel->geometry.instance_count;
    for (const Instance *instance = instances; instance < end; instance++)
        kernel->lamp_count += is_lit_lamp(instance);
    Lamp *lamp = ARENA_NEW(&preparation->result->arena, Lamp, kernel->lamp_count, preparation->report);
    kernel->lamps = lamp;
    for (const Instance *instance = instances; lamp && instance < end; instance++) {
        if (!is_lit_lamp(instance))
            continue;
        const LightSummary *parts = summaries + instance->first_light;
        *lamp = (Lamp){parts->centre, 0, instance->first_light, instance->triangle_count, instance->light_group};
        for (uint32_t i = 0; i < lamp->light_count; i++)
            lamp->radius =
                float_max(lamp->radius, vec3_length(vec3_sub(parts[i].centre, lamp->centre)) + parts[i].radius);
        lamp++;
    }
    return kernel->lamps != NULL;
}

bool prepare_lights(Preparation *preparation) {
    KernelScene *kernel = &preparation->result->kernel;
    Arena scratch = {0};
    LightWork work = {.kernel = kernel, .emitter_count = assign_emitters(preparation)};
    uint32_t count = work.emitter_count + preparation->scene->light_count;
    work.lights = ARENA_NEW(&preparation->result->arena, Light, count, preparation->report);
    work.summaries = ARENA_NEW(&scratch, LightSummary, count, preparation->report);
    kernel->light_tree = (LightTree){.lights = work.lights, .light_count = count};

    bool ok = work.lights && work.summaries;
    if (ok) {
        name_emitters(&kernel->geometry, work.lights);
        parallel_for(preparation->options->threads, work.emitter_count, LIGHTS_A_TASK, fill_emitters, &work);
        fill_punctuals(preparation, work.lights + work.emitter_count, work.summaries + work.emitter_count);
    }
    ok = ok && list_lamps(preparation, work.summaries) && light_tree_build(preparation, work.lights, work.summaries);
    arena_release(&scratch);
    return ok;
}
