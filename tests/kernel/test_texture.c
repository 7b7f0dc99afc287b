/* The CPU's texture unit. */
#include "kernel/texture.h"
#include "support/test.h"

/* Two by two; red holds 0, 0.2 above 0.4, 1. */
static Texture small_texture(TextureWrap wrap_u, TextureWrap wrap_v) {
    static const uint16_t texels[4][4] = {{0}, {13107}, {26214}, {65535}};
    return (Texture){texels, .width = 2, .height = 2, wrap_u, wrap_v, .sixteen_bit = true};
}

static float red(Texture texture, float u, float v) {
    return texture_filter(&texture, vec2(u, v)).x;
}

static void indices_wrap_three_ways(void **state) {
    (void)state;
    static const char *const from_minus_seven[] = {
        [WRAP_REPEAT] = "201201201201201", [WRAP_CLAMP] = "000000001222222", [WRAP_MIRROR] = "001221001221001"};
    for (TextureWrap wrap = WRAP_REPEAT; wrap <= WRAP_MIRROR; wrap++)
        for (int index = -7; index <= 7; index++) {
            assert_int_equal(texel_wrap(index, 3, wrap), from_minus_seven[wrap][index + 7] - '0');
            assert_int_equal(texel_wrap(index, 1, wrap), 0);
        }
}

static void filtering_is_bilinear_between_centres(void **state) {
    (void)state;
    Texture texture = small_texture(WRAP_CLAMP, WRAP_CLAMP);
    assert_near(red(texture, 0.75f, 0.25f), 0.2, 1e-7);
    assert_near(red(texture, 0.25f, 0.75f), 0.4, 1e-7);
    assert_near(red(texture, 0.5f, 0.5f), 0.4, 1e-7);
    assert_near(red(texture, 0.375f, 0.625f), 0.25 * 0.05 + 0.75 * 0.55, 1e-7);
    texture.nearest = true;
    assert_near(red(texture, 0.49f, 0.51f), 0.4, 1e-7);
    assert_near(red(texture, 0.51f, 0.49f), 0.2, 1e-7);
}

static void each_axis_has_its_own_wrap(void **state) {
    (void)state;
    assert_near(red(small_texture(WRAP_REPEAT, WRAP_CLAMP), 0, 0), 0.1, 1e-7);
    assert_near(red(small_texture(WRAP_CLAMP, WRAP_REPEAT), 0, 0), 0.2, 1e-7);
    assert_near(red(small_texture(WRAP_MIRROR, WRAP_REPEAT), 1.25f, 1.25f), 0.2, 1e-7);
    assert_near(red(small_texture(WRAP_REPEAT, WRAP_MIRROR), -0.25f, -0.75f), 1, 1e-7);
}

static void wild_coordinates_stay_in_the_image(void **state) {
    (void)state;
    static const float wild[] = {1e30f, -1e30f, INFINITY, -INFINITY, NAN};
    for (TextureWrap wrap = WRAP_REPEAT; wrap <= WRAP_MIRROR; wrap++)
        for (int i = 0; i < 25; i++)
            assert_near(red(small_texture(wrap, wrap), wild[i % 5], wild[i / 5]), 0.5, 0.5);
}

static void colour_is_decoded_before_filtering_and_alpha_never(void **state) {
    (void)state;
    static const uint8_t texels[2][4] = {{0, 0, 51, 0}, {255, 51, 51, 102}};
    static const float levels[256] = {[51] = 0.04f, [102] = 0.16f, [128] = 0.25f, [255] = 1};
    Vec4 texel = texture_filter(&(Texture){texels, levels, .width = 2, .height = 1}, vec2(0.5f, 0.5f));
    assert_near(texel.x, 0.5, 1e-7);
    assert_near(texel.y, 0.02, 1e-7);
    assert_near(texel.z, 0.04, 1e-7);
    assert_near(texel.w, 0.2, 1e-7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(indices_wrap_three_ways),
        cmocka_unit_test(filtering_is_bilinear_between_centres),
        cmocka_unit_test(each_axis_has_its_own_wrap),
        cmocka_unit_test(wild_coordinates_stay_in_the_image),
        cmocka_unit_test(colour_is_decoded_before_filtering_and_alpha_never),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
