/* The numbers here are those of the reference renderer's viewport. */
#include "support/test.h"
#include "viewer/controller.h"

#define assert_vector(found, ex, ey, ez)                                                                               \
    do {                                                                                                               \
        assert_near((found).x, ex, 1e-9);                                                                              \
        assert_near((found).y, ey, 1e-9);                                                                              \
        assert_near((found).z, ez, 1e-9);                                                                              \
    } while (0)

static const double QUARTER_TURN = M_PI_2 / 0.0025; /* In pixels. */
static const double LEVEL[3][4] = {{1, 0, 0, 0}, {0, 1, 0, 2}, {0, 0, 1, 10}};

/* At (0, 2, 10) looking down -Z, with the pivot 5 ahead and a speed of 2. */
static Controller level_camera(void) {
    return controller_start(LEVEL, 5, 8);
}

static Vector pivot_of(Controller c) {
    double d = c.pivot_distance;
    return (Vector){c.eye.x + d * c.forward.x, c.eye.y + d * c.forward.y, c.eye.z + d * c.forward.z};
}

static void right_drag_turns_in_place(void **state) {
    (void)state;
    Controller c = level_camera();
    assert_true(controller_drag(&c, HELD_RIGHT, QUARTER_TURN, 0, 1));
    assert_vector(c.forward, 1, 0, 0);
    assert_vector(c.right, 0, 0, 1);
    controller_drag(&c, HELD_RIGHT, 0, 200, 1);
    assert_vector(c.forward, cos(0.5), -sin(0.5), 0);
    assert_vector(c.eye, 0, 2, 10);
}

static void pitch_stops_short_of_vertical(void **state) {
    (void)state;
    Controller c = level_camera();
    controller_drag(&c, HELD_RIGHT, 0, -1e4, 1);
    assert_vector(c.forward, 0, cos(0.001), -sin(0.001));
    controller_drag(&c, HELD_RIGHT, 0, 1e4, 1);
    assert_vector(c.forward, 0, -cos(0.001), -sin(0.001));
    assert_vector(c.right, 1, 0, 0);
}

static void a_camera_that_looks_straight_down_can_look_up(void **state) {
    (void)state;
    const double down[3][4] = {{1, 0, 0, 0}, {0, 0, 1, 5}, {0, -1, 0, 0}};
    Controller c = controller_start(down, 5, 8);
    controller_drag(&c, HELD_RIGHT, 0, -QUARTER_TURN, 1);
    assert_vector(c.forward, 0, 0, -1);
    assert_vector(c.up, 0, 1, 0);
}

static void flying_needs_the_right_button(void **state) {
    (void)state;
    Controller c = level_camera();
    assert_false(controller_fly(&c, HELD_LEFT, (Vector){0, 0, 1}, 1));
    assert_false(controller_fly(&c, HELD_RIGHT, (Vector){0, 0, 0}, 1));
    assert_true(controller_fly(&c, HELD_RIGHT, (Vector){0, 0, 1}, 4));
    assert_vector(c.eye, 0, 2, 2);
    controller_fly(&c, HELD_RIGHT, (Vector){-1, 0, 1}, sqrt(2));
    assert_vector(c.eye, -2, 2, 0);
}

static void flying_follows_the_view_but_rises_straight(void **state) {
    (void)state;
    Controller c = level_camera();
    controller_drag(&c, HELD_RIGHT, 0, 200, 1);
    controller_fly(&c, HELD_RIGHT, (Vector){0, 1, 0}, 1);
    assert_vector(c.eye, 0, 4, 10);
    controller_fly(&c, HELD_RIGHT, (Vector){0, 0, 1}, 0.5);
    assert_vector(c.eye, 0, 4 - sin(0.5), 10 - cos(0.5));
}

static void the_wheel_steps_or_sets_the_speed(void **state) {
    (void)state;
    Controller c = level_camera();
    assert_true(controller_scroll(&c, 0, 2));
    assert_vector(c.eye, 0, 2, 9);
    assert_false(controller_scroll(&c, HELD_RIGHT, 2));
    assert_near(c.speed, 2 * 1.25 * 1.25, 1e-12);
    assert_vector(c.eye, 0, 2, 9);
}

static void left_drag_turns_and_walks_level(void **state) {
    (void)state;
    Controller c = level_camera();
    controller_drag(&c, HELD_RIGHT, 0, 200, 1);
    controller_drag(&c, HELD_LEFT, 0, -100, 1);
    assert_vector(c.eye, 0, 2, 9);
    controller_drag(&c, HELD_LEFT, -QUARTER_TURN, 0, 1);
    assert_vector(c.forward, -cos(0.5), -sin(0.5), 0);
}

