#include "import/image.h"

#include "import/ktx2.h"
#include "import/limits.h"
#include "import/marks.h"
#include "import/png_stream.h"
#include "import/png_truecolor.h"

#include <errno.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>
#include <spng.h>
#include <webp/decode.h>

enum {
    /* The most texels that a byte of file can hold. A header that claims more is refused before allocating. */
    PNG_TEXELS_PER_BYTE = 8 * 1032, /* One bit each, at deflate's best ratio. */
    JPEG_TEXELS_PER_BYTE = 8 * 128, /* Under one bit for each 8x8 block. */
    WEBP_TEXELS_PER_BYTE = 1 << 28, /* A flat image of any size is a few bytes. */
    KTX2_TEXELS_PER_BYTE = 1 << 16, /* A flat image under Zstandard. */
};

typedef struct Decoding {
    Bytes file;
    size_t file_size; /* More than `file` holds, where only the header is read. */
    SceneImage image;
    bool is_too_large;
    char *problem;
    Arena *arena; /* NULL to stop at the size. */
    Report *report;
} Decoding;

static bool refuse(Decoding *decoding, const char *format_name, const char *cause) {
    snprintf(decoding->problem, IMAGE_PROBLEM_SIZE, "damaged %s: %s", format_name, cause);
    return false;
}

static size_t row_size(const SceneImage *image) {
    return (size_t)image->width * (image->sixteen_bit ? 8 : 4);
}

static uint8_t *allocate_texels(Decoding *decoding, SceneImage shape, uint64_t texels_per_byte) {
    if ((uint64_t)shape.width * shape.height / texels_per_byte > decoding->file_size) {
        snprintf(decoding->problem, IMAGE_PROBLEM_SIZE, "its %zu bytes cannot hold the %ux%u that it declares",
                 decoding->file_size, shape.width, shape.height);
        return NULL;
    }
    decoding->is_too_large = uint_max(shape.width, shape.height) > FLUENCE_MAX_IMAGE_SIDE;
    if (decoding->is_too_large) {
        snprintf(decoding->problem, IMAGE_PROBLEM_SIZE, "it is %ux%u, and the limit is %d a side", shape.width,
                 shape.height, FLUENCE_MAX_IMAGE_SIDE);
        return NULL;
    }
    decoding->image = shape;
    if (!decoding->arena)
        return NULL;
    uint8_t *texels =
        arena_allocate(decoding->arena, shape.height, row_size(&shape) + PNG_SPARE_BYTES, decoding->report);
    if (!texels)
        snprintf(decoding->problem, IMAGE_PROBLEM_SIZE, "out of memory");
    decoding->image.texels = texels;
    return texels;
}

/* ---- PNG ---- */

static bool read_png(Decoding *decoding, spng_ctx *png) {
    struct spng_ihdr header;
    PngStream stream = {.file = decoding->file};
    int error = spng_set_png_stream(png, png_stream_read, &stream);
    if (!error)
        error = spng_get_ihdr(png, &header);
    if (error)
        return refuse(decoding, "PNG", spng_strerror(error));

    SceneImage shape = {header.width, header.height, header.bit_depth == 16, NULL};
    uint8_t *texels = allocate_texels(decoding, shape, PNG_TEXELS_PER_BYTE);
    if (!texels)
        return false;
    bool has_alpha = header.color_type == SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
    if ((has_alpha || header.color_type == SPNG_COLOR_TYPE_TRUECOLOR) && header.bit_depth == 8 &&
        !header.interlace_method &&
        png_read_truecolor(decoding->file, shape.width, shape.height, 3 + has_alpha, texels))
        return true;
    error = spng_decode_image(png, texels, row_size(&shape) * shape.height,
                              shape.sixteen_bit ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
    /* The last chunk of rows has its CRC checked only on reading past it. Nothing else that follows matters. */
    if (!error && spng_decode_chunks(png) == SPNG_ECHUNK_CRC)
        error = SPNG_ECHUNK_CRC;
    return !error || refuse(decoding, "PNG", spng_strerror(error));
}

static bool decode_png(Decoding *decoding) {
    /* The chunks' CRCs already cover the data. */
    spng_ctx *png = spng_ctx_new(SPNG_CTX_IGNORE_ADLER32);
    bool ok = png ? read_png(decoding, png) : decoding->arena && report_fail(decoding->report, "out of memory");
    spng_ctx_free(png);
    return ok;
}

/* ---- JPEG ---- */

typedef struct JpegReader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
} JpegReader;

