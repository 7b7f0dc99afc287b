/* Choosing a light and a point on it, and the density of that choice for a scattered ray that finds the same point. */
#pragma once

#include "kernel/ray.h"
#include "kernel/shape_light.h"

typedef struct LightSample {
    Vec3 direction;
    Vec3 radiance; /* For a punctual light, the irradiance square on. */
    float pdf;     /* Over solid angle; for a punctual light, the chance of picking it. 0 if the sample failed. */
    Vec3 target;   /* Where the shadow ray ends, unless the light is distant. */
    bool distant, punctual;
    uint32_t group;
} LightSample;

/* Aims at a point of an emitter. The target stands clear of it, allowing for the shadow ray's own error. */
KERNEL void light_sample_aim(LightSample *sample, Vec3 from, SurfacePoint point) {
    Vec3 offset = vec3_sub(point.position, from);
    float distance = vec3_length(offset);
    sample->direction = vec3_scale(offset, 1.0f / distance);
    point.clearance += 16.0f * UNIT_ROUNDOFF * distance;
    sample->target = surface_departure(point, vec3_negate(offset));
}

/* Uniform over the triangle's area. */
KERNEL float triangle_light_pdf(const Light *light, Vec3 from, Vec3 to) {
    Vec3 offset = vec3_sub(from, to);
    float square_distance = vec3_dot(offset, offset);
    Vec3 twice_area = vec3_cross(vec3_sub(light->b, light->a), vec3_sub(light->c, light->a));
    float projected = 0.5f * vec3_dot(twice_area, vec3_normalize(offset));
    projected = light->flags & LIGHT_DOUBLE_SIDED ? fabsf(projected) : projected;
    return projected > 0.0f ? square_distance / projected : 0.0f;
}

KERNEL Vec3 triangle_light_radiance(const KernelScene *scene, const Light *light, Vec2 uv, uint32_t features) {
    if (!(features & (FEATURE_TEXTURES | FEATURE_ALPHA)) || !(light->flags & LIGHT_VARIES))
        return light->strength;
    Instance instance = LOAD(&scene->geometry.instances[light->instance]);
    const Material *material = &scene->materials[instance.material];
    /* Mirroring swapped the light's last two corners. */
    Hit hit = hit_at(light->instance, light->triangle, instance.flags & INSTANCE_MIRRORED ? vec2(uv.y, uv.x) : uv);
    MaterialInputs inputs = hit_inputs(&scene->geometry, hit, instance.flags, features);
    Vec3 radiance = material_emission(material, material->values.flags, &inputs, features);
    if ((features & FEATURE_ALPHA) && (instance.flags & INSTANCE_ALPHA))
        radiance = vec3_scale(radiance, material_coverage(material, &inputs, features));
    return radiance;
}

KERNEL void triangle_light_sample(LightSample *sample, const KernelScene *scene, const Light *light, Vec3 from, Vec2 u,
                                  uint32_t features) {
    Vec2 uv = triangle_sample(u);
    SurfacePoint point = triangle_point(light->a, light->b, light->c, uv);
    light_sample_aim(sample, from, point);
    sample->pdf = triangle_light_pdf(light, from, point.position);
    sample->radiance = triangle_light_radiance(scene, light, uv, features);
}

KERNEL void shape_light_sample(LightSample *sample, const KernelScene *scene, const Light *light, Vec3 from, Vec2 u) {
    const Instance *instance = &scene->geometry.instances[light->instance];
    Affine to_object = LOAD(&instance->to_object);
    Hit hit = shape_sample_visible(light->instance, instance->flags, affine_point(to_object, from), u);
    SurfacePoint point = shape_surface_point(instance, instance->flags, hit);
    light_sample_aim(sample, from, point);
    sample->pdf = shape_light_pdf(instance->flags, to_object, from, point.position);
}

