/* Products, frames, packed directions and warps. */
#include "kernel/direction.h"
#include "prepare/prepare.h"
#include "support/chi_square.h"
#include "support/random.h"
#include "support/vectors.h"

enum {
    TRIALS = 20000
};

static const Vec3 AXES[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};

/* The axes, then directions close to them, then any. */
static Vec3 trial_direction(Rng *rng, int trial) {
    Point axis = vec3_to_point(AXES[trial % 6]), any = rng_direction(rng);
    if (trial < TRIALS / 2)
        any = point_add_scaled(axis, any, trial < 6 ? 0 : rng_magnitude(rng, 1e-9, 0.1));
    return point_to_vec3(point_normalize_or(any, axis));
}

/* Products of floats are exact in a double. */
static void differences_of_products_survive_cancellation(void **state) {
    (void)state;
    Rng rng = {0};
    for (int i = 0; i < TRIALS; i++) {
        Vec3 v = point_to_vec3(rng_point(&rng, 1e3));
        float fourth = (float)((double)v.x * v.y / v.z * (1 + rng_magnitude(&rng, 1e-9, 1)));
        double exact = (double)v.x * v.y - (double)v.z * fourth;
        assert_near(difference_of_products(v.x, v.y, v.z, fourth), exact, 2 * UNIT_ROUNDOFF * fabs(exact));
        assert_true(difference_of_products(v.x, v.y, v.y, v.x) == 0);
    }
}

static void angles_match_the_library(void **state) {
    (void)state;
    for (int i = -2000; i <= 2000; i++) {
        float y = 3 * sinf((float)i * PI / 2001), x = 3 * cosf((float)i * PI / 2001);
        assert_near(angle_of(y, x), atan2((double)y, (double)x), 4e-7);
    }
    assert_near(angle_of(1e-6f, 1), 1e-6, 1e-12);
    assert_near(angle_of(0, 0), 0, 0);
}

static void points_of_a_circle_are_accurate(void **state) {
    (void)state;
    for (int i = 0; i <= 100000; i++) {
        float turns = (float)i / 100000;
        Vec2 point = circle_point(1, turns);
        assert_near(point.x, -cos(2 * M_PI * turns), 4e-7);
        assert_near(point.y, -sin(2 * M_PI * turns), 4e-7);
        float angle = PI * turns;
        point = half_circle_point(angle);
        assert_near(point.x, cos((double)angle), 4e-7);
        assert_near(point.y, sin((double)angle), 4e-7 * fmin(angle, 1));
    }
}

static void vectors_of_any_size_normalize(void **state) {
    (void)state;
    for (int exponent = -35; exponent <= 35; exponent += 5) {
        Vec3 v = vec3_scale(vec3(3, 0, -4), powf(10, (float)exponent));
        assert_vec3_near(vec3_normalize_or(v, AXES[2]), vec3(0.6f, 0, -0.8f), 2e-7);
    }
    assert_vec3_near(vec3_normalize_or(vec3_all(0), AXES[2]), AXES[2], 0);
    assert_vec3_near(vec3_normalize_or(vec3_all(INFINITY), AXES[2]), AXES[2], 0);
    assert_vec3_near(vec3_normalize_or(vec3_all(NAN), AXES[2]), AXES[2], 0);
}

static void bases_are_orthonormal_and_right_handed(void **state) {
    (void)state;
    Rng rng = {0};
    for (int i = 0; i < TRIALS; i++) {
        Vec3 z = trial_direction(&rng, i), v = point_to_vec3(rng_direction(&rng));
        Basis basis = basis_about(z);
        assert_vec3_near(basis_to_local(basis, basis.x), AXES[0], 1e-6);
        assert_vec3_near(basis_to_local(basis, basis.y), AXES[2], 1e-6);
        assert_vec3_near(vec3_cross(basis.x, basis.y), z, 1e-6);
        assert_vec3_near(basis_to_world(basis, basis_to_local(basis, v)), v, 1e-6);
    }
}

