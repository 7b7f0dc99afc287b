/* Choosing a light and a point on it, and the density of that choice for a scattered ray that finds the same point. */
#pragma once

#include "kernel/light_tree.h"
#include "kernel/ray.h"
#include "kernel/shading_normal.h"
#include "kernel/shape_light.h"
#include "kernel/triangle_light.h"

typedef struct LightSample {
    Vec3 direction;
    Vec3 radiance; /* For a punctual light, the irradiance square on. */
    float pdf;     /* Over solid angle; for a punctual light, the chance of picking it. 0 if the sample failed. */
    Vec3 target;   /* Where the shadow ray ends, unless the light is distant. */
    LaneBool distant, punctual;
    LaneBool bodily; /* With FEATURE_GROUND: an emitter that is part of the model, and not a lamp. */
} LightSample;

/* Aims at a point of an emitter. The target stands clear of it, allowing for the shadow ray's own error. Returns the
 * distance. */
KERNEL float light_sample_aim(LightSample *sample, Vec3 from, SurfacePoint point) {
    Vec3 offset = vec3_sub(point.position, from);
    float distance = vec3_length(offset);
    sample->direction = vec3_scale(offset, 1.0f / distance);
    point.clearance += 16.0f * UNIT_ROUNDOFF * distance;
    sample->target = surface_departure(point, vec3_negate(offset));
    return distance;
}

/* Mirroring swapped the light's last two corners. */
KERNEL Hit triangle_light_hit(const Light *light, uint32_t instance_flags, Vec2 uv) {
    return hit_at(light->instance, light->triangle, instance_flags & INSTANCE_MIRRORED ? vec2(uv.y, uv.x) : uv);
}

/* Under its coat, if it has one. */
KERNEL Vec3 triangle_light_radiance(const KernelScene *scene, const Light *light, Vec2 uv, uint32_t features) {
    if (!(features & (FEATURE_TEXTURES | FEATURE_ALPHA)) || !(light->flags & LIGHT_VARIES))
        return light->strength;
    Instance instance = LOAD(&scene->geometry.instances[light->instance]);
    const Material *material = &scene->materials[instance.material];
    Hit hit = triangle_light_hit(light, instance.flags, uv);
    MaterialInputs inputs = hit_inputs(&scene->geometry, hit, instance.flags, features);
    Vec3 radiance = material_emission(material, material->values.flags, &inputs, features);
    if ((features & FEATURE_ALPHA) && (instance.flags & INSTANCE_ALPHA))
        radiance = vec3_scale(radiance, material_coverage(material, &inputs, features));
    return radiance;
}

/* What a ray along `direction` finds. */
KERNEL Vec3 triangle_light_seen(const KernelScene *scene, const Light *light, Vec2 uv, Vec3 direction,
                                uint32_t features) {
    Vec3 radiance = triangle_light_radiance(scene, light, uv, features);
    if (!(features & scene->features & FEATURE_COAT))
        return radiance;
    Hit hit = triangle_light_hit(light, scene->geometry.instances[light->instance].flags, uv);
    return vec3_scale(radiance, hit_emission_through_coat(scene, hit, direction, features));
}

KERNEL void triangle_light_sample(LightSample *sample, const KernelScene *scene, const Light *light, Vec3 from, Vec2 u,
                                  uint32_t features) {
    TriangleView view = triangle_view(light, from);
    Vec2 uv = triangle_view_sample(&view, u);
    float distance = light_sample_aim(sample, from, triangle_point(light->a, light->b, light->c, uv));
    sample->pdf = triangle_view_pdf(&view, distance);
    sample->radiance = triangle_light_seen(scene, light, uv, sample->direction, features);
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
    sample->radiance = vec3_capped(vec3_scale(light->strength, cone * window / square_distance));
    sample->pdf = square_distance > 1.0f / LARGEST_VALUE ? 1.0f : 0.0f;
}

KERNEL LightSample light_sample_none(void) {
    LightSample sample = {vec3(0.0f, 0.0f, 1.0f), vec3_all(0.0f), 0.0f, vec3_all(0.0f), true, false, false};
    return sample;
}