static void on_jpeg_error(j_common_ptr jpeg) {
    longjmp(((JpegReader *)jpeg)->escape, 1);
}

/* Cameras leave harmless oddities in their files, but missing data would come out as grey. */
static void on_jpeg_message(j_common_ptr jpeg, int level) {
    if (level < 0 && (jpeg->err->msg_code == JWRN_JPEG_EOF || jpeg->err->msg_code == JWRN_HIT_MARKER))
        on_jpeg_error(jpeg);
}

/* Adobe's files, which are nearly all that exist, store 255 minus the ink. */
static void cmyk_to_rgba(uint8_t *texel, uint32_t count, bool inverted) {
    unsigned flip = inverted ? 0 : 255;
    for (uint32_t i = 0; i < count; i++, texel += 4) {
        for (int channel = 0; channel < 3; channel++)
            texel[channel] = (uint8_t)(((texel[channel] ^ flip) * (texel[3] ^ flip) + 127) / 255);
        texel[3] = 255;
    }
}

/* Counts up to the end of the image, which a video or other pictures may follow. */
static int count_scans(const struct jpeg_source_mgr *first_scan) {
    enum {
        FIRST_SEGMENT = 0xc0,
        START_OF_IMAGE = 0xd8,
        START_OF_SCAN = 0xda
    };
    const uint8_t *bytes = first_scan->next_input_byte;
    int count = 1;
    for (size_t i = 0; i + 3 < first_scan->bytes_in_buffer && count <= MAX_JPEG_SCANS; i++) {
        uint8_t marker = bytes[i] == UINT8_MAX ? bytes[i + 1] : 0;
        if (marker == JPEG_EOI)
            break;
        count += marker == START_OF_SCAN;
        bool has_length =
            (marker >= FIRST_SEGMENT && marker < JPEG_RST0) || (marker > START_OF_IMAGE && marker < UINT8_MAX);
        if (has_length)
            i += 1 + (size_t)(bytes[i + 2] << 8 | bytes[i + 3]);
    }
    return count;
}

static bool read_jpeg(Decoding *decoding, struct jpeg_decompress_struct *jpeg) {
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, decoding->file.data, decoding->file.size);
    jpeg_read_header(jpeg, TRUE);
    if (decoding->arena && jpeg_has_multiple_scans(jpeg) && count_scans(jpeg->src) > MAX_JPEG_SCANS) {
        snprintf(decoding->problem, IMAGE_PROBLEM_SIZE, "its scans are past the limit of %d", MAX_JPEG_SCANS);
        return false;
    }
    SceneImage shape = {jpeg->image_width, jpeg->image_height, false, NULL};
    uint8_t *texels = allocate_texels(decoding, shape, JPEG_TEXELS_PER_BYTE);
    if (!texels)
        return false;

    bool cmyk = jpeg->num_components == 4;
    jpeg->out_color_space = cmyk ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < shape.height) {
        uint8_t *row = texels + jpeg->output_scanline * row_size(&shape);
        jpeg_read_scanlines(jpeg, &row, 1);
        if (cmyk)
            cmyk_to_rgba(row, shape.width, jpeg->saw_Adobe_marker);
    }
    return true;
}

