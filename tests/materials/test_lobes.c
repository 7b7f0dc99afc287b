/* Every lobe, alone and stacked: its sampling, its energy and its symmetry. */
#include "kernel/dispersion.h"
#include "materials/recipes.h"
#include "support/chi_square.h"
#include "support/random.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define SHEEN .sheen_color = {1, 1, 1}
#define FILM .film = 1, .film_ior = 1.8f, .film_thickness = 330
#define TRANSLUCENT .translucency = 0.4f, .translucent_color = {1, 1, 1}

static const Kind KINDS[] = {
    {.name = "matte"},
    {"metal", .metallic = 1},
    {"plastic", .specular = 1},
    {"half metal", .metallic = 0.5f, .specular = 1},
    {"thin glass", .specular = 1, .transmission = 1},
    {"glass", .specular = 1, .transmission = 1, .eta = 1.5f},
    {"glass from inside", .specular = 1, .transmission = 1, .eta = 1 / 1.5f},
    {"diamond from inside", .specular = 1, .transmission = 1, .eta = 1 / 2.42f},
    {"glass to water", .specular = 1, .transmission = 1, .eta = 1.33f / 1.5f},
    {"milky glass", .specular = 1, .transmission = 0.6f, .eta = 1.5f},
    {"coat", .flags = FEATURE_COAT, .layers = {.coat = 1}},
    {"coated metal", .metallic = 1, .flags = FEATURE_COAT, .layers = {.coat = 0.7f}},
    {"sheen", .flags = FEATURE_SHEEN, .layers = {SHEEN}},
    {"faint streaks", .metallic = 1, .flags = FEATURE_ANISOTROPY, .layers = {.anisotropy = 0.3f}},
    {"strong streaks", .metallic = 1, .flags = FEATURE_ANISOTROPY, .layers = {.anisotropy = 0.87f}},
    {"streaked pane", .specular = 1, .transmission = 1, .flags = FEATURE_ANISOTROPY, .layers = {.anisotropy = 0.6f}},
    {"film on plastic", .specular = 1, .flags = FEATURE_IRIDESCENCE, .layers = {FILM}},
    {"film on metal", .metallic = 1, .flags = FEATURE_IRIDESCENCE, .layers = {FILM}},
    {"bubble", .specular = 1, .transmission = 1, .flags = FEATURE_IRIDESCENCE, .layers = {FILM}},
    {"film on glass", .specular = 1, .transmission = 1, .eta = 1.5f, .flags = FEATURE_IRIDESCENCE, .layers = {FILM}},
    {"film from inside", .specular = 1, .transmission = 1, .eta = 1 / 1.5f, .flags = FEATURE_IRIDESCENCE,
     .layers = {FILM}},
    {"translucent", .specular = 1, .flags = FEATURE_TRANSLUCENCY, .layers = {TRANSLUCENT}},
    {"everything", .metallic = 0.2f, .specular = 1, .transmission = 0.3f, .flags = FEATURES_OF_LAYERS,
     .layers = {.coat = 1, SHEEN, .anisotropy = 0.5f, FILM, TRANSLUCENT}},
};

static bool draw_direction(const void *bsdf, const Uniforms *random, Vec3 *direction) {
    BsdfSample sample = draw(bsdf, vec2(random->u[0], random->u[1]));
    *direction = sample.wi;
    return sample.pdf > 0;
}

static float density(const void *bsdf, Vec3 direction) {
    return evaluate(bsdf, direction).pdf;
}

static ChiSquare chi_square_of(const BsdfRecipe *recipe) {
    Bsdf bsdf = make_bsdf(recipe);
    return chi_square_directions(&(DirectionSampling){.sample = draw_direction, .pdf = density, .context = &bsdf});
}

static void samples_follow_the_stated_density(void **state) {
    (void)state;
    const float cases[][2] = {{0.4f, 0.9f}, {0.55f, 0.25f}, {1, 0.6f}};
    for (const Kind *kind = KINDS; kind < KINDS + COUNT(KINDS); kind++)
        for (size_t i = 0; i < COUNT(cases); i++) {
            BsdfRecipe recipe = recipe_of(kind, cases[i][0], direction_at(cases[i][1], 0.7f));
            recipe.values.base_color = vec3(0.5f, 0.2f, 0.1f);
            recipe.coat_normal = direction_at(i == 0 ? 0.9f : 1, 2);
            assert_chi_square(chi_square_of(&recipe), "%s, roughness %g, cosine %g", kind->name, cases[i][0],
                              cases[i][1]);
        }
}

