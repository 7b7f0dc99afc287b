/* The list of lights, and the power by which each is picked. */
#include "prepare/stages.h"

#include "base/threads.h"
#include "kernel/light.h"
#include "prepare/distribution.h"

enum {
    LIGHTS_A_TASK = 256,
    MOST_INSTANCED_LIGHTS = 1 << 22, /* Beyond this, emitters in shared meshes are left to scattered rays. */
    TEXEL_PROBE_BUDGET = 1 << 20,    /* Lookups for averaging emissive maps, shared among all triangles. */
    FEWEST_TEXEL_PROBES = 4,
};

typedef struct LightWork {
    const KernelScene *kernel;
    Light *lights;
    float *powers;
    uint32_t emitter_count;
} LightWork;

static float brightness(Vec3 color) {
    return vec3_sum(vec3_scale(color, 1.0f / 3));
}

static float finite_power(double power) {
    return (float)fmin(power, 1e37);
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
        count += instance->flags & INSTANCE_SHAPE ? 1 : instance->triangle_count;
    }
    return count;
}

static void name_emitters(const Geometry *geometry, Light *lights) {
    for (uint32_t i = 0; i < geometry->instance_count; i++) {
        const Instance *instance = &geometry->instances[i];
        uint32_t count = instance->flags & INSTANCE_SHAPE ? 1 : instance->triangle_count;
        for (uint32_t k = 0; instance->first_light != NO_INDEX && k < count; k++)
            lights[instance->first_light + k] = (Light){.instance = i, .triangle = instance->first_triangle + k};
    }
}

/* Exact for a box and a sphere, and near enough for an ellipsoid. */
static double shape_area(const Instance *instance) {
    Vec3 x = affine_vector(instance->to_world, vec3(1, 0, 0)), y = affine_vector(instance->to_world, vec3(0, 1, 0));
    Vec3 z = affine_vector(instance->to_world, vec3(0, 0, 1));
    double faces = point_length(vec3_to_point(vec3_cross(x, y))) + point_length(vec3_to_point(vec3_cross(y, z))) +
                   point_length(vec3_to_point(vec3_cross(z, x)));
    return instance->flags & INSTANCE_SPHERE ? faces * M_PI / 3 : 2 * faces;
}

static double place_triangle(const Geometry *geometry, const Instance *instance, Light *light) {
    Triangle corners = geometry->triangles[light->triangle];
    bool mirrored = instance->flags & INSTANCE_MIRRORED;
    light->a = affine_point(instance->to_world, geometry->vertices[corners.a].position);
    light->b = affine_point(instance->to_world, geometry->vertices[mirrored ? corners.c : corners.b].position);
    light->c = affine_point(instance->to_world, geometry->vertices[mirrored ? corners.b : corners.c].position);
    double area =
        0.5 * point_length(vec3_to_point(vec3_cross(vec3_sub(light->b, light->a), vec3_sub(light->c, light->a))));
    return light->flags & LIGHT_DOUBLE_SIDED ? 2 * area : area;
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
                       (material->values.flags & MATERIAL_DOUBLE_SIDED ? LIGHT_DOUBLE_SIDED : 0) |
                       instance->light_group << LIGHT_GROUP_SHIFT;
        double area = shape ? shape_area(instance) : place_triangle(&work->kernel->geometry, instance, light);
        work->powers[i] = finite_power(M_PI * area * mean_brightness(work, light));
    }
    return true;
}

static Light make_punctual(const SceneLight *source, Point origin) {
    Light light = {.a = point_to_vec3(point_sub(source->position, origin)),
                   .b = point_to_vec3(source->direction),
                   .c = {0, 1, source->range > 0 ? 1 / square(source->range) : 0},
                   .strength = source->intensity,
                   .flags = (source->kind == PUNCTUAL_DIRECTIONAL ? LIGHT_DIRECTIONAL : LIGHT_POINT) |
                            (source->smoothstep_edge ? LIGHT_SMOOTHSTEP : 0) |
                            source->light_group << LIGHT_GROUP_SHIFT};
    if (source->kind == PUNCTUAL_SPOT) {
        light.c.x = 1 / float_max(cosf(source->inner_angle) - cosf(source->outer_angle), 1e-5f);
        light.c.y = -cosf(source->outer_angle) * light.c.x;
    }
    return light;
}

static void fill_punctuals(Preparation *preparation, Light *lights, float *powers) {
    const Scene *scene = preparation->scene;
    double radius = scene_radius(scene) > 0 ? scene_radius(scene) : 1;
    for (uint32_t i = 0; i < scene->light_count; i++) {
        const SceneLight *source = &scene->lights[i];
        lights[i] = make_punctual(source, preparation->result->origin);
        bool directional = source->kind == PUNCTUAL_DIRECTIONAL;
        double cone = source->kind == PUNCTUAL_SPOT ? 1 - cos((double)source->outer_angle) : 2;
        powers[i] = finite_power(brightness(source->intensity) * M_PI * (directional ? radius * radius : 2 * cone));
        /* These have no brightest radiance. Allow for a sharp highlight, or a surface at a thousandth of the radius. */
        double reach = directional ? 1e3 : 1e6 / (radius * radius);
        preparation->brightest = fmax(preparation->brightest, vec3_largest(source->intensity) * reach);
        preparation->result->kernel.features |= FEATURE_PUNCTUAL;
    }
}

bool prepare_lights(Preparation *preparation) {
    KernelScene *kernel = &preparation->result->kernel;
    Arena *arena = &preparation->result->arena, scratch = {0};
    LightWork work = {.kernel = kernel, .emitter_count = assign_emitters(preparation)};
    uint32_t count = work.emitter_count + preparation->scene->light_count;
    work.lights = ARENA_NEW(arena, Light, count, preparation->report);
    work.powers = ARENA_NEW(&scratch, float, count, preparation->report);

    bool ok = work.lights && work.powers &&
              distribution_allocate(&kernel->light_powers, count, 1, arena, preparation->report);
    if (ok) {
        name_emitters(&kernel->geometry, work.lights);
        parallel_for(preparation->options->threads, work.emitter_count, LIGHTS_A_TASK, fill_emitters, &work);
        fill_punctuals(preparation, work.lights + work.emitter_count, work.powers + work.emitter_count);
        preparation->light_power = distribution_fill(kernel->light_powers, 0, work.powers);
        kernel->lights = work.lights;
    }
    if (ok && preparation->light_power == 0) {
        kernel->light_powers = (Distribution){0};
        for (uint32_t i = 0; i < kernel->geometry.instance_count; i++)
            preparation->instances[i].first_light = NO_INDEX;
    }
    arena_release(&scratch);
    return ok;
}
