#include "import/loading.h"

#define LAMP "'lamp': {'TYPE': 'Emitting', 'RGB': [1, 0.5, 0], 'EMITTANCE': 4}"
#define IN_PLACE "'TRANS': [0, 0, 0], 'ROTAT': [0, 0, 0], 'SCALE': [1, 1, 1]"
#define CUBE "{'TYPE': 'cube', 'MATERIAL': 'lamp', " IN_PLACE "}"

/* `camera` and `rest` are further members, each after a comma. Of a repeated key the last counts. */
static const char *write_scene(const char *materials, const char *objects, const char *camera, const char *rest) {
    write_json("scene.json",
               "{'Materials': {%s},\n'Objects': [%s],\n'Camera': {'RES': [40, 30], 'FOVY': 90, 'ITERATIONS': 5e2,"
               " 'DEPTH': 6.0, 'FILE': 'shot', 'EYE': [0, 0, 4], 'LOOKAT': [0, 0, 1], 'UP': [0, 1, 0] %s}\n%s}",
               materials, objects, camera, rest);
    return "scene.json";
}

static void camera_and_settings(void **state) {
    (void)state;
    load(write_scene(LAMP, CUBE, ", 'UP': [2, 0, 1], 'LENS': 'thin', 'APERTURE': 0.5, 'FOCUS': -1", ""), NULL);
    fluence_scene_info info = fluence_scene_describe(scene);
    assert_true(info.width == 40 && info.height == 30 && info.samples == 500 && info.depth == 6 && info.cubes == 1);
    assert_string_equal(info.name, "shot");
    SceneCamera camera = scene->cameras[0];
    assert_point(camera.forward, 0, 0, -1);
    assert_point(camera.up, 1, 0, 0);
    assert_point(camera.right, 0, -1, 0);
    assert_near(camera.fovy, M_PI / 2, 1e-12);
    assert_true(camera.thin_lens && camera.aperture == 0.5 && camera.focus == 0 && camera.target_distance == 3);
    assert_int_equal(fluence_report_message_count(report), 0);
    load(write_scene(LAMP, CUBE, ", 'LENS': 'gauss.json'", ""), NULL);
    assert_string_equal(scene->cameras[0].lens_file, "gauss.json");
    load(write_scene(LAMP, CUBE, ", 'FOVY': null, 'ORTHO_HEIGHT': 3", ""), NULL);
    assert_true(scene->cameras[0].fovy == 0 && scene->cameras[0].half_height == 1.5 && !message("fovy-half-angle"));
}

static void exposure_and_tonemap(void **state) {
    (void)state;
    load(write_scene(LAMP, CUBE, "", ""), NULL);
    assert_true(scene->output.exposure == 0 && scene->output.view_transform == FLUENCE_VIEW_DEFAULT);
    load(write_scene(LAMP, CUBE, ", 'EXPOSURE': 0.5, 'TONEMAP': 'AgX'", ""), NULL);
    assert_true(scene->output.exposure == 0.5f && scene->output.view_transform == FLUENCE_VIEW_AGX);
    load(write_scene(LAMP, CUBE, ", 'TONEMAP': 'none'", ""), NULL);
    assert_int_equal(scene->output.view_transform, FLUENCE_VIEW_NONE);
    assert_refused(write_scene(LAMP, CUBE, ", 'EXPOSURE': 0", ""), NULL, "Camera.EXPOSURE: expected a number above 0");
    assert_refused(write_scene(LAMP, CUBE, ", 'TONEMAP': 'filmic'", ""), NULL, "srgb or none, found \"filmic\"");
}

static void materials_are_gltf_presets(void **state) {
    (void)state;
    load(write_scene(LAMP ", 'a': {'TYPE': 'diffuse', 'RGB': [0.5, 2, 0]},"
                          " 'b': {'TYPE': 'SPECULAR', 'RGB': [1, 1, 0], 'ROUGHNESS': 0.25},"
                          " 'c': {'TYPE': 'Refractive', 'RGB': [1, 1, 1], 'IOR': 1.25, 'ROUGHNESS': 1}",
                     CUBE, "", ""),
         NULL);
    const SceneMaterial *lamp = scene->materials, *diffuse = lamp + 1, *metal = lamp + 2, *glass = lamp + 3;
    assert_color(lamp->emission, 4, 2, 0);
    assert_color(lamp->base_color, 0, 0, 0);
    assert_true(lamp->specular == 0 && lamp->metallic == 0 && lamp->double_sided);
    assert_color(diffuse->base_color, 0.5f, 1, 0);
    assert_contains(message("value-clamped"), "Materials.a.RGB");
    assert_true(diffuse->specular == 0 && diffuse->metallic == 0 && diffuse->roughness == 1);
    assert_true(metal->metallic == 1 && metal->roughness == 0.25f);
    assert_true(glass->transmission == 1 && glass->ior == 1.25f && glass->roughness == 0 && glass->solid);
    load("scene.json", &(fluence_scene_options){.glass = FLUENCE_GLASS_THIN});
    assert_false(scene->materials[3].solid);
}

