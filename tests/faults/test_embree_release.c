/* A new pose is prepared over the old one before the old one's tracer is released. */
#include "device/cpu/embree.h"
#include "support/scenes.h"

static int held_scenes;

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker chooses these names. */
void *__real_rtcNewScene(void *device), *__wrap_rtcNewScene(void *device);
void __real_rtcReleaseScene(void *scene), __wrap_rtcReleaseScene(void *scene);

void *__wrap_rtcNewScene(void *device) {
    held_scenes++;
    return __real_rtcNewScene(device);
}

void __wrap_rtcReleaseScene(void *scene) {
    held_scenes--;
    __real_rtcReleaseScene(scene);
}
/* NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming) */

static void every_scene_that_was_built_is_released(void **state) {
    (void)state;
    Scene *scene = new_scene();
    uint32_t meshes[] = {add_box_mesh(scene), add_quad_mesh(scene)}, material = add_material(scene, matte(0.5f));
    for (int i = 0; i < 4; i++)
        add_instance(scene, meshes[i % 2], material, placed((Point){2 * i, 0, 0}, 1));
    PreparedScene prepared = prepare_for_test(scene, false);
    Report *report = fluence_report_create(false);
    for (uint32_t later_count = 0; later_count < 1000; later_count += 999) {
        KernelScene kernel = prepared.kernel;
        Embree *embree = embree_create(&kernel, 1, report);
        assert_succeeds(embree, report);
        assert_int_equal(held_scenes, 3);
        kernel.geometry.shared_mesh_count = later_count;
        embree_destroy(embree);
        assert_int_equal(held_scenes, 0);
    }
    fluence_report_destroy(report);
    prepared_release(&prepared);
    fluence_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_scene_that_was_built_is_released)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
