#include "scene/bounds.h"
#include "scene/points.h"

#include <stdlib.h>

static const double EIGHTH_TURN_ABOUT_Z[4] = {0, 0, 0.3826834323650898, 0.9238795325112867};
static const uint32_t FIRST_THREE[] = {0, 1, 2};
static const Vec3 CORNER_AND_STRAY[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {50, 50, 50}};

static Transform turned(Point translation, Point scale) {
    return transform_from_trs(translation, EIGHTH_TURN_ABOUT_Z, scale);
}

static Bounds bounds_of(SceneMesh *mesh, SceneInstance *instances, uint32_t count, uint32_t threads) {
    Report *report = fluence_report_create(true);
    Scene scene = {.meshes = mesh, .mesh_count = mesh != NULL, .instances = instances, .instance_count = count};
    assert_true(scene_find_bounds(&scene, threads, report));
    fluence_report_destroy(report);
    return scene.bounds;
}

static void a_turned_mesh_is_held_tightly_without_its_unused_vertices(void **state) {
    (void)state;
    SceneMesh mesh = {4, 1, FIRST_THREE, .positions = CORNER_AND_STRAY};
    SceneInstance instance = {.to_world = turned((Point){1e6, 0, 0}, (Point){1, 1, 1})};
    Bounds bounds = bounds_of(&mesh, &instance, 1, 1);
    assert_point(bounds.min, 1e6 - M_SQRT1_2, 0, 0);
    assert_point(bounds.max, 1e6 + M_SQRT1_2, M_SQRT1_2, 0);
}

static void spheres_and_cubes_are_exact(void **state) {
    (void)state;
    SceneInstance instance = {turned((Point){0, 0, 1}, (Point){6, 8, -2}), .shape = SHAPE_SPHERE};
    assert_point(bounds_of(NULL, &instance, 1, 1).max, 5 * M_SQRT1_2, 5 * M_SQRT1_2, 2);
    instance.shape = SHAPE_CUBE;
    assert_point(bounds_of(NULL, &instance, 1, 1).min, -7 * M_SQRT1_2, -7 * M_SQRT1_2, 0);
}

static void an_empty_scene_is_a_point(void **state) {
    (void)state;
    Bounds bounds = bounds_of(NULL, NULL, 0, 2);
    assert_point(bounds.min, 0, 0, 0);
    assert_point(bounds.max, 0, 0, 0);
}

/* The mesh is a large diamond, whose turned box is twice as wide as the turned diamond. */
static void only_heavy_instancing_loosens_the_box(void **state) {
    (void)state;
    enum {
        VERTICES = 300000,
        COPIES = 1000
    };
    Vec3 *positions = calloc(VERTICES, sizeof *positions);
    SceneInstance *instances = calloc(COPIES, sizeof *instances);
    assert_true(positions && instances);
    positions[0].x = positions[VERTICES / 2].y = 1;
    positions[1].x = positions[VERTICES - 1].y = -1;
    for (int i = 0; i < COPIES; i++)
        instances[i].to_world = turned((Point){0, 0, i}, (Point){1, 1, 1});
    SceneMesh mesh = {VERTICES, VERTICES / 3, .positions = positions};
    for (uint32_t threads = 1; threads <= 3; threads++) {
        assert_point(bounds_of(&mesh, instances, 4, threads).max, M_SQRT1_2, M_SQRT1_2, 3);
        assert_point(bounds_of(&mesh, instances, 4, threads).min, -M_SQRT1_2, -M_SQRT1_2, 0);
        assert_point(bounds_of(&mesh, instances, COPIES, threads).max, M_SQRT2, M_SQRT2, COPIES - 1);
    }
    free(positions);
    free(instances);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_turned_mesh_is_held_tightly_without_its_unused_vertices),
        cmocka_unit_test(spheres_and_cubes_are_exact),
        cmocka_unit_test(an_empty_scene_is_a_point),
        cmocka_unit_test(only_heavy_instancing_loosens_the_box),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
