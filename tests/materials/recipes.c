#include "materials/recipes.h"

Vec3 direction_at(float cosine, float azimuth) {
    float sine = safe_sqrt(1 - square(cosine));
    return vec3(sine * cosf(azimuth), sine * sinf(azimuth), cosine);
}

BsdfRecipe recipe_of(const Kind *kind, float roughness, Vec3 wo) {
    float ior = kind->eta != 0 ? kind->eta : 1.5f;
    BsdfRecipe recipe = {.values = {.base_color = {1, 1, 1},
                                    .flags = kind->flags | (kind->eta != 0 ? MATERIAL_SOLID : 0),
                                    .dielectric_f0 = vec3_all(square(index_contrast(ior))),
                                    .specular = kind->specular,
                                    .metallic = kind->metallic,
                                    .roughness = roughness,
                                    .transmission = kind->transmission,
                                    .ior = ior},
                         .layers = kind->layers,
                         .wo = wo,
                         .coat_normal = {0, 0, 1},
                         .spectrum = {1, 1, 1},
                         .conserving = true};
    recipe.layers.coat_roughness = recipe.layers.sheen_roughness = roughness;
    return recipe;
}

Bsdf make_bsdf(const BsdfRecipe *recipe) {
    return bsdf_create(recipe, facet_albedo(recipe, &albedo_tables, FEATURE_ALL), &albedo_tables, FEATURE_ALL);
}

BsdfValue evaluate(const Bsdf *bsdf, Vec3 wi) {
    return bsdf_eval(bsdf, wi, FEATURE_ALL);
}

BsdfSample draw(const Bsdf *bsdf, Vec2 u) {
    return bsdf_sample(bsdf, u, FEATURE_ALL);
}

Vec3 sampled_albedo(const BsdfRecipe *recipe, uint32_t samples) {
    Bsdf bsdf = make_bsdf(recipe);
    double sum[3] = {0};
    for (uint32_t i = 0; i < samples; i++) {
        Vec3 weight = draw(&bsdf, unit_square(sampler_pair(sampler_start(1, 0, i, 0), DIMENSION_SCATTER))).weight;
        sum[0] += weight.x;
        sum[1] += weight.y;
        sum[2] += weight.z;
    }
    return vec3((float)(sum[0] / samples), (float)(sum[1] / samples), (float)(sum[2] / samples));
}