static void white_materials_return_all_light(void **state) {
    (void)state;
    const float roughnesses[] = {0, 0.05f, 0.17f, 0.3f, 0.55f, 0.77f, 1}, cosines[] = {0.05f, 0.2f, 0.5f, 0.8f, 1};
    int failures = 0;
    for (const Kind *kind = KINDS; kind < KINDS + COUNT(KINDS); kind++)
        for (size_t i = 0; i < COUNT(roughnesses) * COUNT(cosines); i++) {
            float roughness = roughnesses[i / COUNT(cosines)], cosine = cosines[i % COUNT(cosines)];
            BsdfRecipe recipe = recipe_of(kind, roughness, direction_at(cosine, 0.37f * (float)i));
            Vec3 albedo = sampled_albedo(&recipe, 1 << 14);
            if (vec3_sum(albedo) > 0 && vec3_largest(vec3_abs(vec3_sub(albedo, vec3_all(1)))) <= 0.01f)
                continue;
            print_error("%s, roughness %g, cosine %g: %.4f %.4f %.4f\n", kind->name, roughness, cosine, albedo.x,
                        albedo.y, albedo.z);
            failures++;
        }
    assert_int_equal(failures, 0);
}

/* Without the cosine, and with each side's directions about its own normal. */
static float gltf_bsdf(Kind kind, float roughness, Vec3 wo, Vec3 wi) {
    BsdfRecipe recipe = recipe_of(&kind, roughness, wo);
    recipe.conserving = false;
    Bsdf bsdf = make_bsdf(&recipe);
    return evaluate(&bsdf, wi).value.x / fabsf(wi.z);
}

static Vec3 random_direction(Rng *rng) {
    float cosine = (float)rng_between(rng, 0.05, 1);
    return direction_at(cosine, (float)rng_between(rng, 0, 2 * M_PI));
}

/* A coat, sheen and a film weigh by the viewing angle, as does energy conservation, so those are left out. */
static void single_scattering_is_reciprocal(void **state) {
    (void)state;
    Rng rng = {1};
    for (const Kind *kind = KINDS; kind < KINDS + COUNT(KINDS); kind++) {
        Kind reversed = *kind;
        reversed.eta = kind->eta != 0 ? 1 / kind->eta : 0;
        for (int i = 0; i < 500 && !(kind->flags & (FEATURE_COAT | FEATURE_SHEEN | FEATURE_IRIDESCENCE)); i++) {
            float roughness = (float)rng_between(&rng, 0.3, 1);
            Vec3 a = random_direction(&rng), b = random_direction(&rng);
            float reflected = gltf_bsdf(*kind, roughness, a, b);
            assert_near(gltf_bsdf(*kind, roughness, b, a), reflected, 1e-5 + 2e-3 * reflected);
            float passed = gltf_bsdf(*kind, roughness, a, mirror_in_surface(b));
            float back = gltf_bsdf(reversed, roughness, b, mirror_in_surface(a));
            assert_near(back * (kind->eta != 0 ? square(kind->eta) : 1), passed, 1e-4 + 2e-3 * passed);
        }
    }
}

static void the_coat_and_sheen_lobes_are_reciprocal(void **state) {
    (void)state;
    Rng rng = {2};
    for (int i = 0; i < 2000; i++) {
        float roughness = (float)rng_between(&rng, 0.2, 1), coat[2], sheen[2];
        const Vec3 w[2] = {random_direction(&rng), random_direction(&rng)};
        for (int k = 0; k < 2; k++) {
            Coat layer = coat_create(1, roughness, vec3(0, 0, 1), &albedo_tables, w[k], true);
            Sheen fibres = sheen_fibres(vec3_all(1), roughness, w[k]);
            coat[k] = coat_eval(&layer, w[k], w[1 - k]).value.x / (w[1 - k].z * layer.f90);
            sheen[k] = sheen_eval(&fibres, w[k], w[1 - k]).value.x / w[1 - k].z;
        }
        assert_near(coat[0], coat[1], 1e-6 + 1e-3 * coat[1]);
        assert_near(sheen[0], sheen[1], 1e-6 + 1e-3 * sheen[1]);
    }
}

