#include "scene/studio.h"
#include "support/test.h"

static Arena arena;
static SceneEnvironment studio;

static int create_studio(void **state) {
    (void)state;
    Report *report = fluence_report_create(true);
    bool ok = studio_create(&studio, &arena, report);
    fluence_report_destroy(report);
    return ok ? 0 : -1;
}

static int release_studio(void **state) {
    (void)state;
    arena_release(&arena);
    return 0;
}

static Vec3 texel_direction(uint32_t index) {
    uint32_t row = index / studio.width, column = index % studio.width;
    float polar = PI * ((float)row + 0.5f) / (float)studio.height;
    float heading = 2 * PI * (((float)column + 0.5f) / (float)studio.width - 0.5f);
    return vec3(sinf(polar) * cosf(heading), cosf(polar), sinf(polar) * sinf(heading));
}

/* The mean radiance of a distant Lambertian ball, by the phase function of a Lambert sphere. */
static double ball_brightness(Vec3 toward_eye, double albedo) {
    double sum = 0, weight = 0;
    for (uint32_t i = 0; i < studio.width * studio.height; i++) {
        Vec3 direction = texel_direction(i);
        double phase = acosf(float_clamp(vec3_dot(direction, toward_eye), -1, 1));
        double share = safe_sqrt(1 - square(direction.y)) * (sin(phase) + (M_PI - phase) * cos(phase));
        sum += share * studio.texels[i].x;
        weight += share;
    }
    return albedo * sum / weight;
}

static void a_light_ball_is_well_exposed_from_every_side(void **state) {
    (void)state;
    assert_near(ball_brightness(vec3(0, 0, 1), 0.8), 0.7, 0.1);
    const Vec3 sides[] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, -1}, {0, 1, 0}};
    for (int i = 0; i < 4; i++)
        assert_near(ball_brightness(sides[i], 0.8), 0.75, 0.3);
}

static void it_is_grey_and_level_views_see_no_lamp(void **state) {
    (void)state;
    for (uint32_t i = 0; i < studio.width * studio.height; i++) {
        Vec3 texel = studio.texels[i];
        assert_true(texel.x > 0 && texel.x == texel.y && texel.x == texel.z);
        if (texel_direction(i).z < -cosf(41 * PI / 180)) /* The corners of a 16:9 frame. */
            assert_true(texel.x <= 0.6f);
        if (texel_direction(i).y < sinf(20 * PI / 180))
            assert_true(texel.x <= 1.5f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_light_ball_is_well_exposed_from_every_side),
        cmocka_unit_test(it_is_grey_and_level_views_see_no_lamp),
    };
    return cmocka_run_group_tests(tests, create_studio, release_studio);
}
