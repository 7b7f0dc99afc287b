/* The cameras of a batch, and the files that it writes. */
#include "batch/batches.h"

#include <math.h>

static double pose_entry(const json_t *cameras, size_t view, size_t row, size_t column) {
    const json_t *frame = json_array_get(json_object_get(cameras, "frames"), view);
    const json_t *entry = json_array_get(json_array_get(json_object_get(frame, "transform_matrix"), row), column);
    assert_non_null(entry);
    return json_number_value(entry);
}

static void an_orbit_circles_the_centre(void **state) {
    (void)state;
    write_gltf("a.gltf", 4, TRIANGLE_DATA, "");
    run_expecting(0, TINY "a.gltf --views 4 --distance 10 --elevation 30 --azimuth 90");
    assert_int_equal(workspace_count("set/a"), 5);
    json_t *cameras = json_load_file("set/a/transforms.json", 0, NULL);
    assert_near(json_number_value(json_object_get(cameras, "camera_angle_y")), 40 * M_PI / 180, 1e-9);
    assert_string_equal(text_of(json_array_get(json_object_get(cameras, "frames"), 3), "file_path"), "003.png");
    const double reach = 10 * cos(M_PI / 6), centre[] = {2, 2, 0};
    const double offsets[4][3] = {{reach, 5, 0}, {0, 5, -reach}, {-reach, 5, 0}, {0, 5, reach}};
    for (size_t view = 0; view < 4; view++) {
        for (size_t axis = 0; axis < 3; axis++) {
            assert_near(pose_entry(cameras, view, axis, 3), centre[axis] + offsets[view][axis], 1e-6);
            assert_near(pose_entry(cameras, view, axis, 2), offsets[view][axis] / 10, 1e-9);
        }
        assert_near(pose_entry(cameras, view, 1, 0), 0, 1e-9);
    }
    json_decref(cameras);
}

static void assert_mean_direction(const char *line, double height) {
    run_expecting(0, line);
    json_t *cameras = json_load_file("set/a/transforms.json", 0, NULL);
    for (size_t axis = 0; axis < 3; axis++) {
        double mean = 0;
        for (size_t view = 0; view < 100; view++)
            mean += pose_entry(cameras, view, axis, 2) / 100;
        assert_near(mean, axis == 1 ? height : 0, 0.01);
    }
    json_decref(cameras);
}

static void spheres_are_covered_evenly(void **state) {
    (void)state;
    write_model("a.gltf");
    assert_mean_direction(TINY "a.gltf --views 100 --pattern sphere", 0);
    assert_mean_direction(TINY "a.gltf --views 100 --pattern hemisphere", 0.5);
}

static void normalized_models_share_their_cameras_and_units(void **state) {
    (void)state;
    write_gltf("small.gltf", 1, TRIANGLE_DATA, "");
    write_gltf("large.gltf", 64, TRIANGLE_DATA, "");
    run_expecting(0, TINY "small.gltf large.gltf --views 2 --normalize --aov depth");
    assert_true(have_same_bytes("set/small/transforms.json", "set/large/transforms.json"));
    assert_true(have_same_bytes("set/small/000.depth.npy", "set/large/000.depth.npy"));
    double scale = 0, x = 0, y = 0, z = 0;
    assert_int_equal(json_unpack(record_of("large.gltf"), "{sF s[FFF]}", "scale", &scale, "offset", &x, &y, &z), 0);
    assert_near(scale, 1.0 / 64, 1e-9);
    assert_near(x, -0.5, 1e-6);

    json_t *cameras = json_load_file("set/large/transforms.json", 0, NULL);
    assert_near(hypot(pose_entry(cameras, 0, 1, 3), pose_entry(cameras, 0, 2, 3)), sqrt(0.75) / sin(M_PI / 9), 1e-6);
    json_decref(cameras);
}

