#include "import/image.h"
#include "import/png_filters.h"
#include "import/png_stream.h"
#include "import/png_truecolor.h"
#include "support/test.h"

#include <spng.h>
#include <stdlib.h>
#include <turbojpeg.h>
#include <webp/encode.h>

static Arena arena;
static Report *report;

static int set_up(void **state) {
    (void)state;
    report = fluence_report_create(true);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    arena_release(&arena);
    fluence_report_destroy(report);
    return 0;
}

/* Moves an encoder's output into the arena. */
static Bytes keep(void *data, size_t size, void (*release)(void *)) {
    assert_non_null(data);
    Bytes kept = {memcpy(ARENA_NEW(&arena, uint8_t, size, report), data, size), size};
    release(data);
    return kept;
}

static SceneImage decode(Bytes file) {
    SceneImage image;
    char problem[IMAGE_PROBLEM_SIZE];
    if (!image_decode(file, &image, problem, &arena, report))
        fail_msg("%s", problem);
    return image;
}

static void assert_refused(Bytes file, const char *cause) {
    SceneImage image;
    char problem[IMAGE_PROBLEM_SIZE];
    assert_false(image_decode(file, &image, problem, &arena, report));
    assert_contains(problem, cause);
    assert_null(fluence_report_error(report));
}

typedef struct PngForm {
    uint8_t color_type, bit_depth;
    uint16_t stored[8]; /* Two texels, as bytes or, at 16 bits, as words. */
    struct spng_trns transparency;
    uint16_t expected[8];
} PngForm;