static void objects_scale_then_turn_about_z_y_x_then_move(void **state) {
    (void)state;
    load(write_scene(LAMP,
                     "{'TYPE': 'Sphere', 'MATERIAL': 'lamp', 'TRANS': [1, 2, 3], 'ROTAT': [90, 90, 90],"
                     " 'SCALE': [2, 4, 6]}",
                     "", ""),
         NULL);
    assert_true(scene->instances[0].shape == SHAPE_SPHERE && scene->instances[0].light_mask == UINT32_MAX);
    assert_point(transform_point(&scene->instances[0].to_world, (Point){1, 0, 0}), 1, 2, 5);
    assert_point(transform_point(&scene->instances[0].to_world, (Point){0, 1, 0}), 1, -2, 3);
    assert_point(scene->bounds.max, 4, 4, 4);
}

static void a_file_named_twice_is_loaded_once(void **state) {
    (void)state;
    mkdir("parts", 0700);
    write_model("parts/model.gltf", "{'mesh': 0, 'translation': [1, 0, 0]}," LIGHT_NODE "," CAMERA_NODE, "");
    load(write_scene(LAMP,
                     "{'TYPE': 'mesh', 'FILE': 'parts/model.gltf', 'MATERIAL': 'lamp', " IN_PLACE "},"
                     "{'TYPE': 'mesh', 'FILE': '.\\\\parts\\\\model.gltf', 'TRANS': [0, 5, 0], 'ROTAT': [0, 90, 0],"
                     " 'SCALE': [2, 2, 2]}",
                     "", ""),
         NULL);
    fluence_scene_info info = fluence_scene_describe(scene);
    assert_true(info.distinct_triangles == 1 && info.triangles == 2 && info.cameras == 1 && info.punctual_lights == 2);
    assert_color(scene->materials[scene->instances[0].material].emission, 4, 2, 0);
    const SceneMaterial *own = &scene->materials[scene->instances[1].material];
    assert_true(own->transmission == 1 && own->solid && own->double_sided);
    assert_point(transform_point(&scene->instances[1].to_world, (Point){0}), 0, 5, -2);
    assert_point(scene->lights[1].position, 0, 5, -2);
    assert_point(scene->lights[1].direction, -1, 0, 0);
    assert_color(scene->lights[1].intensity, 1, 1, 1);
    assert_true(scene->lights[1].smoothstep_edge && !scene->meter_exposure);
}

static void sides_and_light_only_belong_to_each_object(void **state) {
    (void)state;
    write_model("model.gltf", MESH_NODE, "");
    load(write_scene(LAMP,
                     "{'TYPE': 'mesh', 'FILE': 'model.gltf', 'SIDES': 'glTF', 'LIGHT_ONLY': true, " IN_PLACE "},"
                     "{'TYPE': 'mesh', 'FILE': 'model.gltf', " IN_PLACE "},"
                     "{'TYPE': 'sphere', 'MATERIAL': 'lamp', 'LIGHT_ONLY': true, " IN_PLACE "}",
                     "", ""),
         &(fluence_scene_options){.glass = FLUENCE_GLASS_THIN});
    const SceneInstance *instances = scene->instances;
    assert_true(instances[0].light_only && !instances[1].light_only && instances[2].light_only);
    assert_false(scene->materials[instances[0].material].double_sided);
    assert_true(scene->materials[instances[1].material].double_sided);
    load("scene.json", &(fluence_scene_options){.glass = FLUENCE_GLASS_THIN, .sides = FLUENCE_SIDES_BOTH});
    assert_true(scene->mesh_count == 1 && scene->materials[scene->instances[0].material].double_sided);
}

