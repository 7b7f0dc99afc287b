/* Embree's memory monitor refuses each of its requests in turn. */
#include "device/cpu/embree_state.h"
#include "render/renderer.h"
#include "support/scenes.h"

#include <limits.h>
#include <stdatomic.h>

static int first_refused;
static bool is_lasting;
static atomic_int requests;
static atomic_long held_bytes;

static bool grant(void *user, ssize_t bytes, bool has_happened) {
    (void)user;
    int index = bytes > 0 ? requests++ : -1;
    bool refused = is_lasting ? index >= first_refused : index == first_refused;
    held_bytes += !refused || has_happened ? bytes : 0;
    return !refused;
}

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker chooses these names. */
__typeof__(rtcNewDevice) __real_rtcNewDevice, __wrap_rtcNewDevice;

RTCDevice __wrap_rtcNewDevice(const char *configuration) {
    RTCDevice device = __real_rtcNewDevice(configuration);
    rtcSetDeviceMemoryMonitorFunction(device, grant, NULL);
    return device;
}
/* NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming) */

/* The baked mesh is large enough for Embree to build its tree on several threads. */
static Scene *every_kind_of_geometry(void) {
    Scene *scene = new_scene();
    uint32_t material = add_material(scene, matte(0.5f)), shared[] = {add_box_mesh(scene), add_quad_mesh(scene)};
    add_instance(scene, add_sphere_mesh(scene, 64, 128), material, placed((Point){0, 1, 0}, 1));
    add_shape(scene, SHAPE_SPHERE, material, placed((Point){0, -1, 0}, 1));
    for (int i = 0; i < 4; i++)
        add_instance(scene, shared[i % 2], material, placed((Point){i - 1.5, 0, 0}, 0.8));
    set_sky(scene, vec3_all(1));
    set_camera(scene, (Point){0, 0, 5}, (Point){0}, 45);
    finish_scene(scene);
    return scene;
}

static bool render(fluence_renderer *renderer, const Scene *scene, int first, Report *report) {
    first_refused = first;
    requests = 0;
    return fluence_renderer_set_scene(renderer, scene, report) &&
           fluence_render(renderer, &(fluence_frame_options){.samples = 1}, report);
}

/* False once the job has no such request. How many it has may depend on the threads' timing. */
static bool refuse(fluence_renderer *renderer, const Scene *scene, int first) {
    Report *report = fluence_report_create(false);
    bool ok = render(renderer, scene, first, report);
    assert_int_equal(ok, requests <= first);
    if (!ok) {
        assert_contains(fluence_report_error(report), "memory");
        assert_int_equal(held_bytes, 0);
    }
    fluence_report_destroy(report);
    return !ok;
}

static void refuse_each_request(uint32_t threads) {
    Scene *scene = every_kind_of_geometry();
    Report *report = fluence_report_create(false);
    fluence_renderer_options options = {FLUENCE_DEVICE_CPU, .tracer = FLUENCE_TRACER_EMBREE, .threads = threads};
    fluence_renderer *renderer = fluence_renderer_create(&options, report);
    assert_succeeds(renderer && await_device(renderer, report), report);
    renderer->device->flatten_budget = 0;
    assert_succeeds(render(renderer, scene, INT_MAX, report), report);
    assert_int_equal(renderer->prepared.kernel.geometry.shared_mesh_count, 2);
    float usual[16 * 16 * 3];
    memcpy(usual, fluence_renderer_pixels(renderer), sizeof usual);

    for (int lasting = 0; lasting < 2; lasting++) {
        is_lasting = lasting;
        int count = 0;
        while (refuse(renderer, scene, count))
            count++;
        print_message("%d requests were refused%s\n", count, lasting ? ", with all later ones" : "");
        assert_true(count >= 3); /* One for each tree, at least. */
        assert_memory_equal(fluence_renderer_pixels(renderer), usual, sizeof usual);
    }
    fluence_renderer_destroy(renderer);
    assert_int_equal(held_bytes, 0);
    fluence_report_destroy(report);
    fluence_scene_destroy(scene);
}

static void on_one_thread(void **state) {
    (void)state;
    refuse_each_request(1);
}

static void on_two_threads(void **state) {
    (void)state;
    refuse_each_request(2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(on_one_thread), cmocka_unit_test(on_two_threads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