static Bytes encode_png(const PngForm *form, bool interlaced) {
    static const size_t CHANNELS[] = {[0] = 1, [2] = 3, [3] = 1, [4] = 2, [6] = 4};
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(png, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_ihdr(png, &(struct spng_ihdr){2, 1, form->bit_depth, form->color_type, .interlace_method = interlaced});
    spng_set_gama(png, 0.3);
    if (form->color_type == SPNG_COLOR_TYPE_INDEXED)
        spng_set_plte(png, &(struct spng_plte){2, {{10, 20, 30, 0}, {40, 50, 60, 0}}});
    struct spng_trns transparency = form->transparency;
    if (transparency.gray || transparency.red || transparency.n_type3_entries)
        assert_int_equal(spng_set_trns(png, &transparency), 0);

    uint8_t bytes[8];
    for (int i = 0; i < 8; i++)
        bytes[i] = (uint8_t)form->stored[i];
    size_t size = (2 * CHANNELS[form->color_type] * form->bit_depth + 7) / 8;
    const void *row = form->bit_depth == 16 ? (const void *)form->stored : bytes;
    int error = spng_encode_image(png, row, size, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    assert_int_equal(error, 0);
    void *data = spng_get_png_buffer(png, &size, &error);
    spng_ctx_free(png);
    return keep(data, size, free);
}

static const PngForm PNG_FORMS[] = {
    {6, 8, {1, 2, 3, 0, 5, 6, 7, 128}, {0}, {1, 2, 3, 0, 5, 6, 7, 128}},
    {2, 8, {1, 2, 3, 4, 5, 6}, {.red = 4, .green = 5, .blue = 6}, {1, 2, 3, 255, 4, 5, 6, 0}},
    {0, 1, {0x80}, {0}, {255, 255, 255, 255, 0, 0, 0, 255}},
    {0, 2, {0x60}, {.gray = 2}, {85, 85, 85, 255, 170, 170, 170, 0}},
    {0, 4, {0x1e}, {0}, {17, 17, 17, 255, 238, 238, 238, 255}},
    {4, 8, {128, 9, 7, 200}, {0}, {128, 128, 128, 9, 7, 7, 7, 200}},
    {3, 4, {0x10}, {.n_type3_entries = 1, .type3_alpha = {77}}, {40, 50, 60, 255, 10, 20, 30, 77}},
    {0, 16, {258, 40000}, {.gray = 40000}, {258, 258, 258, 65535, 40000, 40000, 40000, 0}},
    {2, 16, {1, 256, 513, 4, 5, 65534}, {0}, {1, 256, 513, 65535, 4, 5, 65534, 65535}},
};

static void every_png_form_gives_its_rgba_twin(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * (sizeof PNG_FORMS / sizeof *PNG_FORMS); i++) {
        const PngForm *form = &PNG_FORMS[i / 2];
        SceneImage image = decode(encode_png(form, i % 2));
        assert_true(image.width == 2 && image.height == 1 && image.sixteen_bit == (form->bit_depth == 16));
        for (int c = 0; c < 8; c++)
            assert_int_equal(image.sixteen_bit ? ((const uint16_t *)image.texels)[c]
                                               : ((const uint8_t *)image.texels)[c],
                             form->expected[c]);
    }
}

/* Rows of few levels, so that the Paeth filter meets every kind of tie, and then of noise. */
static void assert_png_round_trip(uint32_t width, uint32_t height, uint32_t channels, int filters) {
    size_t count = (size_t)width * height, size = 0;
    uint8_t *stored = ARENA_NEW(&arena, uint8_t, count * channels, report);
    for (uint32_t i = 0, noise = 1; i < count * channels; i++) {
        noise = noise * 1664525 + 1013904223;
        stored[i] = (uint8_t)(noise >> (i < count * channels / 2 ? 29 : 24));
    }
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(png, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_option(png, SPNG_FILTER_CHOICE, filters);
    spng_set_ihdr(png, &(struct spng_ihdr){width, height, 8, .color_type = channels == 3 ? 2 : 6});
    int error = spng_encode_image(png, stored, count * channels, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    void *data = spng_get_png_buffer(png, &size, &error);
    spng_ctx_free(png);
    Bytes file = keep(data, size, free);

    uint8_t *texels = test_malloc(4 * count + (size_t)PNG_SPARE_BYTES * height);
    assert_true(png_read_truecolor(file, width, height, channels, texels));
    for (size_t i = 0; i < 4 * count; i++)
        assert_int_equal(texels[i], i % 4 < channels ? stored[i / 4 * channels + i % 4] : 255);
    test_free(texels);
    ((uint8_t *)file.data)[size - 24] ^= 1; /* Within the last of the compressed rows. */
    assert_refused(file, "damaged PNG");
}

/* The sizes lie about the edges of bands and tiles. The largest takes several chunks. */
static void every_png_filter_is_undone(void **state) {
    (void)state;
    const uint32_t sides[] = {1, 2, 63, 64, 65, 131};
    for (uint32_t size = 0; size < 6 * 6; size++)
        for (uint32_t channels = 3; channels <= 4; channels++) {
            for (int filter = SPNG_FILTER_CHOICE_NONE; filter <= SPNG_FILTER_CHOICE_PAETH; filter *= 2)
                assert_png_round_trip(sides[size % 6], sides[size / 6], channels, filter);
            assert_png_round_trip(sides[size % 6], sides[size / 6], channels, SPNG_FILTER_CHOICE_ALL);
        }
}

/* As the format defines it. */
static int paeth(int left, int above, int corner) {
    int guess = left + above - corner;
    if (abs(guess - left) <= abs(guess - above) && abs(guess - left) <= abs(guess - corner))
        return left;
    return abs(guess - above) <= abs(guess - corner) ? above : corner;
}

/* Odd texels have no residual, so they show the prediction from the even texel before them. */
static void paeth_is_right_for_all_neighbours(void **state) {
    (void)state;
    enum {
        WIDTH = 2 * 256 / 4
    };
    uint8_t filtered[4 * WIDTH + 2] = {4}, above[4 * WIDTH], texels[4 * WIDTH];
    for (int pair = 0; pair < 256 * 256; pair++) {
        int top = pair / 256, corner = pair % 256;
        for (int i = 0; i < 4 * WIDTH; i++)
            above[i] = (uint8_t)(i / 4 % 2 ? top : corner);
        uint8_t expected[4 * WIDTH];
        for (int i = 0; i < 4 * WIDTH; i++) {
            int predicted = i < 4 ? above[i] : paeth(expected[i - 4], above[i], above[i - 4]);
            expected[i] = (uint8_t)(i / 4 % 2 ? predicted : i / 8 * 4 + i % 4);
            filtered[1 + i] = (uint8_t)(expected[i] - predicted);
        }
        png_unfilter((PngBand){filtered, above, texels, WIDTH, 1, 4});
        assert_memory_equal(texels, expected, sizeof expected);
    }
}

static void release_jpeg(void *data) {
    tjFree(data);
}

static Bytes encode_jpeg(const uint8_t color[4], int layout, int sampling, int flags) {
    uint8_t texels[32 * 16][4];
    for (int i = 0; i < 32 * 16; i++)
        memcpy(texels[i], color, 4);
    tjhandle encoder = tjInitCompress();
    uint8_t *data = NULL;
    unsigned long size = 0;
    assert_int_equal(tjCompress2(encoder, *texels, 32, 0, 16, layout, &data, &size, sampling, 100, flags), 0);
    tjDestroy(encoder);
    return keep(data, size, release_jpeg);
}

static void assert_flat_color(Bytes file, int red, int green, int blue) {
    SceneImage image = decode(file);
    assert_true(image.width == 32 && image.height == 16 && !image.sixteen_bit);
    const uint8_t *texels = image.texels;
    const int expected[4] = {red, green, blue, 255};
    for (int i = 0; i < 32 * 16 * 4; i++)
        assert_near(texels[i], expected[i % 4], i % 4 == 3 ? 0 : 2);
}

static void every_jpeg_form_gives_its_colour(void **state) {
    (void)state;
    const uint8_t color[4] = {200, 100, 50, 128};
    assert_flat_color(encode_jpeg(color, TJPF_RGBX, TJSAMP_420, 0), 200, 100, 50);
    assert_flat_color(encode_jpeg(color, TJPF_RGBX, TJSAMP_444, TJFLAG_PROGRESSIVE), 200, 100, 50);
    assert_flat_color(encode_jpeg(color, TJPF_RGBX, TJSAMP_GRAY, 0), 124, 124, 124);
    assert_flat_color(encode_jpeg(color, TJPF_CMYK, TJSAMP_444, 0), 100, 50, 25);
}

static void a_jpeg_is_not_turned_by_its_exif(void **state) {
    (void)state;
    /* The start mark, then one tag: Orientation 6, a quarter turn. */
    static const char EXIF[] = "\xff\xd8\xff\xe1\0\x22"
                               "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    Bytes jpeg = encode_jpeg((const uint8_t[]){200, 100, 50, 0}, TJPF_RGBX, TJSAMP_444, 0);
    size_t size = sizeof EXIF - 1 + jpeg.size - 2;
    uint8_t *tagged = ARENA_NEW(&arena, uint8_t, size, report);
    memcpy(mempcpy(tagged, EXIF, sizeof EXIF - 1), jpeg.data + 2, jpeg.size - 2);
    assert_flat_color((Bytes){tagged, size}, 200, 100, 50);
}

static const uint8_t TWO_TEXELS[8] = {1, 2, 3, 255, 50, 60, 70, 128};

static Bytes encode_webp(void) {
    uint8_t *data = NULL;
    size_t size = WebPEncodeLosslessRGBA(TWO_TEXELS, 1, 2, 4, &data);
    return keep(data, size, WebPFree);
}

static void webp_keeps_straight_alpha(void **state) {
    (void)state;
    SceneImage image = decode(encode_webp());
    assert_true(image.width == 1 && image.height == 2);
    assert_memory_equal(image.texels, TWO_TEXELS, sizeof TWO_TEXELS);
}

/* Texts and profiles are compressed, and may expand a thousandfold. */
static void png_metadata_is_never_read(void **state) {
    (void)state;
    enum {
        AFTER_HEADER = 33
    };
    static const char CHUNKS[] = "\0\0\0\4zTXta\0\0xcrc!\0\0\0\4iCCPa\0\0xcrc!";
    const size_t added = sizeof CHUNKS - 1;
    Bytes plain = encode_png(PNG_FORMS, true);
    uint8_t *file = ARENA_NEW(&arena, uint8_t, plain.size + added, report);
    memcpy(mempcpy(mempcpy(file, plain.data, AFTER_HEADER), CHUNKS, added), plain.data + AFTER_HEADER,
           plain.size - AFTER_HEADER);
    assert_memory_equal(decode((Bytes){file, plain.size + added}).texels, decode(plain).texels, 8);

    uint8_t seen[AFTER_HEADER + 8];
    assert_int_equal(png_stream_read(NULL, &(PngStream){.file = {file, plain.size + added}}, seen, sizeof seen), 0);
    assert_memory_equal(seen + AFTER_HEADER + 4, "IDAT", 4);
    assert_refused((Bytes){file, AFTER_HEADER + added - 1}, "damaged PNG");
}

static void cut_and_foreign_files_are_refused(void **state) {
    (void)state;
    Bytes png = encode_png(PNG_FORMS, false), jpeg = encode_jpeg(TWO_TEXELS, TJPF_RGBX, TJSAMP_444, 0);
    Bytes webp = encode_webp();
    assert_refused((Bytes){png.data, png.size - 24}, "damaged PNG");
    assert_refused((Bytes){jpeg.data, jpeg.size - 8}, "damaged JPEG");
    assert_refused((Bytes){webp.data, webp.size - 8}, "damaged WebP");
    assert_refused((Bytes){(const uint8_t *)"GIF89a", 6}, "not a PNG");
    assert_refused((Bytes){(const uint8_t *)"", 0}, "not a PNG");
}

static void sizes_that_the_file_cannot_hold_are_refused(void **state) {
    (void)state;
    Bytes jpeg = encode_jpeg(TWO_TEXELS, TJPF_RGBX, TJSAMP_444, 0);
    uint8_t *frame = memmem(jpeg.data, jpeg.size, "\xff\xc0", 2);
    frame[5] = frame[7] = 0x70;
    assert_refused(jpeg, "cannot hold the 28704x28688");
    frame[5] = 0;
    frame[6] = 1;
    frame[7] = 0x80;
    assert_refused(jpeg, "limit is 32768");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_png_form_gives_its_rgba_twin),
        cmocka_unit_test(every_png_filter_is_undone),
        cmocka_unit_test(paeth_is_right_for_all_neighbours),
        cmocka_unit_test(every_jpeg_form_gives_its_colour),
        cmocka_unit_test(a_jpeg_is_not_turned_by_its_exif),
        cmocka_unit_test(webp_keeps_straight_alpha),
        cmocka_unit_test(png_metadata_is_never_read),
        cmocka_unit_test(cut_and_foreign_files_are_refused),
        cmocka_unit_test(sizes_that_the_file_cannot_hold_are_refused),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
