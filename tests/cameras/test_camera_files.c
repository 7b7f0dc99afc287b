/* Lens files and transforms.json, as people write them. */
#include "import/lens_file.h"
#include "support/scenes.h"
#include "support/workspace.h"

#include "scene/view.h"

#define STOP "{'radius': 0, 'thickness': 1, 'aperture': 10, 'stop': true}"
#define FRONT "{'radius': 25, 'thickness': 3, 'aperture': 20, 'ior': 1.5}"
#define REAR "{'radius': 0, 'thickness': 0, 'aperture': 20}"
#define LENS(front) "{'surfaces': [" STOP ",\n" front ",\n" REAR "]}"
#define POSE "'transform_matrix': [[1,0,0,1], [0,1,0,2], [0,0,1,3], [0,0,0,1]]"

typedef struct Mistake {
    const char *text, *cause;
} Mistake;

/* Single quotes become double ones. */
static void write_json(const char *path, const char *text) {
    char *copy = strdup(text);
    for (char *c = copy; (c = strchr(c, '\''));)
        *c = '"';
    workspace_write(path, copy);
    free(copy);
}

static Prescription read_lens(const char *name) {
    Report *report = fluence_report_create(true);
    Prescription lens;
    assert_succeeds(lens_file_read(name, &lens, report), report);
    fluence_report_destroy(report);
    return lens;
}

static void assert_lens_refused(const char *name, const char *cause) {
    Report *report = fluence_report_create(true);
    assert_false(lens_file_read(name, &(Prescription){0}, report));
    assert_contains(fluence_report_error(report), name);
    assert_contains(fluence_report_error(report), cause);
    fluence_report_destroy(report);
}

static void a_lens_is_found_by_path_or_name(void **state) {
    (void)state;
    assert_int_equal(mkdir("scenes", 0700) | mkdir("scenes/lenses", 0700), 0);
    write_json("scenes/lenses/plain.json", "\xef\xbb\xbf" LENS(FRONT) "\r\n");
    assert_string_equal(read_lens("plain").name, "plain");
    assert_near(read_lens("plain.json").surfaces[2].thickness, 50 - 3 / 1.5, 1e-12);
    assert_near(read_lens("scenes/lenses/plain.json").sensor_height, 24, 0);
    assert_int_equal(read_lens("gauss.50mm").surface_count, 11);
    write_json("scenes/lenses/gauss.50mm.json", LENS(FRONT));
    assert_int_equal(read_lens("gauss.50mm").surface_count, 3);
    assert_lens_refused("gauss", "gauss.50mm");
    workspace_write("table.dat", "25 3 1.5 20");
    assert_lens_refused("table.dat", ".json");
}

static void figures_and_gaps_are_read(void **state) {
    (void)state;
    write_json(
        "lens.json",
        LENS("{'radius': 25, 'focus': [2, 4], 'aperture': 20, 'ior': 1.5, 'conic': -1, 'aspheric': [1e-6, 2e-9]}"));
    Prescription lens = read_lens("lens.json");
    assert_true(lens.focusing_surface == 1 && lens.surfaces[1].thickness == 2 && lens.closest_gap == 4);
    assert_near(surface_rim_sag(&lens.surfaces[1]), 2 + 1e-2 + 2e-3, 1e-12);
}

static void mistakes_in_a_lens_are_named(void **state) {
    (void)state;
    static const Mistake MISTAKES[] = {
        {"", "empty"},
        {"[]", "expected an object"},
        {"{}", "surfaces: required"},
        {"{'surfaces': []}", "2 to 64"},
        {"{'surfaces': [" FRONT "," REAR "]}", "\"stop\": true"},
        {"{'blades': 2}", "3 blades or more"},
        {"{'sensor': [36, 0]}", "sensor[1]"},
        {LENS("7"), "line 2: surfaces[1]: expected an object"},
        {LENS(STOP), "surfaces[0] is already the stop"},
        {LENS("{'radius': 25, 'thickness': 0, 'aperture': 20}"), "line 2: surfaces[1].thickness"},
        {LENS("{'radius': '25', 'thickness': 3, 'aperture': 20}"), "radius: expected a number"},
        {LENS("{'radius': 25, 'thickness': 3, 'aperture': -1}"), "surfaces[1].aperture"},
        {LENS("{'radius': 25, 'thickness': 3, 'aperture': 60, 'ior': 1.5}"), "wider than the surface"},
        {LENS("{'radius': 25, 'thickness': 3, 'aperture': 20, 'ior': 0}"), "air is 1"},
        {LENS("{'radius': 25, 'thickness': 3, 'aperture': 20, 'IOR': 1.5}"), "did you mean \"ior\""},
        {LENS("{'radius': -25, 'thickness': 3, 'aperture': 20, 'ior': 1.5}"), "no image"},
        {LENS("{'radius': 25, 'thickness': 3, 'aperture': 20}"), "no image"},
        {LENS("{'radius': 25, 'thickness': 3, 'aperture': 20, 'aspheric': 1}"), "expected an array"},
        {LENS("{'radius': 25, 'thickness': 3, 'aperture': 20, 'aspheric': [1e30]}"), "sag"},
        {LENS("{'radius': 25, 'thickness': 3, 'aperture': 20, 'aspheric': [0,0,0,0,0,0,0,0,0,0,0]}"), "at most 10"},
    };
    for (size_t i = 0; i < sizeof MISTAKES / sizeof *MISTAKES; i++) {
        write_json("lens.json", MISTAKES[i].text);
        assert_lens_refused("lens.json", MISTAKES[i].cause);
    }
}

