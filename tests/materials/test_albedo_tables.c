/* The tables against the BSDF as it is compiled today, at random places between their entries. */
#include "materials/recipes.h"
#include "support/random.h"
#include "support/test.h"

enum {
    PLACES = 60,
    SAMPLES = 1 << 14
};

#define TOLERANCE 0.005

/* One bounce, with nothing restored. */
static BsdfRecipe random_recipe(Rng *rng, const Kind *kind) {
    float roughness = (float)rng_between(rng, 0.1, 1), cosine = (float)rng_between(rng, 0.1, 1);
    BsdfRecipe recipe = recipe_of(kind, roughness, direction_at(cosine, (float)rng_between(rng, 0, 2 * M_PI)));
    recipe.conserving = false;
    return recipe;
}

/* A metal's f0 is its colour, so white gives x and black gives y. */
static void assert_metal_returns(BsdfRecipe recipe, Vec2 table) {
    recipe.values.base_color = vec3(1, 0, 0);
    Vec3 found = sampled_albedo(&recipe, SAMPLES);
    assert_near(table.x, found.x, TOLERANCE);
    assert_near(table.y, found.y, TOLERANCE);
}

static void reflection(void **state) {
    (void)state;
    Rng rng = {1};
    for (int i = 0; i < PLACES; i++) {
        BsdfRecipe recipe = random_recipe(&rng, &(Kind){.metallic = 1});
        assert_metal_returns(recipe, albedo_of_reflection(&albedo_tables, recipe.wo.z, recipe.values.roughness));
    }
}

static void streaks(void **state) {
    (void)state;
    Rng rng = {2};
    for (int i = 0; i < PLACES; i++) {
        float anisotropy = (float)rng_between(&rng, 0.02, 1);
        BsdfRecipe recipe =
            random_recipe(&rng, &(Kind){.metallic = 1, .flags = FEATURE_ANISOTROPY, .layers.anisotropy = anisotropy});
        assert_metal_returns(recipe, albedo_of_streaks(&albedo_tables, recipe.wo, recipe.values.roughness, anisotropy));
    }
}

static void glass(void **state) {
    (void)state;
    Rng rng = {3};
    for (int i = 0; i < PLACES; i++) {
        float ior = (float)rng_between(&rng, 1.05, 3), eta = i % 2 ? ior : 1 / ior;
        BsdfRecipe recipe = random_recipe(&rng, &(Kind){.specular = 1, .transmission = 1, .eta = eta});
        Vec3 table = albedo_of_glass(&albedo_tables, recipe.wo.z, recipe.values.roughness, eta);
        float f0 = recipe.values.dielectric_f0.x;
        assert_near(f0 * table.x + (1 - f0) * table.y + table.z, sampled_albedo(&recipe, SAMPLES).x, TOLERANCE);
    }
}

static void sheen(void **state) {
    (void)state;
    Rng rng = {4};
    for (int i = 0; i < PLACES; i++) {
        BsdfRecipe recipe = random_recipe(&rng, &(Kind){.flags = FEATURE_SHEEN, .layers.sheen_color = {1, 1, 1}});
        recipe.values.base_color = vec3_all(0);
        assert_near(albedo_of_sheen(&albedo_tables, recipe.wo.z, recipe.layers.sheen_roughness),
                    sampled_albedo(&recipe, SAMPLES).x, TOLERANCE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reflection),
        cmocka_unit_test(streaks),
        cmocka_unit_test(glass),
        cmocka_unit_test(sheen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