static bool try_read_jpeg(Decoding *decoding, JpegReader *reader) {
    if (setjmp(reader->escape) == 0)
        return read_jpeg(decoding, &reader->jpeg);
    char cause[JMSG_LENGTH_MAX];
    reader->errors.format_message((j_common_ptr)&reader->jpeg, cause);
    return refuse(decoding, "JPEG", cause);
}

static bool decode_jpeg(Decoding *decoding) {
    JpegReader reader = {0};
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = on_jpeg_error;
    reader.errors.emit_message = on_jpeg_message;
    bool ok = try_read_jpeg(decoding, &reader);
    jpeg_destroy_decompress(&reader.jpeg);
    return ok;
}

/* ---- WebP ---- */

static bool decode_webp(Decoding *decoding) {
    Bytes file = decoding->file;
    int width = 0, height = 0;
    if (!WebPGetInfo(file.data, file.size, &width, &height))
        return refuse(decoding, "WebP", "the header cannot be read");
    SceneImage shape = {(uint32_t)width, (uint32_t)height, false, NULL};
    uint8_t *texels = allocate_texels(decoding, shape, WEBP_TEXELS_PER_BYTE);
    if (!texels)
        return false;
    return WebPDecodeRGBAInto(file.data, file.size, texels, row_size(&shape) * shape.height, (int)row_size(&shape)) ||
           refuse(decoding, "WebP", "it is cut short, corrupt or animated");
}

/* ---- KTX2 ---- */

#if FLUENCE_HAS_KTX
static bool decode_ktx2(Decoding *decoding) {
    Ktx2 *ktx = NULL;
    SceneImage shape = {0};
    const char *cause = ktx2_open(decoding->file, &ktx, &shape.width, &shape.height);
    uint8_t *texels = cause ? NULL : allocate_texels(decoding, shape, KTX2_TEXELS_PER_BYTE);
    if (texels)
        cause = ktx2_read(ktx, texels);
    ktx2_close(ktx);
    return cause ? refuse(decoding, "or unsupported KTX2", cause) : texels != NULL;
}
#else
static bool decode_ktx2(Decoding *decoding) {
    snprintf(decoding->problem, IMAGE_PROBLEM_SIZE, "KTX2 needs a build with libktx; convert it to PNG, JPEG or WebP");
    return false;
}
#endif

static bool decode_by_mark(Decoding *decoding) {
    Bytes file = decoding->file;
    if (bytes_have_mark(file, 0, "\x89PNG"))
        return decode_png(decoding);
    if (bytes_have_mark(file, 0, "\xff\xd8"))
        return decode_jpeg(decoding);
    if (bytes_have_mark(file, 0, "RIFF") && bytes_have_mark(file, 8, "WEBP"))
        return decode_webp(decoding);
    if (bytes_have_mark(file, 1, "KTX 20"))
        return decode_ktx2(decoding);
    snprintf(decoding->problem, IMAGE_PROBLEM_SIZE, "it is not a PNG, JPEG, WebP or KTX2 image");
    return false;
}

bool image_decode(Bytes file, SceneImage *image, char problem[IMAGE_PROBLEM_SIZE], Arena *arena, Report *report) {
    problem[0] = '\0';
    Decoding decoding = {file, file.size, .problem = problem, .arena = arena, .report = report};
    errno = 0; /* The decoders report a lack of memory as damage, which would only be a warning. */
    bool ok = decode_by_mark(&decoding);
    if (!ok && errno == ENOMEM)
        report_set_error(report, "out of memory while decoding an image");
    *image = ok ? decoding.image : (SceneImage){0};
    return ok;
}

bool image_measure(Bytes head, size_t file_size, uint64_t *texel_count, char problem[IMAGE_PROBLEM_SIZE]) {
    problem[0] = '\0';
    Decoding decoding = {head, file_size, .problem = problem};
    decode_by_mark(&decoding);
    *texel_count = (uint64_t)decoding.image.width * decoding.image.height;
    return !decoding.is_too_large;
}
