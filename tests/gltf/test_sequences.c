/* A scene that is posed again and again gives the pictures that fresh loads give, and keeps what did not change. */
#include "gltf/model.h"
#include "scene/view.h"
#include "support/rendering.h"

enum {
    SIDE = 24,
    VALUE_COUNT = 3 * SIDE * SIDE
};

static const fluence_frame_options FRAME = {.width = SIDE, .height = SIDE, .samples = 4};
static const uint8_t TEXELS[8] = {255, 40, 0, 255, 0, 90, 255, 255};

/* The second is given each pose as a new scene. */
static fluence_renderer *follower, *starter;
static Report *report;

static int start_renderers(void **state) {
    (void)state;
    fluence_renderer_options device = device_under_test();
    report = fluence_report_create(true);
    follower = fluence_renderer_create(&device, report);
    starter = fluence_renderer_create(&device, report);
    return !follower || !starter;
}

static int stop_renderers(void **state) {
    (void)state;
    fluence_renderer_destroy(follower);
    fluence_renderer_destroy(starter);
    fluence_report_destroy(report);
    return 0;
}

/* A textured, glowing triangle before a wall of the same shape, with a camera and a point light. */
static Model *set(void **state) {
    Model *model = *state;
    model_add(model, "materials", "{'emissiveFactor': [0.1, 0, 0], 'pbrMetallicRoughness': {'metallicFactor': 0}}");
    model_set(model, "materials/0/pbrMetallicRoughness/baseColorTexture/index", "%d", model_texture(model, TEXELS, 2));
    model_set(model, PRIMITIVE "/material", "0");
    model_set(model, PRIMITIVE "/attributes/TEXCOORD_0", "%d", FLOATS(model, "VEC2", 0, 0, 1, 0, 0, 1));
    model_add(model, "meshes", "{'primitives': [{'attributes': {'POSITION': 0}}]}");
    model_add(model, "cameras", "{'type': 'perspective', 'perspective': {'yfov': 0.8}}");
    model_set(model, "extensions/KHR_lights_punctual/lights", "[{'type': 'point'}]");
    model_add(model, "nodes", "{'camera': 0, 'translation': [0.4, 0.4, 2]}");
    model_add(model, "nodes", "{'extensions': {'KHR_lights_punctual': {'light': 0}}, 'translation': [0, 0, 1]}");
    model_add(model, "nodes", "{'mesh': 1, 'translation': [-1, -1, -1], 'scale': [4, 4, 4]}");
    return model;
}

/* From the first value at time 0 to the second at time 1. */
static void animate(Model *model, const char *pointer, int values) {
    model_add(model, "animations",
              "{'samplers': [{'input': %d, 'output': %d}], 'channels': [{'sampler': 0, 'target':"
              " {'path': 'pointer', 'extensions': {'KHR_animation_pointer': {'pointer': '%s'}}}}]}",
              FLOATS(model, "SCALAR", 0, 1), values, pointer);
}

static Scene *load_at(Model *model, const char *name, double time, bool animated) {
    fluence_scene_options options = {
        .environment.kind = FLUENCE_ENVIRONMENT_STUDIO, .has_time = true, .time = time, .animated = animated};
    Scene *scene = fluence_scene_load(model_path(model, name), &options, report);
    assert_succeeds(scene, report);
    return scene;
}

static const float *picture(fluence_renderer *renderer) {
    assert_succeeds(fluence_render(renderer, &FRAME, report), report);
    return fluence_renderer_pixels(renderer);
}

