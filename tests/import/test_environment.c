#include "import/environment.h"
#include "import/exr_samples.h"
#include "import/loading.h"

#include <stb_image.h>
#include <stb_image_write.h>

#define CHANNELS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Loads into a scene of its own, which stays even on failure. */
static bool load_sky(fluence_environment sky) {
    forget_load();
    report = fluence_report_create(false);
    scene = calloc(1, sizeof *scene);
    return environment_load(&sky, 2, &scene->environment, &scene->arena, report);
}

static bool load_map(const char *path) {
    return load_sky((fluence_environment){FLUENCE_ENVIRONMENT_FILE, .file = path});
}

static void assert_every_cut_is_refused(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    for (off_t size = status.st_size - 1; size >= 0; size--) {
        assert_int_equal(truncate(path, size), 0);
        assert_false(load_map(path));
        assert_contains(fluence_report_error(report), path);
    }
}

/* Rows under 8 wide are stored plainly, and others in runs. */
static void hdr_is_read_whole_or_not_at_all(void **state) {
    (void)state;
    Vec3 texels[16 * 4] = {{1, 0.5f, 0.25f}, {131072, 65536, 0}};
    for (int width = 4; width <= 16; width += 12) {
        texels[4 * width - 1] = vec3(2, 4, 8);
        assert_true(stbi_write_hdr("sky.hdr", width, 4, 3, &texels->x));
        assert_true(load_map("sky.hdr"));
        assert_true(scene->environment.width == (uint32_t)width && scene->environment.height == 4);
        assert_memory_equal(scene->environment.texels, texels, 4 * width * sizeof *texels);
        assert_every_cut_is_refused("sky.hdr");
    }
}

static void hdr_agrees_with_an_independent_reader(void **state) {
    (void)state;
    enum {
        WIDTH = 300,
        HEIGHT = 70
    };
    static float values[3 * WIDTH * HEIGHT];
    for (int i = 0; i < 3 * WIDTH * HEIGHT; i++)
        values[i] = i / 700 % 2 ? 0.5f : ldexpf((float)(i * 37 % 251), i / 3 % 200 - 100);
    assert_true(stbi_write_hdr("sky.hdr", WIDTH, HEIGHT, 3, values));
    int width = 0, height = 0;
    float *expected = stbi_loadf("sky.hdr", &width, &height, NULL, 3);
    assert_true(load_map("sky.hdr"));
    assert_memory_equal(scene->environment.texels, expected, sizeof values);
    stbi_image_free(expected);
}

#define HDR_START "#?RADIANCE\n\n-Y 2 +X 8\n"
#define FLAT_ROW "\x80@ \x81\x80@ \x81\x80@ \x81\x80@ \x81\x80@ \x81\x80@ \x81\x80@ \x81\x80@ \x82"
#define load_hdr(bytes) (fluence_write_file("sky.hdr", bytes, sizeof(bytes) - 1, report) && load_map("sky.hdr"))

static void each_hdr_row_has_its_own_form_and_must_add_up(void **state) {
    (void)state;
    assert_true(load_sky((fluence_environment){0}));
    assert_true(load_hdr(HDR_START FLAT_ROW "\2\2\0\10\x88\x80\x87@\1 \0\x88\0\x88\x81"));
    assert_color(scene->environment.texels[7], 2, 1, 0.5f);
    assert_color(scene->environment.texels[14], 1, 0.5f, 0);
    assert_color(scene->environment.texels[15], 1, 0.25f, 0);
    assert_false(load_hdr(HDR_START FLAT_ROW "\2\2\0\10\x89\x80\x87@\x88 \x88\x81"));
    assert_contains(fluence_report_error(report), "row 1 is damaged");
    assert_false(load_hdr(HDR_START FLAT_ROW "\2\2\0\11\x88\x80\x88@\x88 \x88\x81"));
    assert_contains(fluence_report_error(report), "row 1 is damaged");
    assert_false(load_hdr("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 8\n" FLAT_ROW));
    assert_contains(fluence_report_error(report), "XYZE");
    assert_false(load_hdr("#?RADIANCE\n\n+Y 1 +X 8\n" FLAT_ROW));
    assert_contains(fluence_report_error(report), "-Y +X order");
    assert_false(load_hdr("#?RADIANCE\n\n-Y 1 +X 99999999999999999999\n" FLAT_ROW));
    assert_contains(fluence_report_error(report), "each side");
}

