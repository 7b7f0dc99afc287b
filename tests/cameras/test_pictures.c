/* Whole pictures through real lenses and calibrated cameras. */
#include "support/rendering.h"
#include "support/workspace.h"

enum {
    WIDTH = 24,
    HEIGHT = 16,
    VALUES = 3 * WIDTH * HEIGHT
};

typedef struct Shot {
    float pixels[VALUES];
    fluence_camera_info camera;
    uint64_t rays;
    double first_alive; /* With time_stages. */
} Shot;

static Shot shoot(Scene *scene, fluence_frame_options options) {
    Report *report = fluence_report_create(true);
    fluence_renderer_options device = device_under_test();
    fluence_renderer *renderer = fluence_renderer_create(&device, report);
    finish_scene(scene);
    options.width = WIDTH;
    options.height = HEIGHT;
    assert_succeeds(fluence_renderer_set_scene(renderer, scene, report), report);
    assert_succeeds(fluence_render(renderer, &options, report), report);
    fluence_stats stats = fluence_renderer_stats(renderer);
    Shot shot = {.camera = fluence_renderer_camera(renderer),
                 .rays = stats.rays,
                 .first_alive = stats.bounce_count ? stats.bounces[0].alive_in : 0};
    memcpy(shot.pixels, fluence_renderer_pixels(renderer), sizeof shot.pixels);
    fluence_renderer_destroy(renderer);
    fluence_report_destroy(report);
    return shot;
}

static float value_at(const Shot *shot, size_t x, size_t y) {
    return shot->pixels[3 * (y * WIDTH + x)];
}

static void assert_centroid(const Shot *shot, double x, double y, double tolerance) {
    double sum = 0, sum_x = 0, sum_y = 0;
    for (uint32_t row = 0; row < HEIGHT; row++) {
        for (uint32_t column = 0; column < WIDTH; column++) {
            double value = value_at(shot, column, row);
            sum += value, sum_x += value * (column + 0.5), sum_y += value * (row + 0.5);
        }
    }
    assert_near(sum_x / sum, x, tolerance);
    assert_near(sum_y / sum, y, tolerance);
}

static Scene *room_under_sky(void) {
    Scene *scene = new_scene();
    set_sky(scene, vec3_all(1));
    add_shape(scene, SHAPE_SPHERE, add_material(scene, matte(1)), placed((Point){0.5, 0, 0}, 0.5));
    set_camera(scene, (Point){0, 0, 4}, (Point){0}, 40);
    return scene;
}

static fluence_frame_options through_gauss(uint32_t samples) {
    return (fluence_frame_options){.samples = samples,
                                   .camera = {.lens = FLUENCE_LENS_REAL, .lens_file = "gauss.50mm"}};
}

static void a_lens_darkens_the_corners_until_it_is_stopped_down(void **state) {
    (void)state;
    Scene *scene = room_under_sky();
    fluence_frame_options options = through_gauss(1024);
    Shot open = shoot(scene, options);
    options.camera.f_stop = 8;
    Shot closed = shoot(scene, options);
    assert_near(value_at(&closed, 11, 7), 1, 0.02);
    /* The mean of the fourth power of the cosine over the pupil is 1 - 1 / 4N^2. */
    assert_near(value_at(&open, 11, 7), 1 - 1 / (4.0 * 2 * 2), 0.03);
    assert_true(value_at(&open, 0, 0) < 0.75 * value_at(&closed, 0, 0) && value_at(&open, 0, 0) > 0.1);
    fluence_scene_destroy(scene);
}

static void a_blocked_path_is_no_ray(void **state) {
    (void)state;
    Scene *scene = room_under_sky();
    fluence_frame_options options = through_gauss(16);
    options.depth = 1;
    options.time_stages = true;
    Shot shot = shoot(scene, options);
    assert_near(shot.camera.lens.blocked_share, 0.3, 0.1);
    assert_near((double)shot.rays, (1 - shot.camera.lens.blocked_share) * WIDTH * HEIGHT * 16, 1e-6);
    assert_near(shot.first_alive * 16, (double)shot.rays, 1e-6);

    /* Nearly all are blocked, and the few others are still traced. */
    options.camera.no_exit_pupil = true;
    options.camera.f_stop = 32;
    shot = shoot(scene, options);
    assert_true(shot.camera.lens.blocked_share > 0.99 && shot.rays > 0);
    assert_near((double)shot.rays, (1 - shot.camera.lens.blocked_share) * WIDTH * HEIGHT * 16, 1e-6);
    fluence_scene_destroy(scene);
}

