/* Each format is read back by a decoder that shares no code with src/film. */
#include "base/file.h"
#include "film/film.h"
#include "support/workspace.h"

#include <openexr.h>
#include <spng.h>
#include <stb_image.h>
#include <webp/decode.h>

enum {
    WIDTH = 301, /* Several PNG strips, the last of them short. */
    HEIGHT = 130,
    VALUES = WIDTH * HEIGHT * 3,
};

static float pixels[VALUES];
static const Picture PICTURE = {WIDTH, HEIGHT, .pixels = pixels};

/* Whole 8-bit levels that do not compress. */
static void fill_with_noise(void) {
    uint32_t state = 1;
    for (size_t i = 0; i < VALUES; i++) {
        state = state * 1664525u + 1013904223u;
        pixels[i] = (float)(state >> 24) / 255.0f;
    }
}

static void fill_with_ramps(void) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            memcpy(&pixels[3 * (y * WIDTH + x)], (float[]){(float)x / WIDTH, (float)y / HEIGHT, 0.25f},
                   3 * sizeof(float));
}

static Bytes written(const Picture *picture, const char *path, float exposure, uint32_t threads) {
    Report *report = fluence_report_create(false);
    assert_true(film_write(picture, path, FLUENCE_VIEW_NONE, exposure, threads, report));
    fluence_report_destroy(report);
    Bytes file;
    assert_int_equal(file_map(path, &file), 0);
    return file;
}

static void assert_levels(const uint8_t *levels, size_t count, float exposure, double tolerance) {
    for (size_t i = 0; i < count; i++)
        assert_near(levels[i], 255.0f * fminf(exposure * pixels[i], 1.0f), tolerance);
}

static void assert_png_round_trip(uint32_t width, uint32_t height, float exposure) {
    Bytes file = written(&(Picture){width, height, .pixels = pixels}, "a.png", exposure, 3);
    spng_ctx *decoder = spng_ctx_new(0);
    spng_set_png_buffer(decoder, file.data, file.size);
    static uint8_t levels[VALUES];
    struct spng_ihdr header = {0};
    uint8_t intent = 0;
    assert_int_equal(spng_get_ihdr(decoder, &header), 0);
    assert_true(header.width == width && header.height == height);
    assert_int_equal(spng_get_srgb(decoder, &intent), 0);
    assert_int_equal(spng_decode_image(decoder, levels, sizeof levels, SPNG_FMT_RGB8, 0), 0);
    assert_int_equal(spng_decode_chunks(decoder), 0);
    assert_levels(levels, (size_t)width * height * 3, exposure, 0.501);
    spng_ctx_free(decoder);
    file_unmap(&file);
}

static void png_is_lossless_at_any_shape(void **state) {
    (void)state;
    fill_with_noise();
    assert_png_round_trip(WIDTH, HEIGHT, 1.0f);
    assert_png_round_trip(1, 1, 1.0f);
    assert_png_round_trip(1, FLUENCE_MAX_IMAGE_SIDE, 1.0f);
    assert_png_round_trip(FLUENCE_MAX_IMAGE_SIDE, 1, 1.0f);
    fill_with_ramps();
    assert_png_round_trip(WIDTH, HEIGHT, 1.7f);
}

static void jpeg_and_webp_are_close(void **state) {
    (void)state;
    fill_with_ramps();
    int width = 0, height = 0;
    Bytes file = written(&PICTURE, "a.JPEG", 1.0f, 0);
    uint8_t *levels = stbi_load_from_memory(file.data, (int)file.size, &width, &height, NULL, 3);
    assert_true(levels && width == WIDTH && height == HEIGHT);
    assert_levels(levels, VALUES, 1.0f, 6);
    stbi_image_free(levels);
    file_unmap(&file);

    file = written(&PICTURE, "a.webp", 1.0f, 0);
    levels = WebPDecodeRGB(file.data, file.size, &width, &height);
    assert_true(levels && width == WIDTH && height == HEIGHT);
    assert_levels(levels, VALUES, 1.0f, 8);
    WebPFree(levels);
    file_unmap(&file);
}

static void read_exr_block(exr_context_t reader, const exr_chunk_info_t *block, float *rows) {
    exr_decode_pipeline_t decoder = {0};
    assert_int_equal(exr_decoding_initialize(reader, 0, block, &decoder), 0);
    assert_int_equal(decoder.channel_count, 3);
    for (int i = 0; i < 3; i++) {
        exr_coding_channel_info_t *channel = &decoder.channels[i];
        assert_int_equal(channel->channel_name[0], "BGR"[i]);
        assert_int_equal(channel->data_type, EXR_PIXEL_FLOAT);
        channel->decode_to_ptr = (uint8_t *)(rows + 2 - i);
        channel->user_pixel_stride = 3 * sizeof(float);
        channel->user_line_stride = 3 * sizeof(float) * WIDTH;
    }
    assert_int_equal(exr_decoding_choose_default_routines(reader, 0, &decoder), 0);
    assert_int_equal(exr_decoding_run(reader, 0, &decoder), 0);
    exr_decoding_destroy(reader, &decoder);
}

