/* The environment map: which way it faces, and its sampling. */
#include "support/chi_square.h"
#include "support/random.h"
#include "support/scenes.h"
#include "support/vectors.h"

/* Red is the column and green the row, of 8 x 4. */
static Vec3 place_seen(Vec3 direction, double degrees) {
    Scene *scene = new_scene();
    Vec3 *texels = set_sky_map(scene, 8, 4);
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 8; column++)
            texels[8 * row + column] = vec3((float)column, (float)row, 0);
    scene->environment.rotation = (float)(degrees * RADIANS_PER_DEGREE);
    PreparedScene prepared = prepare_for_test(scene, true);
    Vec3 radiance = environment_eval(&prepared.kernel.environment, direction).radiance;
    prepared_release(&prepared);
    fluence_scene_destroy(scene);
    return radiance;
}

static void the_centre_is_at_plus_x_and_the_top_is_up(void **state) {
    (void)state;
    assert_vec3_near(place_seen(vec3(1, 0, 0), 0), vec3(3.5f, 1.5f, 0), 1e-5);
    assert_near(place_seen(vec3(0, 0, 1), 0).x, 5.5, 1e-5);
    assert_near(place_seen(vec3(0, 0, -1), 0).x, 1.5, 1e-5);
    assert_near(place_seen(vec3(0, 1, 0), 0).y, 0, 0);
    assert_near(place_seen(vec3(0, -1, 0), 0).y, 3, 0);
}

static void the_seam_blends_the_last_column_with_the_first(void **state) {
    (void)state;
    assert_near(place_seen(vec3(-1, 0, 0.0f), 0).x, 3.5, 1e-5);
    assert_near(place_seen(vec3(-1, 0, -0.0f), 0).x, 3.5, 1e-5);
}

static void a_quarter_turn_brings_the_centre_to_plus_z(void **state) {
    (void)state;
    assert_near(place_seen(vec3(1, 0, 0), 90).x, 1.5, 1e-5);
    assert_near(place_seen(vec3(0, 0, 1), 90).x, 3.5, 1e-5);
    assert_near(place_seen(vec3(1, 0, 0), -270).x, 1.5, 1e-5);
}

/* ---- Sampling ---- */

static bool sample_sky(const void *sky, const Uniforms *random, Vec3 *direction) {
    return environment_sample(sky, (Random2){random->bits[0], random->bits[1]}, direction).pdf > 0;
}

static float sky_density(const void *sky, Vec3 direction) {
    return environment_eval(sky, direction).pdf;
}

/* A sample on the border of two texels may be looked up in either. */
static void assert_samples_agree_with_lookups(const Environment *sky) {
    Rng rng = {0};
    for (int i = 0; i < 5000; i++) {
        Random2 random = {.x = rng_bits(&rng)};
        random.y = rng_bits(&rng);
        Vec3 direction;
        SkyValue drawn = environment_sample(sky, random, &direction), seen = environment_eval(sky, direction);
        assert_vec3_near(drawn.radiance, seen.radiance, 1e-3 * (1 + vec3_largest(seen.radiance)));
        Outcome row = distribution_sample(sky->rows, 0, random.y);
        Outcome column = distribution_sample(sky->columns, row.index, random.x);
        if (fabsf(row.remainder - 0.5f) < 0.499f && fabsf(column.remainder - 0.5f) < 0.499f)
            assert_near(drawn.pdf, seen.pdf, 1e-3 * seen.pdf);
    }
}

static void samples_follow_their_density(void **state) {
    (void)state;
    static const struct {
        uint32_t width, height, sun;
        float rotation;
    } maps[] = {{16, 8, 40, 0}, {16, 8, 0, 1}, {13, 7, 90, -2.5f}, {1, 5, 1, 0}, {6, 1, 5, 4}};
    for (size_t i = 0; i < sizeof maps / sizeof *maps; i++) {
        Scene *scene = new_scene();
        Rng rng = {i};
        Vec3 *texels = set_sky_map(scene, maps[i].width, maps[i].height);
        for (uint32_t k = 0; k < maps[i].width * maps[i].height; k++)
            texels[k] = k == maps[i].sun ? vec3(60, 50, 40) : vec3_abs(point_to_vec3(rng_point(&rng, k % 5)));
        scene->environment.rotation = maps[i].rotation;
        PreparedScene prepared = prepare_for_test(scene, true);
        const Environment *sky = &prepared.kernel.environment;
        DirectionSampling sampling = {sample_sky, sky_density, sky, .axis = {0, 1, 0}};
        assert_chi_square(chi_square_directions(&sampling), "map %zu", i);
        assert_samples_agree_with_lookups(sky);
        prepared_release(&prepared);
        fluence_scene_destroy(scene);
    }
}

static void an_even_sky_is_left_to_scattered_rays(void **state) {
    (void)state;
    Scene *scene = new_scene();
    set_sky(scene, vec3(1, 2, 3));
    scene->environment.strength = 2;
    PreparedScene prepared = prepare_for_test(scene, true);
    SkyValue value = environment_eval(&prepared.kernel.environment, vec3(0.6f, 0.8f, 0));
    assert_vec3_near(value.radiance, vec3(2, 4, 6), 0);
    assert_true(value.pdf == 0 && prepared.kernel.environment.rows.count == 0);
    prepared_release(&prepared);
    fluence_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_centre_is_at_plus_x_and_the_top_is_up),
        cmocka_unit_test(the_seam_blends_the_last_column_with_the_first),
        cmocka_unit_test(a_quarter_turn_brings_the_centre_to_plus_z),
        cmocka_unit_test(samples_follow_their_density),
        cmocka_unit_test(an_even_sky_is_left_to_scattered_rays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
