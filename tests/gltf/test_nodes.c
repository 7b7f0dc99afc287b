/* The node tree, scenes, instancing, cameras and lights. */
#include "gltf/model.h"

#define QUARTER_TURN_Y "[0, 0.7071067811865476, 0, 0.7071067811865476]"
#define LIGHT_0 "'extensions': {'KHR_lights_punctual': {'light': 0}}"
#define LIGHTS "extensions/KHR_lights_punctual/lights"

static void transforms_compose_from_the_leaf_outwards(void **state) {
    Model *model = *state;
    model_set(model, "nodes/0",
              "{'mesh': 0, 'translation': [1, 0, 0], 'rotation': " QUARTER_TURN_Y ", 'scale': [2, 3, 1]}");
    model_add(model, "nodes", "{'children': [0], 'matrix': [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1e6, 0, 0.125, 1]}");
    assert_loads(model);
    assert_xyz(model_corner(model, 0, 1), 1e6 - 1, 0, -1.875);
    assert_xyz(model_corner(model, 0, 2), 1e6 - 1, 3, 0.125);
}

static void a_very_deep_tree_shares_one_mesh(void **state) {
    enum {
        DEPTH = 100000
    };
    Model *model = *state;
    for (int i = 1; i < DEPTH; i++)
        model_add(model, "nodes", "{'mesh': 0, 'translation': [1, 0, 0], 'children': [%d]}", i - 1);
    assert_loads(model);
    assert_true(model->scene.instance_count == DEPTH && model->scene.mesh_count == 1);
    assert_xyz(model_corner(model, DEPTH - 1, 0), DEPTH - 1, 0, 0);
}

static void only_trees_are_accepted(void **state) {
    Model *model = *state;
    model_set(model, "nodes", "[{'mesh': 0}, {'children': [0, 1]}]");
    assert_refused(model, "nodes[1]: the node is its own ancestor");
    model_set(model, "nodes", "[{'mesh': 0}, {'children': [0]}, {'children': [0]}]");
    assert_refused(model, "nodes[2].children: nodes[0] is already a child of nodes[1]");
    model_set(model, "nodes", "[{'scale': [1e30, 1, 1]}, {'scale': [1e30, 1, 1], 'children': [0]}]");
    assert_refused(model, "nodes[0]: its transform");
}

static void scenes_are_chosen_by_default_name_or_index(void **state) {
    Model *model = *state;
    model_add(model, "nodes", "{'mesh': 0, 'translation': [5, 0, 0]}");
    assert_loads(model);
    assert_int_equal(model->scene.instance_count, 2);
    model_set(model, "scenes", "[{'name': 'near', 'nodes': [0, 0]}, {'name': 'far', 'nodes': [1]}]");
    assert_loads(model);
    assert_true(model->scene.instance_count == 1 && model_corner(model, 0, 0).x == 0);

    model_set(model, "scene", "1");
    const char *const choices[] = {NULL, "near", "1", "0"};
    for (int i = 0; i < 4; i++) {
        model->options.scene = choices[i];
        assert_loads(model);
        assert_near(model_corner(model, 0, 0).x, i % 2 ? 0 : 5, 0);
    }
    model->options.scene = "2";
    assert_refused(model, "the file has 0 \"near\", 1 \"far\"");
}

static void a_hidden_node_keeps_only_its_cameras(void **state) {
    Model *model = *state;
    model_set(model, LIGHTS, "[{'type': 'point'}]");
    model_set(model, "cameras", "[{'type': 'perspective', 'perspective': {'yfov': 1}}]");
    model_set(model, "nodes/0", "{'mesh': 0, 'camera': 0, " LIGHT_0 "}");
    model_set(model, "nodes/0/extensions/KHR_node_visibility/visible", "true");
    model_add(model, "nodes", "{'children': [0], 'extensions': {'KHR_node_visibility': {'visible': false}}}");
    assert_loads(model);
    assert_true(model->scene.instance_count == 0 && model->scene.light_count == 0 && model->scene.camera_count == 1);
}

static void gpu_instances_lie_within_their_node(void **state) {
    Model *model = *state;
    model_set(model, "nodes/0/scale", "[0.5, 0.5, 0.5]");
    model_set(model, "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes",
              "{'TRANSLATION': %d, 'ROTATION': %d, 'SCALE': %d}", FLOATS(model, "VEC3", 2, 0, 0, 0, 0, 4),
              model_accessor(model, "VEC4", TYPE_INT8, true, ARRAY(int8_t, 0, 0, 0, 127, 0, 0, 90, 90)),
              FLOATS(model, "VEC3", 1, 1, 1, 6, 1, 1));
    assert_loads(model);
    assert_int_equal(model->scene.instance_count, 2);
    assert_xyz(model_corner(model, 0, 1), 1.5, 0, 0);
    assert_xyz(model_corner(model, 1, 1), 0, 3, 2);
    model_set(model, "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE", "0");
    assert_refused(model, "SCALE: it has 3 elements, but others have 2");
}