/* The cone and the range follow KHR_lights_punctual. */
KERNEL void point_light_sample(LightSample *sample, const Light *light, Vec3 from) {
    Vec3 offset = vec3_sub(light->a, from);
    float square_distance = vec3_dot(offset, offset);
    sample->direction = vec3_normalize(offset);
    sample->target = light->a;
    float ramp = saturate(light->c.y - light->c.x * vec3_dot(light->b, sample->direction));
    float cone = square(ramp) * (light->flags & LIGHT_SMOOTHSTEP ? 3.0f - 2.0f * ramp : 1.0f);
    float window = saturate(1.0f - square(square_distance * light->c.z));
    sample->radiance = vec3_scale(light->strength, cone * window / square_distance);
    sample->pdf = square_distance > 0.0f ? 1.0f : 0.0f;
}

KERNEL void listed_light_sample(LightSample *sample, const KernelScene *scene, Vec3 from, Random2 random,
                                uint32_t features) {
    Outcome pick = distribution_sample(scene->light_powers, 0, random.x);
    Light light = LOAD(&scene->lights[pick.index]);
    uint32_t kind = light.flags & LIGHT_KIND_MASK;
    Vec2 u = vec2(pick.remainder, unit_float(random.y));
    sample->radiance = light.strength;
    sample->group = light.flags >> LIGHT_GROUP_SHIFT;
    sample->punctual = (features & FEATURE_PUNCTUAL) && kind >= LIGHT_POINT;
    sample->distant = (features & FEATURE_PUNCTUAL) && kind == LIGHT_DIRECTIONAL;
    if (sample->distant) {
        sample->direction = vec3_negate(light.b);
        sample->pdf = 1.0f;
    } else if (sample->punctual) {
        point_light_sample(sample, &light, from);
    } else if ((features & FEATURE_SHAPES) && kind == LIGHT_SHAPE) {
        shape_light_sample(sample, scene, &light, from, u);
    } else if (features & FEATURE_EMITTERS) {
        triangle_light_sample(sample, scene, &light, from, u, features);
    }
    sample->pdf *= pick.probability;
}

/* `sky_chance` is the share of samples that go to the environment. */
KERNEL LightSample light_sample(const KernelScene *scene, float sky_chance, Vec3 from, Random2 random,
                                uint32_t features) {
    LightSample sample = {vec3(0.0f, 0.0f, 1.0f), vec3_all(0.0f), 0.0f, vec3_all(0.0f), true, false, 0};
    bool to_sky = sky_chance > 0.0f;
    if (sky_chance > 0.0f && sky_chance < 1.0f) {
        float u = unit_float(random.y);
        to_sky = choose(sky_chance, &u);
        random.y = (uint32_t)(u * 0x1p32f);
    }
    if ((features & FEATURE_ENVIRONMENT) && to_sky) {
        SkyValue sky = environment_sample(&scene->environment, random, &sample.direction);
        sample.radiance = sky.radiance;
        sample.pdf = sky.pdf * sky_chance;
    } else if ((features & (FEATURE_EMITTERS | FEATURE_PUNCTUAL)) && scene->light_powers.count) {
        listed_light_sample(&sample, scene, from, random, features);
        sample.pdf *= 1.0f - sky_chance;
    }
    return sample;
}

/* The density with which light_sample would have chosen the point `to` of an emitter. */
KERNEL float emitter_pdf(const KernelScene *scene, float sky_chance, uint32_t index, Vec3 from, Vec3 to,
                         uint32_t features) {
    Light light = LOAD(&scene->lights[index]);
    float chance = (1.0f - sky_chance) * distribution_probability(scene->light_powers, 0, index);
    if ((features & FEATURE_SHAPES) && (light.flags & LIGHT_KIND_MASK) == LIGHT_SHAPE) {
        const Instance *instance = &scene->geometry.instances[light.instance];
        return chance * shape_light_pdf(instance->flags, LOAD(&instance->to_object), from, to);
    }
    return chance * triangle_light_pdf(&light, from, to);
}

/* Veach's power heuristic, for the technique with density `own`, which is positive. It cannot overflow. */
KERNEL float mis_weight(float own, float other) {
    return 1.0f / (1.0f + square(other / own));
}
