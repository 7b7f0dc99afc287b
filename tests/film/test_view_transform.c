#include "kernel/view_transform.h"
#include "support/test.h"

/* The expected values are the published formulas in double precision, with AgX's outset as the inverse of its inset. */
static void colors_match_the_definitions(void **state) {
    (void)state;
    const Vec3 light[2] = {{0.002f, 0.05f, 0.18f}, {3.0f, 0.8f, 0.3f}};
    const Vec3 expected[][2] = {
        [VIEW_AGX_PUNCHY] = {{0.00000f, 0.13243f, 0.44884f}, {0.96662f, 0.66868f, 0.45056f}},
        [VIEW_AGX] = {{0.09122f, 0.28952f, 0.51607f}, {0.93920f, 0.77181f, 0.64442f}},
        [VIEW_ACES] = {{0.00641f, 0.23286f, 0.55346f}, {0.97938f, 0.88202f, 0.69329f}},
        [VIEW_ACES_HILL] = {{0.00000f, 0.19302f, 0.47417f}, {0.99780f, 0.87593f, 0.73319f}},
        [VIEW_NEUTRAL] = {{0.00032f, 0.24276f, 0.45899f}, {0.98955f, 0.67786f, 0.57487f}},
        [VIEW_SRGB] = {{0.02584f, 0.24780f, 0.46136f}, {1.00000f, 0.90633f, 0.58383f}},
        [VIEW_NONE] = {{0.00200f, 0.05000f, 0.18000f}, {1.00000f, 0.80000f, 0.30000f}},
    };
    for (uint32_t transform = 0; transform <= VIEW_NONE; transform++) {
        for (int i = 0; i < 2; i++) {
            Vec3 shown = view_transform_apply(transform, light[i]);
            assert_near(shown.x, expected[transform][i].x, 1e-4);
            assert_near(shown.y, expected[transform][i].y, 1e-4);
            assert_near(shown.z, expected[transform][i].z, 1e-4);
        }
    }
}

static int grey_level(uint32_t transform, float light) {
    return (int)view_quantize(view_transform_apply(transform, vec3_all(light)).y);
}

static void greys_rise_from_black_to_white(void **state) {
    (void)state;
    for (uint32_t transform = 0; transform <= VIEW_NONE; transform++) {
        int previous = grey_level(transform, 0.0f);
        assert_int_equal(previous, 0);
        for (int eighth_stop = -160; eighth_stop < 1000; eighth_stop++) {
            int level = grey_level(transform, exp2f((float)eighth_stop / 8.0f));
            assert_true(level >= previous);
            previous = level;
        }
        assert_in_range(previous, 254, 255);
    }
}

static void values_that_are_not_light_are_black_or_white(void **state) {
    (void)state;
    for (uint32_t transform = 0; transform <= VIEW_NONE; transform++) {
        assert_int_equal(grey_level(transform, NAN), 0);
        assert_int_equal(grey_level(transform, -1.0f), 0);
        assert_in_range(grey_level(transform, INFINITY), 254, 255);
    }
}

static void quantizing_rounds(void **state) {
    (void)state;
    for (int level = 0; level < 255; level++) {
        assert_int_equal(view_quantize(((float)level + 0.49f) / 255.0f), level);
        assert_int_equal(view_quantize(((float)level + 0.51f) / 255.0f), level + 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colors_match_the_definitions),
        cmocka_unit_test(greys_rise_from_black_to_white),
        cmocka_unit_test(values_that_are_not_light_are_black_or_white),
        cmocka_unit_test(quantizing_rounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