static void cameras_come_depth_first_and_ignore_scale(void **state) {
    Model *model = *state;
    model_set(model, "cameras",
              "[{'type': 'perspective', 'name': 'lens', 'perspective': {'yfov': 0.5, 'aspectRatio': 2}},"
              " {'type': 'orthographic', 'orthographic': {'xmag': 3, 'ymag': 2}},"
              " {'type': 'perspective', 'perspective': {'yfov': 45}}]");
    model_set(model, "nodes",
              "[{'children': [2, 3]}, {'camera': 1, 'name': 'plan', 'scale': [-1, 1, 1]},"
              " {'camera': 0, 'translation': [1, 2, 3], 'scale': [4, 5, 6], 'rotation': " QUARTER_TURN_Y "},"
              " {'camera': 2}, {'camera': 0, 'scale': [0, 0, 0]}]");
    assert_loads(model);
    assert_int_equal(model->scene.camera_count, 3);
    assert_contains(model_warning(model, "bad-camera"), "cameras[2]");
    const SceneCamera *first = &model->scene.cameras[0], *mirrored = first + 1, *collapsed = first + 2;
    assert_string_equal(first->name, "lens");
    assert_true(first->fovy == 0.5 && first->aspect == 2);
    assert_xyz(first->eye, 1, 2, 3);
    assert_xyz(first->forward, -1, 0, 0);
    assert_xyz(first->up, 0, 1, 0);
    assert_xyz(first->right, 0, 0, -1);
    assert_string_equal(mirrored->name, "plan");
    assert_true(mirrored->fovy == 0 && mirrored->half_height == 2 && mirrored->aspect == 1.5);
    assert_xyz(mirrored->right, -1, 0, 0);
    assert_xyz(collapsed->up, 0, 1, 0);
}

static void axes_that_are_all_rounding_count_as_none(void **state) {
    Model *model = *state;
    model_add(model, "cameras", "{'type': 'perspective', 'perspective': {'yfov': 1}}");
    model_set(model, "nodes",
              "[{'mesh': 0, 'rotation': [0, 1e-160, 0, 0]}, {'camera': 0, 'scale': [1, 1, -3e-162]},"
              " {'camera': 0, 'matrix': [1, 0, 0, 0, 0.3, 0.9, 2.1, 0, 0.1, 0.3, 0.7, 0, 0, 0, 0, 1]}]");
    assert_loads(model);
    assert_xyz(model_corner(model, 0, 1), 1, 0, 0);
    const SceneCamera *flat = &model->scene.cameras[0], *sheared = flat + 1;
    assert_xyz(flat->forward, 0, 0, -1);
    assert_near(point_dot(sheared->right, sheared->forward), 0, 1e-9);
}

static void lights_follow_the_options_and_ignore_scale(void **state) {
    Model *model = *state;
    model_set(model, LIGHTS,
              "[{'type': 'spot', 'color': [1, 0.5, 0], 'intensity': 8, 'range': 9, 'spot': {'innerConeAngle': 0.25}}]");
    model_add(model, "nodes",
              "{" LIGHT_0 ", 'translation': [1, 2, 3], 'scale': [7, 7, 7], 'rotation': " QUARTER_TURN_Y "}");
    model->options.light_scale = 0.5f;
    model->options.smoothstep_spots = true;
    assert_loads(model);
    const SceneLight *light = &model->scene.lights[0];
    assert_true(light->kind == PUNCTUAL_SPOT && light->range == 9 && light->inner_angle == 0.25f &&
                light->smoothstep_edge);
    assert_near(light->outer_angle, M_PI / 4, 1e-7);
    assert_xyz(light->position, 1, 2, 3);
    assert_xyz(light->direction, -1, 0, 0);
    assert_xyz(light->intensity, 4, 2, 0);

    model_set(model, LIGHTS "/0/type", "'directional'");
    assert_loads(model);
    assert_true(model->scene.lights[0].kind == PUNCTUAL_DIRECTIONAL && model->scene.lights[0].range == 0);
    model_set(model, LIGHTS "/0/type", "'area'");
    assert_loads(model);
    assert_true(model->scene.light_count == 0 && model_warning(model, "bad-light"));
}

static void light_links_are_not_inherited(void **state) {
    Model *model = *state;
    model_set(model, LIGHTS, "[{'type': 'point'}]");
    model_set(model, "nodes",
              "[{'mesh': 0, " LIGHT_0 ", 'extras': {'lightGroup': 31, 'lightMask': 4294967300}, 'children': [1]},"
              " {'mesh': 0, 'extras': 'a note'}, {'mesh': 0, 'extras': {'lightGroup': 32, 'lightMask': -4}}]");
    assert_loads(model);
    const SceneInstance *instances = model->scene.instances;
    assert_true(instances[0].light_group == 31 && instances[0].light_mask == 5 &&
                model->scene.lights[0].light_group == 31);
    assert_true(instances[1].light_group == 0 && instances[1].light_mask == UINT32_MAX);
    assert_true(instances[2].light_group == 0 && instances[2].light_mask == 0xfffffffd);
    assert_contains(model_warning(model, "bad-light-link"), "nodes[2].extras.lightGroup");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MODEL_TEST(transforms_compose_from_the_leaf_outwards),
        MODEL_TEST(a_very_deep_tree_shares_one_mesh),
        MODEL_TEST(only_trees_are_accepted),
        MODEL_TEST(scenes_are_chosen_by_default_name_or_index),
        MODEL_TEST(a_hidden_node_keeps_only_its_cameras),
        MODEL_TEST(gpu_instances_lie_within_their_node),
        MODEL_TEST(cameras_come_depth_first_and_ignore_scale),
        MODEL_TEST(axes_that_are_all_rounding_count_as_none),
        MODEL_TEST(lights_follow_the_options_and_ignore_scale),
        MODEL_TEST(light_links_are_not_inherited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