static void options_adjust_or_replace_the_sky(void **state) {
    (void)state;
    write_scene(LAMP, "", "", ", 'Environment': {'RGB': [1, 2, 3], 'STRENGTH': 2, 'ROTATION': 90}");
    load("scene.json", &(fluence_scene_options){.environment = {.has_strength = true, .strength = 5}});
    assert_color(scene->environment.texels[0], 1, 2, 3);
    assert_near(scene->environment.strength, 5, 0);
    assert_near(scene->environment.rotation, M_PI / 2, 1e-6);

    write_scene(LAMP, "", "", ", 'Environment': {'FILE': 'maps\\\\absent.hdr', 'STRENGTH': 2, 'ROTATION': 90}");
    assert_refused("scene.json", NULL, "maps/absent.hdr");
    load("scene.json", &(fluence_scene_options){.environment = {FLUENCE_ENVIRONMENT_COLOR, .color = {4, 5, 6}}});
    assert_color(scene->environment.texels[0], 4, 5, 6);
    assert_true(scene->environment.strength == 1 && scene->environment.rotation == 0);
}

static void darkness_is_a_warning_unless_asked_for(void **state) {
    (void)state;
    load(write_scene(LAMP, "", "", ""), NULL);
    assert_null(scene->environment.texels);
    assert_contains(message("no-light"), "--env");
    load("scene.json", &(fluence_scene_options){.environment.kind = FLUENCE_ENVIRONMENT_NONE});
    assert_null(message("no-light"));
}

static void only_base_code_files_get_the_half_angle_note(void **state) {
    (void)state;
    load(write_scene(LAMP, CUBE, ", 'FOVY': 45", ""), NULL);
    assert_contains(message("fovy-half-angle"), "--fovy 90");
    load(write_scene(LAMP, CUBE, ", 'FOVY': 45, 'LENS': 'pinhole'", ""), NULL);
    assert_null(message("fovy-half-angle"));
}

static void a_windows_file_means_the_same(void **state) {
    (void)state;
    char text[4096];
    workspace_read(write_scene(LAMP, CUBE, "\r\n", "\r\n"), text, sizeof text);
    write_json("WINDOWS.JSON", "\xef\xbb\xbf%s\r\n", text);
    load("WINDOWS.JSON", NULL);
    assert_int_equal(scene->instance_count, 1);
    assert_int_equal(fluence_report_message_count(report), 0);
}

static void misspelt_keys_name_the_nearest(void **state) {
    (void)state;
    load(write_scene(LAMP, CUBE, ", 'APRETURE': 1, 'focus': 2", ", 'Enviroment': {}, 'Notes': 1"), NULL);
    assert_contains(message("misspelt-key"), "Camera: the key \"APRETURE\" is ignored; did you mean \"APERTURE\"?");
    assert_contains(message("misspelt-key"), "\"FOCUS\"");
    assert_contains(message("misspelt-key"), "\"Environment\"");
    assert_contains(message("unknown-key"), "Notes");
    assert_null(strstr(message("misspelt-key"), "Notes"));

    Report *strict = fluence_report_create(true);
    assert_null(fluence_scene_load("scene.json", NULL, strict));
    fluence_report_destroy(strict);
}

static void syntax_errors_give_the_line_and_the_cause(void **state) {
    (void)state;
    assert_refused(write_scene(LAMP, CUBE ", ", "", ""), NULL,
                   "scene.json: line 2: invalid JSON: JSON does not allow a trailing comma");
    assert_refused(write_scene(LAMP, CUBE, ",", ""), NULL,
                   "line 3: invalid JSON: JSON does not allow a trailing comma");
    assert_refused(write_scene(LAMP, CUBE, "", "// sky\n"), NULL, "line 4: invalid JSON: JSON does not allow comments");
    assert_refused(write_scene(LAMP, CUBE, ", 'FILE': 'C:\\shots'", ""), NULL, "backslash");
    assert_refused(write_scene(LAMP, CUBE, ", 'FILE': 'a\\u0000'", ""), NULL, "a string cannot hold \\u0000");
    assert_refused(write_scene(LAMP, CUBE, ", 'FILE': 'caf\xe9'", ""), NULL, "not UTF-8");
    workspace_write("scene.json", "\xff\xfe{");
    assert_refused("scene.json", NULL, "UTF-16");
    workspace_write("scene.json", "");
    assert_refused("scene.json", NULL, "empty");
}