static void three_gestures_pan(void **state) {
    (void)state;
    const unsigned gestures[] = {HELD_MIDDLE, HELD_MIDDLE | HELD_ALT, HELD_LEFT | HELD_RIGHT};
    for (int i = 0; i < 3; i++) {
        Controller c = level_camera();
        controller_drag(&c, gestures[i], 30, 10, 0.1);
        assert_vector(c.eye, 3, 1, 10);
        assert_vector(pivot_of(c), 3, 1, 5);
    }
}

static void orbiting_keeps_the_pivot(void **state) {
    (void)state;
    Controller c = level_camera();
    controller_drag(&c, HELD_ALT | HELD_LEFT, QUARTER_TURN, 0, 1);
    assert_vector(c.eye, -5, 2, 5);
    for (int i = 0; i < 10000; i++)
        controller_drag(&c, HELD_ALT | HELD_LEFT, 7, 30 * sin(i), 1);
    assert_vector(pivot_of(c), 0, 2, 5);
    assert_near(c.right.y, 0, 1e-9);
}

static void dollying_scales_the_distance_to_the_pivot(void **state) {
    (void)state;
    Controller c = level_camera();
    controller_drag(&c, HELD_ALT | HELD_RIGHT, 150, -50, 1);
    assert_near(c.pivot_distance, 5 / M_E, 1e-12);
    assert_vector(pivot_of(c), 0, 2, 5);
    controller_drag(&c, HELD_ALT | HELD_RIGHT, 1e6, 0, 1);
    assert_true(c.pivot_distance > 0);
    controller_drag(&c, HELD_ALT | HELD_RIGHT, -1e6, 0, 1);
    assert_true(isfinite(c.eye.z));
}

static void an_orthographic_camera_zooms_in_place(void **state) {
    (void)state;
    Controller c = level_camera();
    c.view_height = 10;
    assert_true(controller_scroll(&c, 0, 1));
    assert_near(c.view_height, 8, 0);
    controller_drag(&c, HELD_ALT | HELD_RIGHT, 0, 200, 1);
    assert_near(c.view_height, 8 * M_E, 1e-4);
    assert_vector(c.eye, 0, 2, 10);
    assert_near(c.pivot_distance, 5, 0);
}

static void nothing_moves_without_a_button(void **state) {
    (void)state;
    Controller c = level_camera();
    assert_false(controller_drag(&c, HELD_ALT, 10, 10, 1));
    assert_false(controller_drag(&c, HELD_RIGHT, 0, 0, 1));
    assert_vector(c.forward, 0, 0, -1);
}

static void a_roll_is_kept(void **state) {
    (void)state;
    const double rolled[3][4] = {{0.8, -0.6, 0, 0}, {0.6, 0.8, 0, 0}, {0, 0, 1, 0}};
    Controller c = controller_start(rolled, 5, 8);
    controller_drag(&c, HELD_RIGHT, 100, 100, 1);
    controller_drag(&c, HELD_RIGHT, QUARTER_TURN - 100, -100, 1);
    assert_vector(c.right, 0, 0.6, 0.8);
}

static void a_mirrored_camera_turns_towards_its_own_right(void **state) {
    (void)state;
    const double mirrored[3][4] = {{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
    Controller c = controller_start(mirrored, 5, 8);
    controller_drag(&c, HELD_RIGHT, QUARTER_TURN, 200, 1);
    assert_vector(c.forward, -cos(0.5), -sin(0.5), 0);
    assert_vector(c.right, 0, 0, 1);
}

static void the_pose_keeps_the_precision_of_a_tiny_scene(void **state) {
    (void)state;
    double pose[3][4];
    Controller c = level_camera();
    controller_pose(&c, pose);
    for (int i = 0; i < 12; i++)
        assert_near(pose[i / 4][i % 4], LEVEL[i / 4][i % 4], 0);
    c = controller_start(LEVEL, 1e-5, 1e-5);
    controller_drag(&c, HELD_MIDDLE, 1, 0, 1.234e-8);
    controller_pose(&c, pose);
    assert_near(pose[0][3], 1.234e-8, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(right_drag_turns_in_place),
        cmocka_unit_test(pitch_stops_short_of_vertical),
        cmocka_unit_test(a_camera_that_looks_straight_down_can_look_up),
        cmocka_unit_test(flying_needs_the_right_button),
        cmocka_unit_test(flying_follows_the_view_but_rises_straight),
        cmocka_unit_test(the_wheel_steps_or_sets_the_speed),
        cmocka_unit_test(left_drag_turns_and_walks_level),
        cmocka_unit_test(three_gestures_pan),
        cmocka_unit_test(orbiting_keeps_the_pivot),
        cmocka_unit_test(dollying_scales_the_distance_to_the_pivot),
        cmocka_unit_test(an_orthographic_camera_zooms_in_place),
        cmocka_unit_test(nothing_moves_without_a_button),
        cmocka_unit_test(a_roll_is_kept),
        cmocka_unit_test(a_mirrored_camera_turns_towards_its_own_right),
        cmocka_unit_test(the_pose_keeps_the_precision_of_a_tiny_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
