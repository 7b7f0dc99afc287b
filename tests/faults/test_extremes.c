/* Nothing that is not a finite number reaches a film, a label or a guide. */
#include "faults/extreme_scene.h"

#include "render/renderer.h"
#include "support/rendering.h"

#include <stdlib.h>
#ifdef __SSE__
#include <pmmintrin.h>
#endif

enum {
    SIDE = 9, /* Odd, so that a ray runs along the camera's axis. */
    PIXELS = SIDE * SIDE,
    SAMPLES = 16,
};

static uint32_t first_seed, scene_count = 1000;

static bool all_finite(const void *values, size_t count) {
    for (size_t i = 0; values && i < count; i++)
        if (!isfinite(((const float *)values)[i]))
            return false;
    return true;
}

/* What is wrong with the last frame, or NULL. */
static const char *find_fault(fluence_renderer *renderer, Report *report) {
    if (renderer->tally.dropped)
        return "dropped light";
    if (!all_finite(fluence_renderer_pixels(renderer), (size_t)3 * PIXELS))
        return "the picture";
    if (!all_finite(fluence_renderer_alpha(renderer), PIXELS))
        return "alpha";
    for (Label label = 0; label < LABEL_INSTANCE; label++)
        if (!all_finite(fluence_renderer_layer(renderer, 1u << label), (size_t)label_channels(label) * PIXELS))
            return fluence_layer_name(1u << label);
    if (!all_finite(fluence_renderer_layer(renderer, FLUENCE_LAYER_ERROR), PIXELS))
        return "error";
    for (uint32_t pixel = 0; pixel < PIXELS && !renderer->frame.camera.lens; pixel++)
        if (!(fabsf(vec3_length(guide_path(&renderer->frame, pixel, 0).heading.direction) - 1) < 1e-3f))
            return "a camera ray";
    GuideImages guides;
    assert_succeeds(render_guides(renderer, 2, &renderer->probe_arena, &guides, report), report);
    return all_finite(guides.albedo, (size_t)3 * PIXELS) && all_finite(guides.normal, (size_t)3 * PIXELS) ? NULL
                                                                                                          : "a guide";
}

static bool is_lit(const fluence_renderer *renderer) {
    float sum = 0;
    for (int i = 0; i < 3 * PIXELS; i++)
        sum += fluence_renderer_pixels(renderer)[i];
    return sum > 0;
}

static void every_scene_stays_finite(void **state) {
    (void)state;
    fluence_renderer_options options = device_under_test();
    options.threads = 1;
    Report *opening = fluence_report_create(false);
    fluence_renderer *renderer = fluence_renderer_create(&options, opening);
    assert_succeeds(renderer && await_device(renderer, opening), opening);
    uint32_t faults = 0, lit = 0;
    uint64_t rays = 0;
    for (uint32_t seed = first_seed; seed < first_seed + scene_count; seed++) {
        fluence_frame_options frame;
        Scene *scene = extreme_scene(seed, &frame);
        frame.width = frame.height = SIDE;
        frame.samples = SAMPLES;
        frame.layers = FLUENCE_LAYERS_ALL;
        /* Scenes this small would never share a mesh. */
        renderer->device->flatten_budget = seed % 2 ? 0 : UINT64_MAX;
        Report *report = fluence_report_create(false);
        bool ok = fluence_renderer_set_scene(renderer, scene, report) && fluence_render(renderer, &frame, report);
        const char *fault = ok ? find_fault(renderer, report) : fluence_report_error(report);
        if (fault)
            print_error("scene %u: %s\n", seed, fault);
        faults += fault != NULL;
        lit += ok && is_lit(renderer);
        rays += renderer->tally.rays;
        fluence_report_destroy(report);
        fluence_scene_destroy(scene);
    }
    fluence_renderer_destroy(renderer);
    fluence_report_destroy(opening);
    print_message("%u scenes, %u of them not black, %.1f million rays\n", scene_count, lit, 1e-6 * (double)rays);
    assert_int_equal(faults, 0);
    /* Scenes that showed nothing would prove nothing. */
    assert_true(lit >= scene_count * 2 / 5 && rays >= (uint64_t)scene_count * PIXELS * SAMPLES * 3 / 2);
}

#ifdef __SSE__
/* As on a GPU, and in a host program that was linked with -ffast-math. */
static void likewise_with_denormals_flushed(void **state) {
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
    _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
    every_scene_stays_finite(state);
}
#endif

int main(int argc, char **argv) {
    choose_device_under_test(argc, argv);
    char *range = getenv("FLUENCE_TEST_SCENES");
    if (range) {
        first_seed = (uint32_t)strtoul(range, &range, 10);
        scene_count = *range ? (uint32_t)strtoul(range + 1, NULL, 10) : 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scene_stays_finite),
#ifdef __SSE__
        cmocka_unit_test(likewise_with_denormals_flushed),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