static void mistakes_name_the_element(void **state) {
    (void)state;
    static const char *const MISTAKES[][2] = {
        {", 'Objects': [{'TYPE': 'torus'}]", "Objects[0].TYPE: expected cube, sphere or mesh, found \"torus\""},
        {", 'Objects': [{'TYPE': 'cube', 'TRANS': [1, 2]}]", "Objects[0].TRANS: expected 3 numbers"},
        {", 'Objects': [{'TYPE': 'cube', " IN_PLACE "}]", "Objects[0].MATERIAL: required"},
        {", 'Objects': [{'TYPE': 'cube', 'MATERIAL': 'velvet', " IN_PLACE "}]", "MATERIAL: \"velvet\""},
        {", 'Objects': [{'TYPE': 'mesh', 'FILE': 'absent.glb', " IN_PLACE "}]", "Objects[0].FILE: absent.glb"},
        {", 'Objects': [{'TYPE': 'mesh', 'FILE': 'a.obj', " IN_PLACE "}]", "must be a .gltf or .glb"},
        {", 'Objects': [3]", "Objects[0]: expected an object"},
        {", 'Objects': {}", "Objects: expected an array"},
        {", 'Materials': []", "Materials: expected an object"},
        {", 'Materials': {'m': {'TYPE': 'Diffuse', 'RGB': [1, -1, 1]}}", "Materials.m.RGB: a colour cannot be"},
        {", 'Materials': {'m': {'TYPE': 'Emitting', 'RGB': [1, 1, 1]}}", "Materials.m.EMITTANCE: required"},
        {", 'Camera': null", "Camera: required"},
        {", 'Environment': {}", "Environment.RGB: required"},
        {", 'UNITS_PER_METER': 0", "UNITS_PER_METER"},
    };
    for (size_t i = 0; i < sizeof MISTAKES / sizeof *MISTAKES; i++)
        assert_refused(write_scene(LAMP, CUBE, "", MISTAKES[i][0]), NULL, MISTAKES[i][1]);
    assert_refused(write_scene(LAMP, CUBE, ", 'FOVY': '45'", ""), NULL, "Camera.FOVY: expected a number");
    assert_refused(write_scene(LAMP, CUBE, ", 'FOVY': 180", ""), NULL, "Camera.FOVY");
    assert_refused(write_scene(LAMP, CUBE, ", 'RES': [0, 8]", ""), NULL, "Camera.RES[0]");
    assert_refused(write_scene(LAMP, CUBE, ", 'EYE': [0, 0, 1]", ""), NULL, "the same point");
    assert_refused(write_scene(LAMP, CUBE, ", 'EYE': [1e-160, 0, 1]", ""), NULL, "the same point");
    assert_refused(write_scene(LAMP, CUBE, ", 'FOVY': 1e-323", ""), NULL, "Camera.FOVY");
}

static void mistakes_give_the_line(void **state) {
    (void)state;
    static const char *const MISTAKES[][2] = {
        {",\r\n'Environment': {'RGB': [1,\r\n2,\r\n'3']}", "scene.json: line 7: Environment.RGB[2]: expected a number"},
        {", 'Objects': [" CUBE ",\n" CUBE ",\n\n7]", "line 7: Objects[2]: expected an object"},
        {", 'Note': '\\'Environment\\': ]}\xc3\xa9', 'N': 1e3,\n'\\u0045nvironment': true",
         "line 5: Environment: expected"},
        {",\n'Environment':\n{\n}", "line 6: Environment.RGB: required"},
        {",\n'Materials': {'lamp': {'TYPE': 'Diffuse', 'Old': {'RGB': 1},\n'RGB': 'red'}}",
         "line 6: Materials.lamp.RGB"},
    };
    for (size_t i = 0; i < sizeof MISTAKES / sizeof *MISTAKES; i++)
        assert_refused(write_scene(LAMP, CUBE, "", MISTAKES[i][0]), NULL, MISTAKES[i][1]);
    write_json("scene.json", "\xef\xbb\xbf\n{'Materials':\n0}");
    assert_refused("scene.json", NULL, "scene.json: line 3: Materials: expected an object");
    write_json("scene.json", "{}");
    assert_refused("scene.json", NULL, "scene.json: Materials: required");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        loading_test(camera_and_settings),
        loading_test(exposure_and_tonemap),
        loading_test(materials_are_gltf_presets),
        loading_test(objects_scale_then_turn_about_z_y_x_then_move),
        loading_test(a_file_named_twice_is_loaded_once),
        loading_test(sides_and_light_only_belong_to_each_object),
        loading_test(options_adjust_or_replace_the_sky),
        loading_test(darkness_is_a_warning_unless_asked_for),
        loading_test(only_base_code_files_get_the_half_angle_note),
        loading_test(a_windows_file_means_the_same),
        loading_test(misspelt_keys_name_the_nearest),
        loading_test(syntax_errors_give_the_line_and_the_cause),
        loading_test(mistakes_name_the_element),
        loading_test(mistakes_give_the_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