static void exr_keeps_every_bit_and_ignores_exposure(void **state) {
    (void)state;
    fill_with_noise();
    pixels[7] = 1e20f;
    Bytes file = written(&PICTURE, "a.exr", 5.0f, 3);
    file_unmap(&file);
    static float found[VALUES];
    exr_context_t reader = NULL;
    assert_int_equal(exr_start_read(&reader, "a.exr", NULL), 0);
    exr_chunk_info_t block = {0};
    for (int y = 0; y < HEIGHT; y += block.height) {
        assert_int_equal(exr_read_scanline_chunk_info(reader, 0, y, &block), 0);
        read_exr_block(reader, &block, &found[3 * y * WIDTH]);
    }
    exr_finish(&reader);
    assert_memory_equal(found, pixels, sizeof pixels);
}

static void hdr_rounds_to_the_nearest_mantissa(void **state) {
    (void)state;
    fill_with_noise();
    memcpy(pixels, (float[]){0.9999f, 0.5f, 0.0f, 0.0f, 0.0f, 0.0f, 1e30f, 1e30f, 1.0f}, 9 * sizeof(float));
    Bytes file = written(&PICTURE, "a.hdr", 5.0f, 3);
    int width = 0, height = 0;
    float *found = stbi_loadf_from_memory(file.data, (int)file.size, &width, &height, NULL, 3);
    assert_true(found && width == WIDTH && height == HEIGHT);
    for (size_t i = 0; i < VALUES; i++) {
        const float *pixel = &pixels[i - i % 3];
        assert_near(found[i], pixels[i], fmaxf(fmaxf(pixel[0], pixel[1]), pixel[2]) / 255.0f);
    }
    stbi_image_free(found);
    file_unmap(&file);
}

static void pfm_runs_from_the_bottom_up(void **state) {
    (void)state;
    Bytes file = written(&(Picture){1, 2, .pixels = (float[]){1, 2, 3, 4, 5, 6}}, "a.pfm", 5.0f, 0);
    const char header[] = "PF\n1 2\n-1.0\n";
    const float rows[] = {4, 5, 6, 1, 2, 3};
    assert_int_equal(file.size, strlen(header) + sizeof rows);
    assert_memory_equal(file.data, header, strlen(header));
    assert_memory_equal(file.data + strlen(header), rows, sizeof rows);
    file_unmap(&file);
}

static void bytes_do_not_depend_on_threads(void **state) {
    (void)state;
    fill_with_noise();
    const char *const paths[] = {"a.png", "a.jpg", "a.webp", "a.exr", "a.hdr"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        Bytes one = written(&PICTURE, paths[i], 1.0f, 1), many = written(&PICTURE, paths[i], 1.0f, 5);
        assert_int_equal(one.size, many.size);
        assert_memory_equal(one.data, many.data, one.size);
        file_unmap(&one);
        file_unmap(&many);
    }
}

static void what_cannot_be_encoded_leaves_no_file(void **state) {
    (void)state;
    const char *const cases[][2] = {{"new/a.tiff", "a.tiff: the extension"}, {"new/a.webp", "16383"}};
    for (size_t i = 0; i < 2; i++) {
        Report *report = fluence_report_create(false);
        assert_false(
            film_write(&(Picture){16384, 1, .pixels = pixels}, cases[i][0], FLUENCE_VIEW_AGX, 1.0f, 0, report));
        assert_contains(fluence_report_error(report), cases[i][1]);
        fluence_report_destroy(report);
    }
    assert_int_equal(workspace_count("."), 0);
    assert_true(fluence_is_image_path("a.b/c.EXR") && film_is_linear("a.b/c.EXR"));
    assert_false(fluence_is_image_path("a.png/c") || film_is_linear("c.png"));
}

/* White at full, half and no coverage. */
static const Picture EDGE = {3, 1, (const float[]){1, 1, 1, 0.5f, 0.5f, 0.5f, 0, 0, 0},
                             .alpha = (const float[]){1, 0.5f, 0}, .settings = "Fluence: spp=7"};

