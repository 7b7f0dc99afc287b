#include "fixtures.h"

/* A wall 40 wide and far from the origin, behind a slab of tinted glass that slides. A lamp's range ends on it. */
#define SET(lamp, camera)                                                                                              \
    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1, 'material': 0}]},"                       \
    " {'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1, 'material': 1}]}],"                                \
    "'materials': [{'pbrMetallicRoughness': {'metallicFactor': 0}},"                                                   \
    " {'pbrMetallicRoughness': {'metallicFactor': 0, 'roughnessFactor': 0}, 'extensions': {"                           \
    "  'KHR_materials_transmission': {'transmissionFactor': 1}, 'KHR_materials_volume': {'thicknessFactor': 1,"        \
    "  'attenuationDistance': 3, 'attenuationColor': [0.9, 0.3, 0.1]}}}],"                                             \
    "'cameras': [" camera "], 'extensions': {'KHR_lights_punctual': {'lights': [" lamp "]}},"                          \
    "'animations': [{'samplers': [{'input': 3, 'output': 4}],"                                                         \
    " 'channels': [{'sampler': 0, 'target': {'node': 1, 'path': 'translation'}}]}],"                                   \
    "'nodes': [{'translation': [100, 50, -30], 'children': [1, 2, 5, 6]}, {'children': [3, 4]},"                       \
    " {'mesh': 0, 'scale': [20, 10, 1]}, {'mesh': 1, 'scale': [6, 6, 1], 'translation': [0, 0, 12]},"                  \
    " {'mesh': 1, 'scale': [6, 6, -1], 'translation': [0, 0, 8]},"                                                     \
    " {'translation': [3, 2, 6], 'extensions': {'KHR_lights_punctual': {'light': 0}}},"                                \
    " {'camera': 0, 'translation': [0, 0, 45]}]"
#define PERSPECTIVE "{'type': 'perspective', 'perspective': {'yfov': 0.6}}"
#define POINT "{'type': 'point', 'intensity': 90, 'range': 14}"

/* Rounding sends a few paths elsewhere. */
static const double SAME_PICTURE = 2e-3;

static void assert_same_picture(const char *path, fluence_scene_options options) {
    fluence_report *report = fluence_report_create(true);
    fluence_scene *plain = fluence_scene_load(path, &options, report);
    options.normalize = true;
    fluence_scene *normalized = fluence_scene_load(path, &options, report);
    for (int pose = 0; pose < (options.animated ? 3 : 1); pose++) {
        if (pose)
            assert_true(fluence_scene_pose(plain, pose / 2.0, report) &&
                        fluence_scene_pose(normalized, pose / 2.0, report));
        Pixels before = picture_of(plain, report), after = picture_of(normalized, report);
        assert_near(relative_difference(&before, &after), 0, SAME_PICTURE);
    }
    fluence_scene_destroy(plain);
    fluence_scene_destroy(normalized);
    fluence_report_destroy(report);
}

static void bounds_are_centred_with_a_longest_side_of_one(void **state) {
    (void)state;
    write_square_gltf("set.gltf", SET(POINT, PERSPECTIVE));
    fluence_report *report = fluence_report_create(true);
    fluence_scene_options options = {.normalize = true, .ground = true};
    fluence_scene *scene = fluence_scene_load("set.gltf", &options, report);
    assert_non_null(scene);
    fluence_scene_info info = fluence_scene_describe(scene);
    const double half[3] = {0.5, 0.25, 0.15}, centre[3] = {100, 50, -24};
    assert_near(info.scale, 1 / 40.0, 1e-15);
    for (int axis = 0; axis < 3; axis++) {
        assert_near(info.bounds_min[axis], -half[axis], 1e-15);
        assert_near(info.bounds_max[axis], half[axis], 1e-15);
        assert_near(info.scale * centre[axis] + info.offset[axis], 0, 1e-14);
    }
    fluence_scene_destroy(scene);
    fluence_report_destroy(report);
}

static void lights_volumes_and_cameras_follow(void **state) {
    (void)state;
    const char *const sets[] = {
        SET(POINT, PERSPECTIVE), SET("{'type': 'spot', 'intensity': 90, 'spot': {'outerConeAngle': 1.2}}", PERSPECTIVE),
        SET("{'type': 'directional'}", "{'type': 'orthographic', 'orthographic': {'xmag': 15, 'ymag': 15}}")};
    for (size_t i = 0; i < sizeof sets / sizeof *sets; i++) {
        write_square_gltf("set.gltf", sets[i]);
        assert_same_picture("set.gltf", (fluence_scene_options){0});
    }
}

static void later_poses_keep_the_first_scale_and_ground(void **state) {
    (void)state;
    write_square_gltf("set.gltf", SET(POINT, PERSPECTIVE));
    assert_same_picture("set.gltf", (fluence_scene_options){.animated = true, .ground = true});
}

static void lenses_follow_in_every_pose(void **state) {
    (void)state;
    const char *const lenses[] = {"\"thin\", \"APERTURE\": 0.8, \"FOCUS\": 5", "\"gauss.50mm\""};
    for (int i = 0; i < 2; i++) {
        char text[1024];
        snprintf(text, sizeof text,
                 "{\"Camera\": {\"RES\": [8, 8], \"FOVY\": 40, \"ITERATIONS\": 1, \"DEPTH\": 4, \"FILE\": \"a\","
                 " \"EYE\": [5, 0, 9], \"LOOKAT\": [5, 0, 0], \"UP\": [0, 1, 0], \"LENS\": %s},"
                 " \"Materials\": {\"m\": {\"TYPE\": \"Emitting\", \"RGB\": [1, 1, 1], \"EMITTANCE\": 1}},"
                 " \"Objects\": [{\"TYPE\": \"sphere\", \"MATERIAL\": \"m\", \"TRANS\": [5, 0, 0],"
                 " \"ROTAT\": [0, 0, 0], \"SCALE\": [3, 3, 3]}]}",
                 lenses[i]);
        workspace_write("scene.json", text);
        assert_same_picture("scene.json", (fluence_scene_options){.animated = true});
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(bounds_are_centred_with_a_longest_side_of_one),
        workspace_test(lights_volumes_and_cameras_follow),
        workspace_test(later_poses_keep_the_first_scale_and_ground),
        workspace_test(lenses_follow_in_every_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
