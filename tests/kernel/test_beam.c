/* A beam that is said to meet nothing holds no ray that hits. */
#include "kernel/beam.h"

#include "bvh/bvh.h"
#include "kernel/traverse.h"
#include "prepare/frame.h"
#include "support/random.h"
#include "support/scenes.h"

enum {
    SIDE = 48,
    TILE = 4
};

static Scene *scattered_things(Rng *rng, Point centre, double size) {
    Scene *scene = new_scene();
    uint32_t ball = add_sphere_mesh(scene, 6, 8), material = add_material(scene, matte(0.5f));
    for (int i = 0; i < 12; i++) {
        Transform place = facing(point_add_scaled(centre, rng_point(rng, 1), size), rng_direction(rng), 0.2 * size);
        add_shape(scene, i % 3 ? SHAPE_MESH : SHAPE_CUBE, material, place)->mesh = ball;
    }
    return scene;
}

static bool tile_is_hit(const PreparedScene *prepared, const WideBvh *bvh, const Camera *camera, Vec2 corner) {
    const int steps = 8;
    for (int i = 0; i < (steps + 1) * (steps + 1); i++) {
        int row = i / (steps + 1), column = i % (steps + 1);
        Ray ray = {.t_max = RAY_UNBOUNDED};
        camera_ray(camera,
                   vec2(corner.x + (float)column * TILE / (float)steps, corner.y + (float)row * TILE / (float)steps),
                   vec2(0, 0), &ray.origin, &ray.direction);
        if (wide_trace(&prepared->kernel, bvh, &ray, false).instance != NO_INDEX)
            return true;
    }
    return false;
}

static void open_tiles_have_no_hits_and_most_empty_tiles_are_open(void **state) {
    (void)state;
    Rng rng = {0};
    uint32_t open = 0, empty = 0, hit = 0;
    for (int trial = 0; trial < 60; trial++) {
        double size = rng_magnitude(&rng, 1e-4, 1e4), distance = rng_magnitude(&rng, 0.5, 300);
        Point centre = rng_point(&rng, 20 * size);
        Scene *scene = scattered_things(&rng, centre, size);
        double fovy = trial % 4 ? fmin(150 / distance, 150) : 0;
        SceneCamera *own =
            set_camera(scene, point_add_scaled(centre, rng_direction(&rng), distance * size), centre, fovy);
        own->half_height = 1.5 * size;
        PreparedScene prepared = prepare_for_test(scene, trial % 2);
        View view = {*own, SIDE, SIDE, .shift = {0.1, -0.05}};
        if (trial % 3 == 0)
            view.camera.right = point_sub((Point){0}, view.camera.right);
        Camera camera = prepare_frame(&prepared, &view, 1, &(fluence_frame_options){0}).camera;
        Arena arena = {0};
        WideBvh bvh;
        Report *report = fluence_report_create(true);
        assert_succeeds(bvh_build(&prepared.kernel.geometry, 1, &arena, &bvh, report), report);

        for (int y = 0; y < SIDE; y += TILE) {
            for (int x = 0; x < SIDE; x += TILE) {
                Vec2 corner = vec2((float)x, (float)y);
                Beam beam = camera_beam(&camera, corner, vec2(corner.x + TILE, corner.y + TILE));
                bool is_open = !beam_meets_scene(&beam, &bvh), is_hit = tile_is_hit(&prepared, &bvh, &camera, corner);
                assert_false(is_open && is_hit);
                open += is_open;
                empty += !is_hit;
                hit += is_hit;
            }
        }
        fluence_report_destroy(report);
        arena_release(&arena);
        prepared_release(&prepared);
        fluence_scene_destroy(scene);
    }
    assert_true(hit > 500 && open > 0.8 * empty);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(open_tiles_have_no_hits_and_most_empty_tiles_are_open)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