static void glass_reflects_all_beyond_the_critical_angle(void **state) {
    (void)state;
    const Kind inside = {"glass", .specular = 1, .transmission = 1, .eta = 1 / 1.5f};
    for (int degrees = 0; degrees < 90; degrees++) {
        double angle = degrees * M_PI / 180, sine_in_air = 1.5 * sin(angle);
        BsdfRecipe recipe = recipe_of(&inside, 0, direction_at((float)cos(angle), 0));
        recipe.spectrum = vec3_all(0);
        double expected = sine_in_air >= 1 ? 1 : 0.04 + 0.96 * pow(1 - sqrt(1 - sine_in_air * sine_in_air), 5);
        assert_near(sampled_albedo(&recipe, 4).x, expected, 1e-4);
    }
}

/* Square on, a film half a wave thick is not there, and one of a quarter wave and index sqrt(n) reflects nothing. */
static void a_film_interferes(void **state) {
    (void)state;
    const float ior = sqrtf(1.5f), green = 550 / ior;
    const float cases[][3] = {
        {0, 0.04f, 1e-3f}, {green / 4, 0, 2e-3f}, {green / 2, 0.04f, 4e-3f}, {1e5f, 0.0202f, 2e-4f}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        FilmPath path = film_path(ior, cases[i][0], 1);
        assert_near(film_reflectance(&path, vec3_all(0.04f)).y, cases[i][1], cases[i][2]);
    }
}

static void dispersion_keeps_white_and_has_its_abbe_number(void **state) {
    (void)state;
    Vec3 mean = vec3_all(0);
    for (int i = 0; i < 600; i++)
        mean = vec3_add_scaled(mean, spectrum_color(((float)i + 0.5f) / 600), 1.0f / 600);
    assert_near(vec3_largest(vec3_abs(vec3_sub(mean, vec3_all(1)))), 0, 1e-4);
    assert_near(dispersed_ior(1.6f, 0.5f, 587.56f), 1.6, 1e-5);
    assert_near(0.6 / (dispersed_ior(1.6f, 0.5f, 486.13f) - dispersed_ior(1.6f, 0.5f, 656.27f)), 40, 0.02);
}

static void extreme_materials_stay_finite(void **state) {
    (void)state;
    const float cosines[] = {0, 1e-7f, 1e-3f, 1}, roughnesses[] = {0, SMOOTH_ROUGHNESS, 1},
                ends[] = {0, 0.5f, BELOW_ONE};
    for (const Kind *kind = KINDS; kind < KINDS + COUNT(KINDS); kind++)
        for (int i = 0; i < 4 * 3 * 2 * 2 * 9; i++) {
            BsdfRecipe recipe = recipe_of(kind, roughnesses[i % 3], direction_at(cosines[i / 3 % 4], 1));
            recipe.conserving = i / 12 % 2;
            recipe.values.base_color = vec3_all((float)(i / 24 % 2));
            Bsdf bsdf = make_bsdf(&recipe);
            BsdfSample sample = draw(&bsdf, vec2(ends[i / 48 % 3], ends[i / 144]));
            if (!isfinite(vec3_sum(sample.weight) + sample.pdf) || vec3_largest(vec3_negate(sample.weight)) > 0)
                fail_msg("%s, case %d: weight %g, density %g", kind->name, i, sample.weight.x, sample.pdf);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_follow_the_stated_density),
        cmocka_unit_test(white_materials_return_all_light),
        cmocka_unit_test(single_scattering_is_reciprocal),
        cmocka_unit_test(the_coat_and_sheen_lobes_are_reciprocal),
        cmocka_unit_test(glass_reflects_all_beyond_the_critical_angle),
        cmocka_unit_test(a_film_interferes),
        cmocka_unit_test(dispersion_keeps_white_and_has_its_abbe_number),
        cmocka_unit_test(extreme_materials_stay_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