static void blocked_paths_suit_every_schedule(void **state) {
    (void)state;
    Scene *scene = room_under_sky();
    Shot plain = shoot(scene, through_gauss(16));
    for (int schedule = 1; schedule < 4; schedule++) {
        fluence_frame_options options = through_gauss(16);
        options.no_compaction = schedule & 1;
        options.sort_by_material = schedule & 2;
        Shot shot = shoot(scene, options);
        assert_memory_equal(shot.pixels, plain.pixels, sizeof plain.pixels);
        assert_int_equal(shot.rays, plain.rays);
    }
    fluence_scene_destroy(scene);
}

/* A glowing card about `centre` whose image is a whole number of pixels each way, so that its centroid is exact. */
static Scene *card_at(Point centre, Point right, Point up) {
    Scene *scene = new_scene();
    Point front = point_normalize_or(point_cross(right, up), right);
    add_instance(scene, add_quad_mesh(scene), add_material(scene, glowing(1, 0)),
                 transform_from_columns(right, up, front, centre));
    return scene;
}

static void a_lens_is_upright_at_any_scale(void **state) {
    (void)state;
    for (int units = 1; units <= 100; units *= 100) {
        /* At 10 m, a pixel of 1.5 mm behind 50 mm covers 0.3 m. */
        double pixel = 0.3 * units;
        Scene *scene = card_at((Point){4 * pixel, 3 * pixel, 0}, (Point){2 * pixel, 0, 0}, (Point){0, 2 * pixel, 0});
        set_camera(scene, (Point){0, 0, 10 * units}, (Point){0}, 90)->units_per_meter = units;
        Shot shot = shoot(scene, through_gauss(1024));
        assert_centroid(&shot, 12 + 4, 8 - 3, 0.06);
        fluence_scene_destroy(scene);
    }
}

static void a_point_lands_where_the_written_camera_projects_it(void **state) {
    (void)state;
    const double turn[4] = {0.3, -0.5, 0.2, 0.8}, x = 0.31, y = -0.42, z = 2;
    const fluence_intrinsics k = {30, 21, 9.3, 10.1};
    Transform pose = transform_from_trs((Point){7, -3, 5}, turn, (Point){1, 1, 1});
    Point point = transform_point(&pose, (Point){x, y, z});
    Scene *scene = card_at(point, transform_vector(&pose, (Point){3 * z / k.fx, 0, 0}),
                           transform_vector(&pose, (Point){0, -3 * z / k.fy, 0}));
    fluence_frame_options options = {.samples = 1024,
                                     .camera = {.intrinsics = k, .has_pose = true, .axes = FLUENCE_AXES_OPENCV}};
    memcpy(options.camera.pose, pose.m, sizeof pose.m);
    Shot shot = shoot(scene, options);
    assert_centroid(&shot, k.fx * x / z + k.cx, k.fy * y / z + k.cy, 0.01);

    Report *report = fluence_report_create(true);
    fluence_frame_options read = {.samples = 1024};
    assert_succeeds(fluence_write_cameras("t.json", &shot.camera, (const char *[]){"a.png"}, 1, report), report);
    assert_succeeds(fluence_read_camera("t.json", "a", &read, report), report);
    assert_true(read.width == WIDTH && read.height == HEIGHT);
    Transform to_camera;
    memcpy(pose.m, read.camera.pose, sizeof pose.m);
    assert_true(transform_invert(&pose, &to_camera));
    Point seen = transform_point(&to_camera, point);
    fluence_intrinsics written = read.camera.intrinsics;
    double column = written.cx + written.fx * seen.x / -seen.z, row = written.cy - written.fy * seen.y / -seen.z;
    assert_centroid(&shot, column, row, 0.01);
    shot = shoot(scene, read);
    assert_centroid(&shot, column, row, 0.01);
    fluence_report_destroy(report);
    fluence_scene_destroy(scene);
}

int main(int argc, char **argv) {
    choose_device_under_test(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lens_darkens_the_corners_until_it_is_stopped_down),
        cmocka_unit_test(a_blocked_path_is_no_ray),
        cmocka_unit_test(blocked_paths_suit_every_schedule),
        cmocka_unit_test(a_lens_is_upright_at_any_scale),
        workspace_test(a_point_lands_where_the_written_camera_projects_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
