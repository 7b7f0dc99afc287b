/* The formats that hold linear light: OpenEXR, Radiance and PFM. */
#include "base/threads.h"
#include "film/encoder.h"
#include "film/exr_writer.h"
#include "kernel/vec.h"

bool encode_exr(Encoding *encoding) {
    const Picture *picture = encoding->picture;
    size_t capacity = exr_size_bound(picture);
    uint8_t *body = encoding_allocate_body(encoding, 1, capacity);
    if (!body)
        return false;
    char problem[256];
    encoding->parts[0].size = exr_write(picture, encoding->threads, body, capacity, problem, sizeof problem);
    return encoding->parts[0].size ||
           report_fail(encoding->report, "%s: cannot encode the EXR: %s", encoding->path, problem);
}

static bool set_header(Encoding *encoding, const char *text) {
    if (text)
        encoding->parts[0] = (Bytes){(const uint8_t *)text, strlen(text)};
    return text != NULL;
}

/* Three mantissas and their shared exponent. Rounded: stb's writer truncates, which loses half a step on average. */
static void pack_rgbe(const float light[3], uint8_t rgbe[4]) {
    const float smallest = 1e-32f, largest = 0x1.fep126f;
    Vec3 color = vec3_min(vec3_max(vec3(light[0], light[1], light[2]), vec3_all(0.0f)), vec3_all(largest));
    if (vec3_largest(color) < smallest)
        return;
    int exponent = 0;
    if (frexpf(vec3_largest(color), &exponent) * 256.0f >= 255.5f)
        exponent++;
    Vec3 mantissas = vec3_scale(color, ldexpf(256.0f, -exponent));
    rgbe[0] = (uint8_t)rintf(mantissas.x);
    rgbe[1] = (uint8_t)rintf(mantissas.y);
    rgbe[2] = (uint8_t)rintf(mantissas.z);
    rgbe[3] = (uint8_t)(exponent + 128);
}

typedef struct RgbeJob {
    const Picture *picture;
    uint8_t *rgbe; /* Zeroed. */
} RgbeJob;

static bool pack_rgbe_rows(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const RgbeJob *job = context;
    for (size_t i = begin * job->picture->width; i < end * job->picture->width; i++)
        pack_rgbe(job->picture->pixels + 3 * i, job->rgbe + 4 * i);
    return true;
}

/* Flat scanlines: noise leaves few runs to encode. */
bool encode_hdr(Encoding *encoding) {
    const Picture *picture = encoding->picture;
    RgbeJob job = {picture, encoding_allocate_body(encoding, 2, (size_t)picture->width * picture->height * 4)};
    return job.rgbe &&
           set_header(encoding, arena_format(&encoding->arena, encoding->report,
                                             "#?RADIANCE\n# %s\nFORMAT=32-bit_rle_rgbe\n\n-Y %u +X %u\n",
                                             encoding->comment, picture->height, picture->width)) &&
           parallel_for(encoding->threads, picture->height, encoding_rows_per_task(encoding), pack_rgbe_rows, &job);
}

/* Rows run from the bottom up, and the negative scale means little-endian. */
bool encode_pfm(Encoding *encoding) {
    static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "rows are written as they lie in memory");
    const Picture *picture = encoding->picture;
    if (!encoding_allocate_parts(encoding, 1 + (size_t)picture->height))
        return false;
    size_t row_floats = (size_t)picture->width * 3;
    for (size_t y = 0; y < picture->height; y++)
        encoding->parts[picture->height - y] =
            (Bytes){(const uint8_t *)(picture->pixels + y * row_floats), row_floats * sizeof(float)};
    return set_header(encoding, arena_format(&encoding->arena, encoding->report, "PF\n%u %u\n-1.0\n", picture->width,
                                             picture->height));
}