/* `light` is the one that was picked. */
KERNEL LightSample listed_light_sample(const KernelScene *scene, const Light *light, const LightPick *pick, Vec3 from,
                                       Random2 random, uint32_t features) {
    uint32_t kind = light->flags & LIGHT_KIND_MASK;
    Vec2 u = vec2(pick->u, unit_float(random.y));
    LightSample sample = light_sample_none();
    sample.radiance = light->strength;
    sample.punctual = (features & FEATURE_PUNCTUAL) && kind >= LIGHT_POINT;
    sample.distant = (features & FEATURE_PUNCTUAL) && kind == LIGHT_DIRECTIONAL;
    sample.bodily = (features & FEATURE_GROUND) && !sample.punctual &&
                    !(scene->geometry.instances[light->instance].flags & INSTANCE_LAMP);
    if (sample.distant) {
        sample.direction = vec3_negate(light->b);
        sample.pdf = 1.0f;
    } else if (sample.punctual) {
        point_light_sample(&sample, light, from);
    } else if ((features & FEATURE_SHAPES) && kind == LIGHT_SHAPE) {
        shape_light_sample(&sample, scene, light, from, u);
    } else if (features & FEATURE_EMITTERS) {
        triangle_light_sample(&sample, scene, light, from, u, features);
    }
    sample.pdf *= pick->probability;
    return sample;
}

/* Whether listed_light_sample needs only FEATURE_EMITTERS for it, and so reads nothing more. */
KERNEL bool light_is_plain(const KernelScene *scene, const Light *light) {
    return !(light->flags & (LIGHT_KIND_MASK | LIGHT_VARIES)) && !(scene->features & FEATURE_COAT);
}

KERNEL bool light_pick_is_sky(const LightTree *tree, const LightPick *pick, uint32_t features) {
    return (features & FEATURE_ENVIRONMENT) &&
           (!(features & FEATURES_OF_LISTED_LIGHTS) || tree->roots[pick->root].kind == ROOT_SKY);
}

KERNEL LightSample picked_light_sample(const KernelScene *scene, const LightPick *pick, Vec3 from, Random2 random,
                                       uint32_t features) {
    LightSample sample = light_sample_none();
    if (light_pick_is_sky(&scene->light_tree, pick, features)) {
        random.x = (uint32_t)(pick->u * 0x1p32f);
        SkyValue sky = environment_sample(&scene->environment, random, &sample.direction);
        sample.radiance = sky.radiance;
        sample.pdf = sky.pdf * pick->probability;
    } else if ((features & FEATURES_OF_LISTED_LIGHTS) && pick->probability > 0.0f) {
        Light light = LOAD(&scene->light_tree.lights[pick->link & ~LIGHT_LEAF]);
        sample = listed_light_sample(scene, &light, pick, from, random, features);
    }
    return sample;
}

KERNEL LightSample light_sample(const KernelScene *scene, LightQuery query, Random2 random, uint32_t features) {
    query.root_count = features & FEATURES_OF_LISTED_LIGHTS ? query.root_count : 1;
    LightPick pick = root_pick(&scene->light_tree, &query, random);
    if (features & FEATURES_OF_LISTED_LIGHTS)
        light_tree_descend(&scene->light_tree, &query, &pick);
    return picked_light_sample(scene, &pick, query.position, random, features);
}

/* The chance that light_sample goes to the sky. */
KERNEL float sky_probability(const KernelScene *scene, LightQuery query, uint32_t features) {
    if (!scene->environment.rows.count || query.root_count < scene->light_tree.root_count)
        return 0.0f;
    return features & FEATURES_OF_LISTED_LIGHTS ? root_probability(&scene->light_tree, query.root_count - 1, &query)
                                                : 1.0f;
}

/* The density with which light_sample would have chosen the point `to` of an emitter. */
KERNEL float emitter_pdf(const KernelScene *scene, LightQuery query, uint32_t index, Vec3 to, uint32_t features) {
    Light light = LOAD(&scene->light_tree.lights[index]);
    if (light.parent == NO_INDEX)
        return 0.0f;
    float pdf;
    if ((features & FEATURE_SHAPES) && (light.flags & LIGHT_KIND_MASK) == LIGHT_SHAPE) {
        const Instance *instance = &scene->geometry.instances[light.instance];
        pdf = shape_light_pdf(instance->flags, LOAD(&instance->to_object), query.position, to);
    } else {
        TriangleView view = triangle_view(&light, query.position);
        pdf = triangle_view_pdf(&view, vec3_length(vec3_sub(to, query.position)));
    }
    /* Too near for floats, the density is a NaN. Light samples fail there, so it counts as 0. */
    return float_max(pdf * light_tree_probability(&scene->light_tree, index, light.parent, &query), 0.0f);
}

/* Veach's power heuristic, for the technique with density `own`, which is positive. It cannot overflow. */
KERNEL float mis_weight(float own, float other) {
    return 1.0f / (1.0f + square(other / own));
}