static void assert_decodes_to(const Picture *picture, const char *path, int channels, const uint8_t *expected,
                              int tolerance) {
    Bytes file = written(picture, path, 1, 1);
    int width = 0, height = 0, found = 4;
    uint8_t *levels = path_has_extension(path, ".webp") ? WebPDecodeRGBA(file.data, file.size, &width, &height)
                                                        : stbi_load(path, &width, &height, &found, 0);
    assert_int_equal(found, channels);
    assert_non_null(levels);
    for (int i = 0; i < 3 * channels; i++)
        if (channels == 3 || i < 8 || i == 11) /* What has no alpha may have any colour. */
            assert_near(levels[i], expected[i], tolerance);
    free(levels);
    file_unmap(&file);
}

static void alpha_is_straight_and_a_backdrop_is_exact(void **state) {
    (void)state;
    const uint8_t straight[] = {255, 255, 255, 255, 255, 255, 255, 128, 0, 0, 0, 0};
    assert_decodes_to(&EDGE, "a.png", 4, straight, 0);
    assert_decodes_to(&EDGE, "a.webp", 4, straight, 2);
    assert_decodes_to(&EDGE, "a.jpg", 3, (uint8_t[]){255, 255, 255, 255, 255, 255, 255, 255, 255}, 1);
    Picture backed = EDGE;
    backed.backdrop = (uint8_t[]){1, 101, 253};
    assert_decodes_to(&backed, "b.png", 3, (uint8_t[]){255, 255, 255, 128, 178, 254, 1, 101, 253}, 0);
}

static void linear_files_are_premultiplied_and_decode_their_backdrop(void **state) {
    (void)state;
    const size_t header = 128;
    float values[12];
    Bytes file = written(&EDGE, "a.npy", 1, 1);
    assert_int_equal(file.size, header + sizeof values);
    assert_memory_equal(file.data + header, ((float[]){1, 1, 1, 1, 0.5f, 0.5f, 0.5f, 0.5f, 0, 0, 0, 0}), sizeof values);
    file_unmap(&file);

    Picture backed = EDGE;
    backed.backdrop = (uint8_t[]){0, 128, 255};
    file = written(&backed, "b.npy", 1, 1);
    assert_int_equal(file.size, header + sizeof(float[9]));
    memcpy(values, file.data + header, sizeof(float[9]));
    for (int i = 0; i < 6; i++)
        assert_near(values[3 + i], ((double[]){0.5, 0.60793, 1, 0, 0.21586, 1})[i], 1e-5);
    file_unmap(&file);
}

static void exr_holds_alpha_and_typed_layers(void **state) {
    (void)state;
    Picture picture = EDGE;
    picture.layers =
        (PictureLayer[]){{"node", "I", true, (uint32_t[]){7, 1 << 30, 0}}, {"uv", "UV", false, (float[6]){0}}};
    picture.layer_count = 2;
    Bytes file = written(&picture, "a.exr", 1, 1);
    file_unmap(&file);
    exr_context_t reader = NULL;
    const exr_attr_chlist_t *channels = NULL;
    assert_int_equal(exr_start_read(&reader, "a.exr", NULL), 0);
    assert_int_equal(exr_get_channels(reader, 0, &channels), 0);
    const char *const names[] = {"A", "B", "G", "R", "node.I", "uv.U", "uv.V"};
    assert_int_equal(channels->num_channels, 7);
    for (int i = 0; i < 7; i++) {
        assert_string_equal(channels->entries[i].name.str, names[i]);
        assert_int_equal(channels->entries[i].pixel_type, i == 4 ? EXR_PIXEL_UINT : EXR_PIXEL_FLOAT);
    }
    exr_finish(&reader);
}

static void files_carry_their_settings(void **state) {
    (void)state;
    const char *const paths[] = {"a.png", "a.jpg", "a.webp", "a.exr", "a.hdr"};
    for (int i = 0; i < 5; i++) {
        const char *line = film_is_linear(paths[i]) ? EDGE.settings : "Fluence: spp=7 tonemap=none exposure=2";
        Bytes file = written(&EDGE, paths[i], 2, 1);
        assert_non_null(memmem(file.data, file.size, line, strlen(line)));
        file_unmap(&file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        workspace_test(png_is_lossless_at_any_shape),
        workspace_test(jpeg_and_webp_are_close),
        workspace_test(exr_keeps_every_bit_and_ignores_exposure),
        workspace_test(hdr_rounds_to_the_nearest_mantissa),
        workspace_test(pfm_runs_from_the_bottom_up),
        workspace_test(alpha_is_straight_and_a_backdrop_is_exact),
        workspace_test(linear_files_are_premultiplied_and_decode_their_backdrop),
        workspace_test(exr_holds_alpha_and_typed_layers),
        workspace_test(files_carry_their_settings),
        workspace_test(bytes_do_not_depend_on_threads),
        workspace_test(what_cannot_be_encoded_leaves_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