static void exr_data_lands_in_its_display_window(void **state) {
    (void)state;
    const float values[] = {1, 2, 3, 4, 5, 1e6f};
    exr_sample_write("sky.exr", CHANNELS("R", "G", "B"), values, 1);
    assert_true(load_map("sky.exr"));
    const Vec3 expected[8] = {[5] = {1, 3, 5}, [6] = {2, 4, 1e6f}};
    assert_true(scene->environment.width == 4 && scene->environment.height == 2);
    assert_memory_equal(scene->environment.texels, expected, sizeof expected);
    assert_int_equal(fluence_report_message_count(report), 0);
    assert_every_cut_is_refused("sky.exr");

    exr_sample_write("sky.exr", CHANNELS("View.Combined.R", "View.Combined.G", "View.Combined.B"), values, -1);
    assert_true(load_map("sky.exr"));
    const Vec3 cropped[8] = {[4] = {2, 4, 1e6f}};
    assert_memory_equal(scene->environment.texels, cropped, sizeof cropped);
}

static void exr_luminance_becomes_rgb(void **state) {
    (void)state;
    exr_sample_write("grey.exr", CHANNELS("Y"), (const float[]){2, 3}, 2);
    assert_true(load_map("grey.exr"));
    assert_color(scene->environment.texels[7], 3, 3, 3);
    exr_sample_write_chroma("chroma.exr", 1, 0.5f, 0.25f);
    assert_true(load_map("chroma.exr"));
    assert_near(vec3_length(vec3_sub(scene->environment.texels[7], vec3(1, 0.5f, 0.25f))), 0, 0.02);
    exr_sample_write("depth.exr", CHANNELS("Z"), (const float[]){2, 3}, 2);
    assert_false(load_map("depth.exr"));
    assert_contains(fluence_report_error(report), "channels");
}

static void bad_texels_are_replaced_with_a_warning(void **state) {
    (void)state;
    exr_sample_write("sky.exr", CHANNELS("R", "G", "B"), (const float[]){NAN, 1, INFINITY, 2, 7, -3}, 0);
    assert_true(load_map("sky.exr"));
    assert_color(scene->environment.texels[4], 0, 0, 7);
    assert_color(scene->environment.texels[5], 1, 2, 0);
    assert_contains(message("environment-bad-texels"), "sky.exr: 3 ");
}

static void other_files_and_bad_values_are_refused(void **state) {
    (void)state;
    workspace_write("huge.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 9000 +X 9000\nabcd");
    assert_false(load_map("huge.hdr"));
    assert_contains(fluence_report_error(report), "cut short");
    workspace_write("sky.png", "\x89PNG");
    assert_false(load_map("sky.png"));
    assert_contains(fluence_report_error(report), "must be a Radiance");
    assert_false(load_map("absent.hdr"));
    assert_false(load_map(NULL));
    assert_false(load_sky((fluence_environment){FLUENCE_ENVIRONMENT_COLOR, .color = {1, NAN, 1}}));
    assert_false(load_sky((fluence_environment){.has_strength = true, .strength = -1}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        loading_test(hdr_is_read_whole_or_not_at_all),
        loading_test(hdr_agrees_with_an_independent_reader),
        loading_test(each_hdr_row_has_its_own_form_and_must_add_up),
        loading_test(exr_data_lands_in_its_display_window),
        loading_test(exr_luminance_becomes_rgb),
        loading_test(bad_texels_are_replaced_with_a_warning),
        loading_test(other_files_and_bad_values_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
