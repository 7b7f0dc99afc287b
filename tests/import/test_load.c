#include "import/loading.h"

static void a_model_gets_the_studio_and_a_lit_set_does_not(void **state) {
    (void)state;
    static const char *const MODELS[] = {MESH_NODE, MESH_NODE "," CAMERA_NODE, MESH_NODE "," LIGHT_NODE};
    for (int i = 0; i < 3; i++) {
        write_model("model.gltf", MODELS[i], "");
        load("model.gltf", &(fluence_scene_options){.environment = {.has_rotation = true, .rotation = 180}});
        assert_contains(message("studio"), "studio");
        assert_true(scene->environment.width > 1 && scene->environment.strength == 1);
        assert_near(scene->environment.rotation, M_PI, 1e-6);
        assert_int_equal(scene->meter_exposure, i == 2);
    }
    load("model.gltf", &(fluence_scene_options){.environment.kind = FLUENCE_ENVIRONMENT_NONE});
    assert_true(!scene->environment.texels && !message("studio"));
    write_model("set.gltf", MESH_NODE "," CAMERA_NODE "," LIGHT_NODE, "");
    load("set.gltf", NULL);
    assert_true(!scene->environment.texels && !message("studio"));
}

static void a_set_with_its_lights_off_is_dark_and_says_so(void **state) {
    (void)state;
    write_model("set.gltf", MESH_NODE "," CAMERA_NODE "," LIGHT_NODE, "");
    load("set.gltf", NULL);
    assert_null(message("no-light"));
    load("set.gltf", &(fluence_scene_options){.has_light_scale = true, .light_scale = 0});
    assert_true(!scene->environment.texels && !message("studio"));
    assert_contains(message("no-light"), "black");
}

static void a_gltf_follows_its_specification_unless_told_otherwise(void **state) {
    (void)state;
    write_model("my.set.GLTF", MESH_NODE "," CAMERA_NODE "," LIGHT_NODE, "");
    load("my.set.GLTF", NULL);
    fluence_scene_info info = fluence_scene_describe(scene);
    assert_string_equal(info.name, "my.set");
    assert_true(info.width == 2048 && info.height == 1024 && info.depth == 8 && info.samples == 0);
    assert_point(point_from_array(info.bounds_max), 1, 1, 0);
    assert_false(scene->materials[0].solid || scene->materials[0].double_sided || scene->lights[0].smoothstep_edge);
    assert_color(scene->lights[0].intensity, 683, 683, 683);

    load("my.set.GLTF",
         &(fluence_scene_options){
             .glass = FLUENCE_GLASS_SOLID, .sides = FLUENCE_SIDES_BOTH, .has_light_scale = true, .light_scale = 2});
    assert_true(scene->materials[0].solid && scene->materials[0].double_sided);
    assert_color(scene->lights[0].intensity, 1366, 1366, 1366);
}

static void pbrt_extras_set_size_depth_sky_and_sun(void **state) {
    (void)state;
    write_model("set.gltf", MESH_NODE,
                "'pbrt': {'render': {'resolution': [30, 20], 'max_depth': 4}, 'light_sources': ["
                "{'pbrt': 'infinite', 'radiance_rgb': [1, 2, 3]}, {'pbrt': 'distant', 'radiance_rgb': [4, 5, 6]}]}");
    load("set.gltf", NULL);
    assert_true(scene->width == 30 && scene->height == 20 && scene->depth == 5 && scene->light_count == 1);
    assert_color(scene->environment.texels[0], 1, 2, 3);
    assert_color(scene->lights[0].intensity, 4, 5, 6);
    assert_false(scene->meter_exposure);
}

static void what_cannot_be_drawn_is_refused(void **state) {
    (void)state;
    write_model("empty.gltf", CAMERA_NODE, "");
    assert_refused("empty.gltf", NULL, "empty.gltf: there is nothing to draw");
    write_model("model.json", MESH_NODE, "");
    assert_refused("model.json", NULL, "looks like a glTF");
    workspace_write("model.obj", "");
    assert_refused("model.obj", NULL, "must be a .gltf");
    assert_refused("absent.glb", NULL, "absent.glb: No such file");
    assert_refused("./", NULL, "Is a directory");
    assert_refused(NULL, NULL, "no scene");
    write_model("model.gltf", MESH_NODE, "");
    assert_refused("model.gltf", &(fluence_scene_options){.has_light_scale = true, .light_scale = NAN}, "light scale");
    assert_refused("model.gltf", &(fluence_scene_options){.environment = {FLUENCE_ENVIRONMENT_FILE, .file = "no.exr"}},
                   "no.exr");
}

enum {
    LISTING_SIZE = 256
};

static void list_into(void *user, const char *name, const char *path, bool present) {
    char *listing = user;
    snprintf(listing + strlen(listing), LISTING_SIZE - strlen(listing), "%s=%s%s ", name, path, present ? "" : "?");
}

static void names_lead_to_a_file_then_to_the_catalog(void **state) {
    (void)state;
    assert_refused("box", NULL, "--list");
    char listing[LISTING_SIZE] = "";
    assert_true(fluence_list_scenes(list_into, listing, report));
    assert_string_equal(listing, "");

    mkdir("scenes", 0700);
    mkdir("scenes/parts", 0700);
    write_model("scenes/parts/a.gltf", MESH_NODE, "");
    workspace_write("scenes/box.json", "[]");
    write_json("scenes/catalog.json", "{'gone': 'b.glb', 'box': 'parts/a.gltf', 'apex': 'parts\\\\a.gltf'}");
    load("apex", NULL);
    assert_string_equal(scene->path, "scenes/parts/a.gltf");
    assert_true(fluence_list_scenes(list_into, listing, report));
    assert_string_equal(listing, "apex=scenes/parts/a.gltf box=scenes/box.json gone=scenes/b.glb? ");
    assert_refused("box", NULL, "scenes/box.json: expected an object");
    assert_refused("gone", NULL, "scenes/b.glb, which is not there");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        loading_test(a_model_gets_the_studio_and_a_lit_set_does_not),
        loading_test(a_set_with_its_lights_off_is_dark_and_says_so),
        loading_test(a_gltf_follows_its_specification_unless_told_otherwise),
        loading_test(pbrt_extras_set_size_depth_sky_and_sun),
        loading_test(what_cannot_be_drawn_is_refused),
        loading_test(names_lead_to_a_file_then_to_the_catalog),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