static void advance(Scene *scene, double time) {
    assert_succeeds(fluence_scene_pose(scene, time, report) && fluence_renderer_update_scene(follower, report), report);
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

/* Each pose but the last, which is past the keys, must change the picture and have its first change in `layer`. */
static void assert_file_follows(Model *model, const char *name, SceneLayer layer) {
    static const double TIMES[] = {0.5, 0.25, 1, 2};
    assert_loads(model);
    Scene *scene = load_at(model, name, 0, true);
    assert_succeeds(fluence_renderer_set_scene(follower, scene, report), report);
    float last[VALUE_COUNT];
    memcpy(last, picture(follower), sizeof last);
    for (size_t i = 0; i < 4; i++) {
        advance(scene, TIMES[i]);
        assert_int_equal(same_bytes(picture(follower), last, sizeof last), i == 3);
        memcpy(last, fluence_renderer_pixels(follower), sizeof last);
        Scene *fresh = load_at(model, name, TIMES[i], false);
        assert_succeeds(fluence_renderer_set_scene(starter, fresh, report), report);
        assert_true(same_bytes(picture(starter), last, sizeof last));
        fluence_scene_destroy(fresh);
    }
    for (SceneLayer each = 0; each < LAYER_COUNT; each++)
        assert_int_equal(scene->motion->revisions[each], each == layer ? 3 : 0);
    fluence_scene_destroy(scene);
}

static void assert_follows(Model *model, SceneLayer layer) {
    assert_file_follows(model, "model/scene.glb", layer);
}

static void a_moving_camera_rebuilds_nothing(void **state) {
    Model *model = set(state);
    /* A shape that is worked out for each pose, and comes out the same. */
    model_set(model, PRIMITIVE "/targets", "[{'POSITION': 0}]");
    model_set(model, "meshes/0/weights", "[0.5]");
    animate(model, "/nodes/1/translation", FLOATS(model, "VEC3", 0, 0, 2, 1, 0, 3));
    assert_follows(model, LAYER_COUNT);
}

static void a_moving_light_keeps_the_geometry(void **state) {
    Model *model = set(state);
    animate(model, "/nodes/2/translation", FLOATS(model, "VEC3", 0, 0, 1, 1, 1, 2));
    assert_follows(model, LAYER_LIGHTS);
}

static void a_moving_node_keeps_the_textures(void **state) {
    Model *model = set(state);
    animate(model, "/nodes/0/translation", FLOATS(model, "VEC3", 0, 0, 0, 0.5f, 0, 0.5f));
    assert_follows(model, LAYER_GEOMETRY);
}

static void a_morph_is_followed(void **state) {
    Model *model = set(state);
    model_set(model, PRIMITIVE "/targets", "[{'POSITION': 0}]");
    animate(model, "/nodes/0/weights", FLOATS(model, "SCALAR", 0, 1));
    assert_follows(model, LAYER_GEOMETRY);
}

static void solids_may_come_to_overlap_and_part(void **state) {
    Model *model = set(state);
    int corners = FLOATS(model, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1);
    int faces = model_accessor(model, "SCALAR", TYPE_UINT8, false, ARRAY(uint8_t, 0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3));
    for (int i = 0; i < 2; i++) {
        int glass = model_add(model, "materials",
                              "{'pbrMetallicRoughness': {'metallicFactor': 0, 'roughnessFactor': 0}, 'extensions': {"
                              "'KHR_materials_transmission': {'transmissionFactor': 1},"
                              "'KHR_materials_ior': {'ior': 1.%d}, 'KHR_materials_volume': {'thicknessFactor': 1}}}",
                              3 + 4 * i);
        int mesh = model_add(model, "meshes",
                             "{'primitives': [{'attributes': {'POSITION': %d}, 'indices': %d, "
                             "'material': %d}]}",
                             corners, faces, glass);
        model_add(model, "nodes", "{'mesh': %d}", mesh);
    }
    animate(model, "/nodes/5/translation", FLOATS(model, "VEC3", 0.1f, 0.1f, 0.1f, -1.1f, 0.1f, 0.1f));
    assert_follows(model, LAYER_GEOMETRY);
}

/* Its emissive map, and with it a second UV set, is read only once it glows. */
static void a_material_may_come_to_read_more(void **state) {
    Model *model = set(state);
    model_set(model, "materials/0/emissiveTexture", "{'index': %d, 'texCoord': 1}", model_texture(model, TEXELS, 2));
    model_set(model, PRIMITIVE "/attributes/TEXCOORD_1", "%d", FLOATS(model, "VEC2", 1, 0, 0, 0, 0.5f, 1));
    animate(model, "/materials/0/emissiveFactor", FLOATS(model, "VEC3", 0, 0, 0, 1, 1, 1));
    assert_follows(model, LAYER_LOOK);
}

static void the_models_of_a_scene_json_move(void **state) {
    static const char SCENE[] =
        "{\"Materials\": {}, \"Objects\": [{\"TYPE\": \"mesh\", \"FILE\": \"model/scene.glb\","
        "  \"TRANS\": [0, 0, 0], \"ROTAT\": [0, 0, 20], \"SCALE\": [1, 1, 1]}],"
        " \"Camera\": {\"RES\": [8, 8], \"FOVY\": 90, \"ITERATIONS\": 1, \"DEPTH\": 3, \"FILE\": \"a\","
        "  \"EYE\": [0, 0, 2], \"LOOKAT\": [0, 0, 0], \"UP\": [0, 1, 0]}}";
    Model *model = set(state);
    model_write(model, "set.json", SCENE, strlen(SCENE));
    animate(model, "/nodes/0/translation", FLOATS(model, "VEC3", 0, 0, 0, 0.5f, 0, 0.5f));
    assert_file_follows(model, "set.json", LAYER_GEOMETRY);
}

static void images_and_rigid_meshes_are_decoded_once(void **state) {
    Model *model = set(state);
    animate(model, "/nodes/0/translation", FLOATS(model, "VEC3", 0, 0, 0, 1, 0, 0));
    assert_loads(model);
    Scene *scene = load_at(model, "model/scene.glb", 0, true);
    /* The primitive has no indices, so these are the importer's own. */
    const uint32_t *indices = scene->meshes[0].indices;
    const void *texels = scene->materials[0].textures[SLOT_BASE_COLOR].image->texels;
    assert_succeeds(fluence_scene_pose(scene, 1, report), report);
    assert_near(scene->instances[0].to_world.m[0][3], 1, 0);
    assert_ptr_equal(scene->meshes[0].indices, indices);
    assert_ptr_equal(scene->materials[0].textures[SLOT_BASE_COLOR].image->texels, texels);
    fluence_scene_destroy(scene);
}

static uint64_t meterings(void) {
    for (size_t i = 0; i < fluence_report_message_count(report); i++)
        if (strcmp(fluence_report_message(report, i).code, "exposure-metered") == 0)
            return fluence_report_message(report, i).count;
    return 0;
}

static void framing_and_exposure_hold_still(void **state) {
    Model *model = set(state);
    model_set(model, "nodes/1/camera", "null");
    animate(model, "/nodes/0/translation", FLOATS(model, "VEC3", 0, 0, 0, 50, 0, 0));
    assert_loads(model);
    Scene *scene = load_at(model, "model/scene.glb", 0, true);
    assert_succeeds(fluence_renderer_set_scene(follower, scene, report), report);
    View views[2];
    for (int frame = 0; frame < 2; frame++) {
        advance(scene, frame);
        picture(follower);
        assert_succeeds(fluence_write_image(follower, model_path(model, "a.png"), NULL, report), report);
        assert_succeeds(view_resolve(scene, NULL, SIDE, SIDE, &views[frame], report), report);
    }
    assert_near(scene->bounds.max.x, 51, 0);
    assert_xyz(point_sub(views[1].camera.eye, views[0].camera.eye), 0, 0, 0);
    assert_int_equal(meterings(), 1);
    fluence_scene_destroy(scene);
}

static void assert_pose_refused(Scene *scene, double time, const char *cause) {
    Report *own = fluence_report_create(false);
    assert_false(fluence_scene_pose(scene, time, own));
    assert_contains(fluence_report_error(own), cause);
    fluence_report_destroy(own);
}

static void a_failed_pose_leaves_the_last_one(void **state) {
    Model *model = set(state);
    model_set(model, "nodes/0/children", "[3]");
    animate(model, "/nodes/0/scale", FLOATS(model, "VEC3", 1, 1, 1, 3e38f, 1, 1));
    assert_loads(model);
    Scene *scene = load_at(model, "model/scene.glb", 0, true), *still = load_at(model, "model/scene.glb", 0, false);
    assert_pose_refused(still, 0, "not loaded as animated");
    assert_pose_refused(scene, NAN, "must be finite");
    assert_pose_refused(scene, 1, "nodes[3]: its transform");
    assert_near(scene->instances[0].to_world.m[0][0], 1, 0);
    assert_pose_refused(scene, 0, "an earlier pose failed");
    fluence_scene_destroy(scene);
    fluence_scene_destroy(still);
}

int main(int argc, char **argv) {
    choose_device_under_test(argc, argv);
    const struct CMUnitTest tests[] = {
        MODEL_TEST(a_moving_camera_rebuilds_nothing),    MODEL_TEST(a_moving_light_keeps_the_geometry),
        MODEL_TEST(a_moving_node_keeps_the_textures),    MODEL_TEST(a_morph_is_followed),
        MODEL_TEST(solids_may_come_to_overlap_and_part), MODEL_TEST(a_material_may_come_to_read_more),
        MODEL_TEST(the_models_of_a_scene_json_move),     MODEL_TEST(images_and_rigid_meshes_are_decoded_once),
        MODEL_TEST(framing_and_exposure_hold_still),     MODEL_TEST(a_failed_pose_leaves_the_last_one),
    };
    return cmocka_run_group_tests(tests, start_renderers, stop_renderers);
}
