/* What cannot fit in the machine is refused, and nothing that can. */
#include "base/memory.h"
#include "gltf/model.h"
#include "support/scenes.h"

static double machine_bytes;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses this name. */
__typeof__(memory_of_machine) __wrap_memory_of_machine;
double __wrap_memory_of_machine(void) {
    return machine_bytes;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void the_refusal_gives_both_amounts(void **state) {
    (void)state;
    Report *report = fluence_report_create(false);
    assert_true(memory_check(16e9, 16e9, "a.glb", report));
    assert_false(memory_check(16e9 + 1, 16e9, "a.glb", report));
    assert_string_equal(fluence_report_error(report),
                        "a.glb: it needs at least 16000000001 bytes of memory, and this machine has 16000000000");
    fluence_report_destroy(report);
}

static void assert_loading_needs(Model *model, size_t bytes) {
    machine_bytes = (double)bytes - 1;
    assert_refused(model, "bytes of memory");
    machine_bytes = (double)bytes;
    assert_loads(model);
}

static void loading_counts_only_what_it_writes(void **state) {
    Model *model = *state;
    const size_t instance = sizeof(SceneInstance), positions = 3 * sizeof(Vec3), corners = sizeof(uint32_t[3]);
    assert_loading_needs(model, instance + positions + corners);

    /* All share their positions. Listed triangles are not written out, and lines are not drawn. */
    model_set(model, "meshes/0/primitives",
              "[{'attributes': {'POSITION': 0}, 'indices': %d}, {'attributes': {'POSITION': 0}, 'mode': 5},"
              " {'attributes': {'POSITION': 0}, 'mode': 1}]",
              model_accessor(model, "SCALAR", TYPE_UINT8, false, ARRAY(uint8_t, 0, 1, 2)));
    model_set(model, "nodes", "[{'mesh': 0}, {'mesh': 0}, {'mesh': 0}]");
    assert_loading_needs(model, 6 * instance + positions + corners);

    model_set(model, "nodes/2/extensions", "{'EXT_mesh_gpu_instancing': {'attributes': {'TRANSLATION': 0}}}");
    assert_loading_needs(model, 10 * instance + positions + corners);
}

#define PLACEMENT                                                                                                      \
    "{\"TYPE\": \"mesh\", \"FILE\": \"model/scene.glb\", \"TRANS\": [0, 0, 0],"                                        \
    " \"ROTAT\": [0, 0, 0], \"SCALE\": [1, 1, 1]}"

static void a_scene_json_counts_each_placement(void **state) {
    Model *model = *state;
    machine_bytes = INFINITY;
    model_set(model, "nodes", "[{'mesh': 0}, {'mesh': 0}, {'mesh': 0}]");
    assert_loads(model);
    const char text[] = "{\"Camera\": {\"RES\": [8, 8], \"FOVY\": 20, \"EYE\": [0, 0, 5], \"LOOKAT\": [0, 0, 0],"
                        " \"UP\": [0, 1, 0], \"ITERATIONS\": 1, \"DEPTH\": 1, \"FILE\": \"a\"},"
                        " \"Materials\": {}, \"Objects\": [" PLACEMENT ", " PLACEMENT "]}";
    model_write(model, "twice.json", text, strlen(text));

    Report *report = fluence_report_create(false);
    machine_bytes = 6 * sizeof(SceneInstance);
    fluence_scene *scene = fluence_scene_load(model_path(model, "twice.json"), NULL, report);
    assert_succeeds(scene, report);
    machine_bytes--;
    assert_null(fluence_scene_load(model_path(model, "twice.json"), NULL, report));
    assert_contains(fluence_report_error(report), "twice.json: it needs at least");
    fluence_scene_destroy(scene);
    fluence_report_destroy(report);
}

static void rendering_counts_no_more_than_is_prepared(void **state) {
    (void)state;
    Scene *scene = new_scene();
    uint32_t box = add_box_mesh(scene), material = add_material(scene, matte(0.5f));
    add_sphere_mesh(scene, 16, 16);
    for (int i = 0; i < 3; i++)
        add_instance(scene, box, material, placed((Point){2 * i, 0, 0}, 1));
    PreparedScene prepared = prepare_for_test(scene, false);
    const Geometry *geometry = &prepared.kernel.geometry;
    machine_bytes = (double)(geometry->instance_count * (sizeof(SceneInstance) + sizeof(Instance)) +
                             geometry->vertex_count * sizeof(Vertex) + geometry->triangle_count * sizeof(Triangle));

    Report *report = fluence_report_create(false);
    fluence_renderer *renderer = fluence_renderer_create(
        &(fluence_renderer_options){FLUENCE_DEVICE_CPU, .tracer = FLUENCE_TRACER_WIDE, .threads = 1}, report);
    assert_succeeds(fluence_renderer_set_scene(renderer, scene, report), report);
    machine_bytes--;
    assert_false(fluence_renderer_set_scene(renderer, scene, report));
    assert_contains(fluence_report_error(report), "bytes of memory");
    fluence_renderer_destroy(renderer);
    fluence_report_destroy(report);
    prepared_release(&prepared);
    fluence_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_refusal_gives_both_amounts),
        MODEL_TEST(loading_counts_only_what_it_writes),
        MODEL_TEST(a_scene_json_counts_each_placement),
        cmocka_unit_test(rendering_counts_no_more_than_is_prepared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