static void directions_survive_packing(void **state) {
    (void)state;
    Rng rng = {0};
    for (int i = 0; i < TRIALS; i++) {
        Vec3 v = trial_direction(&rng, i);
        assert_vec3_near(octahedron_decode(octahedron_encode(vec3_scale(v, 37))), v, 5e-7);
        assert_near(vec3_length(vec3_sub(direction_unpack(direction_pack(v)), v)), 0, i < 6 ? 0 : 1e-4);
    }
}

/* ---- Warps ---- */

static bool sample_cosine(const void *context, const Uniforms *random, Vec3 *direction) {
    (void)context;
    *direction = cosine_sample(vec2(random->u[0], random->u[1]));
    return true;
}

static float cosine_density(const void *context, Vec3 direction) {
    (void)context;
    return fmaxf(direction.z, 0) * INV_PI;
}

static void cosine_samples_follow_the_cosine(void **state) {
    (void)state;
    assert_chi_square(chi_square_directions(&(DirectionSampling){.sample = sample_cosine, cosine_density}), "cosine");
    assert_true(cosine_sample(vec2(BELOW_ONE, 0)).z > 0);
}

static bool sample_cap(const void *height, const Uniforms *random, Vec3 *direction) {
    *direction = cap_sample(*(const float *)height, vec2(random->u[0], random->u[1]));
    return true;
}

static double cap_angle(double height) {
    return 2 * asin(sqrt(height / 2));
}

static float cap_density(const void *context, Vec3 direction) {
    float height = *(const float *)context;
    return atan2f(hypotf(direction.x, direction.y), direction.z) <= cap_angle(height) ? 0.5f * INV_PI / height : 0;
}

static void caps_are_even_however_small(void **state) {
    (void)state;
    static const float heights[] = {2, 1.3f, 0.01f, 1e-10f};
    for (int i = 0; i < 4; i++) {
        DirectionSampling cap = {sample_cap, cap_density, &heights[i], .half_angle = 1.1 * cap_angle(heights[i])};
        assert_chi_square(chi_square_directions(&cap), "height %g", heights[i]);
    }
}

/* Both shapes are cut into 256 cells of equal area. */
static void disks_and_triangles_are_even(void **state) {
    (void)state;
    uint32_t disk[256] = {0}, triangle[256] = {0};
    Rng rng = {0};
    for (int i = 0; i < 5 * TRIALS; i++) {
        Vec2 p = disk_sample(rng_square(&rng)), weights = triangle_sample(rng_square(&rng));
        float area = square(p.x) + square(p.y);
        assert_true(area < 1.000001f && weights.x >= 0 && weights.y >= 0 && weights.x + weights.y <= 1);
        disk[uint_min((uint32_t)(16 * area), 15) * 16 + (uint32_t)(8 * (atan2f(p.y, p.x) / PI + 1)) % 16]++;

        /* Those that point the other way fill the rest of a square. */
        float x = 16 * weights.x, y = 16 * weights.y;
        uint32_t cell = 16 * (uint32_t)x + (uint32_t)y;
        triangle[x - floorf(x) + y - floorf(y) <= 1 ? cell : 255 - cell]++;
    }
    assert_chi_square(chi_square_even(disk, 256), "disk");
    assert_chi_square(chi_square_even(triangle, 256), "triangle");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_of_a_circle_are_accurate),
        cmocka_unit_test(differences_of_products_survive_cancellation),
        cmocka_unit_test(angles_match_the_library),
        cmocka_unit_test(vectors_of_any_size_normalize),
        cmocka_unit_test(bases_are_orthonormal_and_right_handed),
        cmocka_unit_test(directions_survive_packing),
        cmocka_unit_test(cosine_samples_follow_the_cosine),
        cmocka_unit_test(caps_are_even_however_small),
        cmocka_unit_test(disks_and_triangles_are_even),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
