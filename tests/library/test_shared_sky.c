/* What scenes under one sky share. test_sources.c holds their pictures to those of the sky's file. */
#include "prepare/prepare.h"
#include "support/workspace.h"

typedef struct Lit {
    fluence_scene *scene;
    PreparedScene prepared;
} Lit;

static Lit light_triangle(fluence_environment sky, bool compensate, fluence_report *report) {
    fluence_mesh mesh = {.vertex_count = 3, .triangle_count = 1, .positions = (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}};
    fluence_material material = fluence_default_material();
    fluence_instance instance = {.transform = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    fluence_arrays arrays = {&mesh, &instance, &material, .mesh_count = 1, .instance_count = 1, .material_count = 1};
    Lit lit = {.scene = fluence_scene_from_arrays(&arrays, &(fluence_scene_options){.environment = sky}, report)};
    assert_non_null(lit.scene);
    PrepareOptions options = {.threads = 1, .compensate_environment = compensate};
    assert_true(prepare_scene(lit.scene, &options, &lit.prepared, report));
    return lit;
}

static void release(Lit *lit) {
    prepared_release(&lit->prepared);
    fluence_scene_destroy(lit->scene);
}

/* Returns the id of the tables. */
static uint64_t assert_shared(fluence_environment sky, fluence_report *report) {
    fluence_environment turned = sky, dimmed = sky;
    turned.has_rotation = dimmed.has_strength = true;
    turned.rotation = 90;
    dimmed.strength = 0.5f;
    Lit lit[] = {light_triangle(sky, true, report), light_triangle(turned, true, report),
                 light_triangle(dimmed, true, report), light_triangle(sky, false, report)};
    uint64_t id = lit[0].prepared.sky_id;
    assert_int_not_equal(id, 0);
    for (int i = 1; i < 4; i++) {
        assert_ptr_equal(lit[i].scene->environment.texels, lit[0].scene->environment.texels);
        assert_int_equal(lit[i].prepared.kernel.environment.texels == lit[0].prepared.kernel.environment.texels,
                         i == 1);
        assert_int_equal(lit[i].prepared.sky_id, i == 1 ? id : 0);
    }
    for (int i = 0; i < 4; i++)
        release(&lit[i]);
    return id;
}

static void tables_are_built_once_for_each_sky(void **state) {
    (void)state;
    workspace_write("sky.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x80\x80\x80");
    fluence_report *report = fluence_report_create(false);
    uint64_t last_id = assert_shared((fluence_environment){0}, report);
    for (int i = 0; i < 2; i++) {
        fluence_sky *sky = fluence_sky_load("sky.hdr", 1, report);
        uint64_t id = assert_shared((fluence_environment){FLUENCE_ENVIRONMENT_FILE, .sky = sky}, report);
        assert_int_not_equal(id, last_id);
        last_id = id;
        fluence_sky_destroy(sky);
    }
    fluence_report_destroy(report);
}

int main(void) {
    const struct CMUnitTest tests[] = {workspace_test(tables_are_built_once_for_each_sky)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
