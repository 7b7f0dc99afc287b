/* Camera rays, from a view as the scene states it. */
#include "prepare/frame.h"
#include "support/random.h"
#include "support/vectors.h"

typedef struct Line {
    Vec3 origin, direction;
} Line;

/* At (1, 2, 3), looking along +x with +y up, at a picture of 200 x 100. */
static Line ray_through(SceneCamera lens, float x, float y, Vec2 u_lens) {
    lens.eye = (Point){1001, 2, 3};
    assert_true(camera_aim(&lens, (Point){1002, 2, 3}));
    PreparedScene prepared = {.origin = {1000, 0, 0}};
    Frame frame = prepare_frame(&prepared, &(View){lens, .width = 200, .height = 100}, 1, &(fluence_frame_options){0});
    Line line;
    camera_ray(&frame.camera, vec2(x, y), u_lens, &line.origin, &line.direction);
    assert_near(vec3_length(line.direction), 1, 2e-7);
    return line;
}

static Vec3 point_at_depth(Line line, float depth) {
    return vec3_add_scaled(line.origin, line.direction, depth / line.direction.x);
}

static const Vec2 ANYWHERE = {0.3f, 0.8f};

static void a_pinhole_spans_the_vertical_angle(void **state) {
    (void)state;
    SceneCamera pinhole = {.fovy = M_PI / 2};
    assert_vec3_near(ray_through(pinhole, 7, 9, ANYWHERE).origin, vec3(1, 2, 3), 0);
    assert_vec3_near(ray_through(pinhole, 100, 50, ANYWHERE).direction, vec3(1, 0, 0), 0);
    assert_vec3_near(point_at_depth(ray_through(pinhole, 0, 0, ANYWHERE), 1), vec3(2, 3, 1), 1e-6);
    assert_vec3_near(point_at_depth(ray_through(pinhole, 200, 100, ANYWHERE), 1), vec3(2, 1, 5), 1e-6);
}

static void orthographic_rays_are_parallel(void **state) {
    (void)state;
    Line corner = ray_through((SceneCamera){.half_height = 5}, 0, 0, ANYWHERE);
    assert_vec3_near(corner.origin, vec3(1, 7, -7), 1e-6);
    assert_vec3_near(corner.direction, vec3(1, 0, 0), 0);
}

static void a_thin_lens_is_sharp_on_a_plane(void **state) {
    (void)state;
    Rng rng = {0};
    for (int orthographic = 0; orthographic < 2; orthographic++) {
        SceneCamera pinhole = {.fovy = !orthographic, .half_height = 1, .focus = 4}, lens = pinhole;
        lens.aperture = 0.25;
        Line chief = ray_through(pinhole, 30, 80, ANYWHERE);
        float widest = 0;
        for (int i = 0; i < 1000; i++) {
            Line line = ray_through(lens, 30, 80, rng_square(&rng));
            assert_near(line.origin.x, 1, 0);
            assert_vec3_near(point_at_depth(line, 4), point_at_depth(chief, 4), 2e-6);
            widest = fmaxf(widest, vec3_length(vec3_sub(line.origin, chief.origin)));
        }
        assert_near(widest, 0.249, 0.001);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pinhole_spans_the_vertical_angle),
        cmocka_unit_test(orthographic_rays_are_parallel),
        cmocka_unit_test(a_thin_lens_is_sharp_on_a_plane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