static void a_view_is_what_render_gives_with_its_camera(void **state) {
    (void)state;
    write_scene("ball.json", 8, 1);
    run_expecting(0, BATCH "ball.json --views 3 --res 24x16 --spp 5 --transparent --aov normal,node");
    run_expecting(0, "render ball.json --device cpu --spp 5 --transparent --aov normal,node -o one.png "
                     "--camera-file set/ball/transforms.json --camera 002.png");
    assert_true(have_same_bytes("set/ball/002.png", "one.png"));
    assert_true(have_same_bytes("set/ball/002.normal.npy", "one.normal.npy"));
    assert_true(have_same_bytes("set/ball/002.ids.json", "one.ids.json"));
    assert_false(have_same_bytes("set/ball/001.png", "one.png"));
}

static void without_views_a_model_is_seen_as_render_sees_it(void **state) {
    (void)state;
    write_scene("ball.json", 16, 3);
    run_expecting(0, BATCH "ball.json --format exr --aov depth");
    run_expecting(0, "render ball.json --device cpu --aov depth -o one.exr");
    assert_true(have_same_bytes("set/ball/000.exr", "one.exr"));
    assert_int_equal(workspace_count("set/ball"), 2);
    run_expecting(0, BATCH "ball.json --format exr --aov depth");
    assert_contains(out, "1 already done");
}

static void its_cameras_can_be_read_back(void **state) {
    (void)state;
    write_scene("ball.json", 8, 1);
    run_expecting(0, BATCH "ball.json --views 5 --pattern sphere --res 24x16 --spp 4");
    assert_int_equal(rename("set", "first"), 0);
    run_expecting(0, BATCH "ball.json --views first/ball/transforms.json --spp 4");
    assert_int_equal(workspace_count("set/ball"), 6);
    assert_true(have_same_bytes("set/ball/000.png", "first/ball/000.png"));
    assert_true(have_same_bytes("set/ball/004.png", "first/ball/004.png"));
}

static void a_record_says_how_the_model_went(void **state) {
    (void)state;
    write_gltf("a.gltf", 1, TRIANGLE_DATA, "\"extensionsUsed\": [\"EXT_unheard_of\"],");
    run_expecting(0, TINY "a.gltf --views 3 --max-memory 1G");
    assert_contains(err, "note: --max-memory has no effect on the CPU");
    const json_t *record = record_of("a.gltf");
    assert_string_equal(text_of(record, "device"), "cpu");
    assert_int_equal(json_integer_value(json_object_get(record, "spp")), 2);
    assert_contains(text_of(json_array_get(json_object_get(record, "warnings"), 0), "message"), "EXT_unheard_of");
    assert_true(json_is_number(json_object_get(json_object_get(record, "seconds"), "render")));

    run_expecting(0, TINY "a.gltf --lens gauss.50mm");
    assert_contains(err, "warning: transforms.json: the real lens");
}

static void assert_refused(const char *line, const char *cause) {
    run_expecting(1, line);
    assert_contains(err, cause);
    assert_false(exists("set/results.jsonl"));
}

static void a_bad_command_blames_no_model(void **state) {
    (void)state;
    write_model("a.gltf");
    assert_refused("batch a.gltf", "needs --out-dir");
    assert_refused(BATCH, "needs models");
    assert_refused(BATCH "a.gltf -o a.png", "--out does not apply");
    assert_refused(BATCH "a.gltf --views 0", "a count from 1");
    assert_refused(BATCH "a.gltf --shard 2/2", "from 0 to N - 1");
    assert_refused(BATCH "a.gltf --distance 2", "need --views N");
    assert_refused(BATCH "a.gltf --views 2 --eye 1,2,3", "leave out --eye");
    assert_refused(BATCH "a.gltf --views none.json", "none.json");
    assert_refused(BATCH "a.gltf --env none.hdr", "none.hdr");
    assert_refused(BATCH "a.gltf --device cuda:999", "cuda:999");
    assert_refused(BATCH "a.gltf --out-dir a.gltf/set", "cannot write to the folder");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(an_orbit_circles_the_centre),
        workspace_test(spheres_are_covered_evenly),
        workspace_test(normalized_models_share_their_cameras_and_units),
        workspace_test(a_view_is_what_render_gives_with_its_camera),
        workspace_test(without_views_a_model_is_seen_as_render_sees_it),
        workspace_test(its_cameras_can_be_read_back),
        workspace_test(a_record_says_how_the_model_went),
        workspace_test(a_bad_command_blames_no_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