static fluence_frame_options read_camera(const char *name, uint32_t width, uint32_t height) {
    Report *report = fluence_report_create(true);
    fluence_frame_options frame = {.width = width, .height = height};
    assert_succeeds(fluence_read_camera("transforms.json", name, &frame, report), report);
    fluence_report_destroy(report);
    return frame;
}

static void assert_intrinsics(fluence_frame_options frame, double fx, double fy, double cx, double cy) {
    fluence_intrinsics k = frame.camera.intrinsics;
    assert_near(fabs(k.fx - fx) + fabs(k.fy - fy) + fabs(k.cx - cx) + fabs(k.cy - cy), 0, 1e-9);
}

static void an_angle_alone_serves_any_size(void **state) {
    (void)state;
    write_json("transforms.json", "{'camera_angle_x': 1.5707963267948966, 'frames': [{" POSE "}]}");
    assert_intrinsics(read_camera(NULL, 0, 0), 400, 400, 400, 400);
    assert_intrinsics(read_camera(NULL, 200, 100), 100, 100, 100, 50);
    assert_near(read_camera(NULL, 0, 0).camera.pose[1][3], 2, 0);
}

static void append_focal_length(void *digits, const fluence_frame_options *frame) {
    *(double *)digits = 100 * *(double *)digits + frame->camera.intrinsics.fx;
}

static void frames_are_chosen_and_scaled(void **state) {
    (void)state;
    write_json("transforms.json",
               "{'w': 200.0, 'h': 100, 'fl_x': 90, 'fl_y': 80, 'cx': 70, 'cy': 60, 'k1': 0, 'frames': ["
               "{'file_path': './train/r_1', " POSE "},"
               "{'file_path': 'images/1.png', 'fl_x': 10, " POSE "},"
               "{'file_path': 'images/0.png', 'fl_x': 20, " POSE "}]}");
    assert_intrinsics(read_camera("r_1", 0, 0), 90, 80, 70, 60);
    assert_intrinsics(read_camera("images/1.png", 0, 0), 10, 80, 70, 60);
    assert_intrinsics(read_camera("0", 0, 0), 20, 80, 70, 60);
    assert_intrinsics(read_camera("2", 100, 25), 10, 20, 35, 15);
    assert_int_equal(read_camera(NULL, 50, 0).height, 25);

    Report *report = fluence_report_create(true);
    double digits = 0;
    assert_succeeds(
        fluence_read_cameras("transforms.json", &(fluence_frame_options){0}, append_focal_length, &digits, report),
        report);
    assert_near(digits, 901020, 0);
    fluence_report_destroy(report);
}

static void mistakes_in_a_camera_file_are_named(void **state) {
    (void)state;
    static const Mistake MISTAKES[] = {
        {"{}", "frames: required"},
        {"{'frames': []}", "there are none"},
        {"{'frames': [{" POSE "}]}", "neither fl_x nor camera_angle_x"},
        {"{'camera_angle_x': 40, 'frames': [{" POSE "}]}", "radians"},
        {"{'fl_x': 9, 'w': 8, 'frames': [{" POSE "}]}", "h: required"},
        {"{'fl_x': 9, 'k1': 0.1, 'frames': [{" POSE "}]}", "distortion"},
        {"{'fl_x': 9, 'camera_model': 'OPENCV_FISHEYE', 'frames': [{" POSE "}]}", "camera_model"},
        {"{'fl_x': 9, 'frames': [{}]}", "frames[0].transform_matrix: required"},
        {"{'fl_x': 9, 'frames': [{'transform_matrix': [[1,0,0,0], [0,1,0,0], [0,0,1,0], [1,2,3,1]]}]}", "last column"},
    };
    for (size_t i = 0; i < sizeof MISTAKES / sizeof *MISTAKES; i++) {
        Report *report = fluence_report_create(true);
        write_json("transforms.json", MISTAKES[i].text);
        assert_false(fluence_read_camera("transforms.json", NULL, &(fluence_frame_options){0}, report));
        assert_contains(fluence_report_error(report), MISTAKES[i].cause);
        fluence_report_destroy(report);
    }
}

static void a_pose_must_be_a_rotation(void **state) {
    (void)state;
    const struct {
        fluence_camera_options options;
        const char *cause;
    } cases[] = {
        {{.has_pose = true}, "rotation"},
        {{.has_pose = true, .pose = {{1, 0.5}, {0, 1}, {0, 0, 1}}}, "rotation"},
        {{.has_pose = true, .pose = {{1, 0, 0, NAN}, {0, 1}, {0, 0, 1}}}, "finite"},
        {{.has_pose = true, .pose = {{1}, {0, -1}, {0, 0, 1}}}, "mirrors"},
        {{.intrinsics = {10, 0, 5, 5}}, "above 0"},
        {{.intrinsics = {10, 10, 5, 5}, .fovy = 30}, "give one"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Report *report = fluence_report_create(true);
        assert_false(view_resolve(&(Scene){0}, &cases[i].options, 8, 8, &(View){0}, report));
        assert_contains(fluence_report_error(report), cases[i].cause);
        fluence_report_destroy(report);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(a_lens_is_found_by_path_or_name), workspace_test(figures_and_gaps_are_read),
        workspace_test(mistakes_in_a_lens_are_named),    workspace_test(an_angle_alone_serves_any_size),
        workspace_test(frames_are_chosen_and_scaled),    workspace_test(mistakes_in_a_camera_file_are_named),
        cmocka_unit_test(a_pose_must_be_a_rotation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
