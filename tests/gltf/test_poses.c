/* Morph targets, skins and animation. */
#include "gltf/model.h"

/* Moves every vertex up by its weight. */
static void add_target(Model *model) {
    model_set(model, PRIMITIVE "/targets", "[{'POSITION': %d}]", FLOATS(model, "VEC3", 0, 1, 0, 0, 1, 0, 0, 1, 0));
}

static void morph_weights_are_the_nodes_else_the_meshes_else_zero(void **state) {
    Model *model = *state;
    add_target(model);
    assert_loads(model);
    assert_xyz(model_corner(model, 0, 1), 1, 0, 0);
    model_set(model, "meshes/0/weights", "[0.5]");
    model_add(model, "nodes", "{'mesh': 0, 'weights': [0.75]}");
    model_add(model, "nodes", "{'mesh': 0}");
    assert_loads(model);
    assert_int_equal(model->scene.mesh_count, 2);
    assert_xyz(model_corner(model, 0, 1), 1, 0.5, 0);
    assert_xyz(model_corner(model, 1, 1), 1, 0.75, 0);
    assert_xyz(model_corner(model, 2, 1), 1, 0.5, 0);
}

/* Nodes 1 and 2 are the joints. The vertices follow the first, both, and the second. */
static void add_skin(Model *model, const char *first_joint, const char *second_joint) {
    model_add(model, "nodes", "%s", first_joint);
    model_add(model, "nodes", "%s", second_joint);
    model_set(model, "nodes/0/skin", "%d", model_add(model, "skins", "{'joints': [1, 2]}"));
    model_set(model, PRIMITIVE "/attributes/JOINTS_0", "%d",
              model_accessor(model, "VEC4", TYPE_UINT8, false, ARRAY(uint8_t, 0, 9, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0)));
    model_set(model, PRIMITIVE "/attributes/WEIGHTS_0", "%d",
              FLOATS(model, "VEC4", 1, 0, 0, 0, 0.1f, 0.3f, 0, 0, 1, 0, 0, 0));
}

static void only_joints_move_a_skinned_mesh(void **state) {
    Model *model = *state;
    add_skin(model, "{'translation': [1e7, 0, 0]}", "{'translation': [1e7, 0, 4]}");
    model_set(model, "nodes/0/translation", "[0, 100, 0]");
    model_set(model, "skins/0/inverseBindMatrices", "%d",
              FLOATS(model, "MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.125f, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0,
                     1, 0, 0, 0, 0, 1));
    assert_loads(model);
    assert_xyz(model_corner(model, 0, 0), 1e7 + 0.125, 0, 0);
    assert_xyz(model_corner(model, 0, 1), 1e7 + 1 + 0.125 / 4, 0, 3);
    assert_xyz(model_corner(model, 0, 2), 1e7, 1, 4);
    model_set(model, "skins/0/joints", "[1]");
    assert_refused(model, "JOINTS_0 names joint 1, but the skin has 1");
}

static void morphs_come_before_skinning_and_normals_follow(void **state) {
    Model *model = *state;
    add_skin(model, "{'scale': [1, 2, 1]}", "{}");
    add_target(model);
    model_set(model, "nodes/0/weights", "[1]");
    model_set(model, PRIMITIVE "/attributes/NORMAL", "%d", FLOATS(model, "VEC3", 3, 8, 0, 0, 0, 1, 0, 0, 1));
    assert_loads(model);
    assert_xyz(model_corner(model, 0, 0), 0, 2, 0);
    assert_xyz(model->scene.meshes[0].normals[0], 0.6, 0.8, 0);
}

static void a_mirrored_rig_mirrors_its_instance(void **state) {
    Model *model = *state;
    add_skin(model, "{}", "{}");
    model_add(model, "nodes", "{'children': [1, 2], 'scale': [1, -1, 1], 'translation': [3, 0, 0]}");
    assert_loads(model);
    assert_xyz(model_corner(model, 0, 1), 4, 0, 0);
    assert_xyz(model_corner(model, 0, 2), 3, -1, 0);
    assert_true(transform_determinant(&model->scene.instances[0].to_world) < 0);
}

/* Keys at 1 and 3 seconds, on node 0. */
static void animate(Model *model, const char *path, const char *interpolation, int values) {
    model_add(model, "animations",
              "{'name': '%s', 'samplers': [{'input': %d, 'output': %d, 'interpolation': '%s'}],"
              " 'channels': [{'sampler': 0, 'target': {'node': 0, 'path': '%s'}}]}",
              interpolation, FLOATS(model, "SCALAR", 1, 3), values, interpolation, path);
}

static void animations_are_listed_without_being_played(void **state) {
    Model *model = *state;
    int keys = FLOATS(model, "VEC3", 0, 2, 0, 0, 6, 0);
    animate(model, "translation", "LINEAR", keys);
    animate(model, "translation", "STEP", keys);
    model_set(model, "accessors/2/max", "[3]");
    model_set(model, "accessors/3/max", "[5]");
    assert_loads(model);
    assert_int_equal(model->scene.animation_names.count, 2);
    assert_string_equal(scene_name_of(&model->scene.animation_names, 2), "STEP");
    assert_near(model->scene.animation_seconds, 5, 0);
    model->options.animation = "LINEAR";
    assert_loads(model);
    assert_near(model->scene.animation_seconds, 3, 0);
}

static Point corner_at(Model *model, double time) {
    model->options.posed = true;
    model->options.time = time;
    assert_loads(model);
    return model_corner(model, 0, 1);
}

static void the_three_interpolations(void **state) {
    Model *model = *state;
    int keys = FLOATS(model, "VEC3", 0, 2, 0, 0, 6, 0);
    animate(model, "translation", "LINEAR", keys);
    animate(model, "translation", "STEP", keys);
    animate(model, "translation", "CUBICSPLINE",
            FLOATS(model, "VEC3", 0, 99, 0, 0, 2, 0, 0, 4, 0, 0, -8, 0, 0, 6, 0, 0, 99, 0));
    assert_loads(model);
    assert_near(model_corner(model, 0, 1).y, 0, 0);

    const double cubic = 0.84375 * 2 + 0.140625 * 2 * 4 + 0.15625 * 6 - 0.046875 * 2 * -8;
    const char *const names[] = {NULL, "LINEAR", "STEP", "2"};
    const double expected[] = {3, 3, 2, cubic};
    for (int i = 0; i < 4; i++) {
        model->options.animation = names[i];
        assert_near(corner_at(model, 1.5).y, expected[i], 1e-6);
        assert_near(corner_at(model, -1).y, 2, 0);
        assert_near(corner_at(model, 3).y, 6, 0);
        assert_near(corner_at(model, 50).y, 6, 0);
    }
    model->options.animation = "walk";
    assert_refused(model, "animations: \"walk\" is neither");
}

static void rotations_turn_evenly_the_short_way(void **state) {
    Model *model = *state;
    animate(model, "rotation", "LINEAR", FLOATS(model, "VEC4", 0, 0, 0, 1, 0, 0, -(float)M_SQRT1_2, -(float)M_SQRT1_2));
    Point corner = corner_at(model, 1.5);
    assert_xyz(corner, cos(M_PI / 8), sin(M_PI / 8), 0);
}

static void animations_of_different_properties_play_together(void **state) {
    Model *model = *state;
    add_target(model);
    animate(model, "weights", "LINEAR", FLOATS(model, "SCALAR", 0, 1));
    animate(model, "scale", "STEP", FLOATS(model, "VEC3", 3, 3, 3, 1, 1, 1));
    Point corner = corner_at(model, 2);
    assert_xyz(corner, 3, 1.5, 0);
    animate(model, "scale", "CUBICSPLINE", FLOATS(model, "VEC3", 3, 3, 3, 1, 1, 1));
    assert_refused(model, "animations[2].samplers[0]: 2 values do not suit 2 times");
}

static void pointers_animate_other_properties(void **state) {
    Model *model = *state;
    model_set(model, PRIMITIVE "/material", "%d", model_add(model, "materials", "{'pbrMetallicRoughness': {}}"));
    animate(model, "pointer", "LINEAR", FLOATS(model, "SCALAR", 0, 1));
    const char *pointer = "animations/0/channels/0/target/extensions/KHR_animation_pointer/pointer";
    model_set(model, pointer, "'/materials/0/pbrMetallicRoughness/roughnessFactor'");
    corner_at(model, 1.5);
    assert_near(model->scene.materials[0].roughness, 0.25, 0);
    const char *const fixed[] = {"/nodes", "/accessors/0/count", "/bufferViews/0/byteLength"};
    for (size_t i = 0; i < sizeof fixed / sizeof *fixed; i++) {
        model_set(model, pointer, "'%s'", fixed[i]);
        corner_at(model, 1.5);
        assert_non_null(model_warning(model, "bad-animation-target"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MODEL_TEST(morph_weights_are_the_nodes_else_the_meshes_else_zero),
        MODEL_TEST(only_joints_move_a_skinned_mesh),
        MODEL_TEST(morphs_come_before_skinning_and_normals_follow),
        MODEL_TEST(a_mirrored_rig_mirrors_its_instance),
        MODEL_TEST(animations_are_listed_without_being_played),
        MODEL_TEST(the_three_interpolations),
        MODEL_TEST(rotations_turn_evenly_the_short_way),
        MODEL_TEST(animations_of_different_properties_play_together),
        MODEL_TEST(pointers_animate_other_properties),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
