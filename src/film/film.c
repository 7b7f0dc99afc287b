#include "film/film.h"

#include "base/output_file.h"
#include "base/threads.h"
#include "film/encoder.h"
#include "kernel/view_transform.h"

#include <webp/encode.h>

static const uint32_t KERNEL_VIEWS[] = {[FLUENCE_VIEW_DEFAULT] = VIEW_AGX_PUNCHY,
                                        [FLUENCE_VIEW_AGX_PUNCHY] = VIEW_AGX_PUNCHY,
                                        [FLUENCE_VIEW_AGX] = VIEW_AGX,
                                        [FLUENCE_VIEW_ACES] = VIEW_ACES,
                                        [FLUENCE_VIEW_ACES_HILL] = VIEW_ACES_HILL,
                                        [FLUENCE_VIEW_NEUTRAL] = VIEW_NEUTRAL,
                                        [FLUENCE_VIEW_SRGB] = VIEW_SRGB,
                                        [FLUENCE_VIEW_NONE] = VIEW_NONE};

typedef struct Format {
    const char *extension;
    Encoder *encode;
    bool linear;
} Format;

/* A name with no extension, such as /dev/stdout, gets a PNG. */
static const Format FORMATS[] = {
    {".png", encode_png, false},   {".jpg", encode_jpeg, false}, {".jpeg", encode_jpeg, false},
    {".webp", encode_webp, false}, {".exr", encode_exr, true},   {".hdr", encode_hdr, true},
    {".pfm", encode_pfm, true},    {"", encode_png, false},
};

static const Format *find_format(const char *path) {
    for (size_t i = 0; i < sizeof FORMATS / sizeof *FORMATS; i++)
        if (path_has_extension(path, FORMATS[i].extension))
            return &FORMATS[i];
    return NULL;
}

bool fluence_is_image_path(const char *path) {
    return *path_extension(path) && find_format(path);
}

bool film_is_linear(const char *path) {
    const Format *format = find_format(path);
    return format && format->linear;
}

typedef struct Development {
    const Picture *picture;
    uint32_t view_transform;
    float exposure;
    uint8_t *levels;
} Development;

static bool develop_rows(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Development job = *(const Development *)context;
    const float *pixels = job.picture->pixels;
    size_t row_size = (size_t)job.picture->width * 3;
    for (size_t i = begin * row_size; i < end * row_size; i += 3) {
        Vec3 light = vec3_scale(vec3(pixels[i], pixels[i + 1], pixels[i + 2]), job.exposure);
        Vec3 shown = view_transform_apply(job.view_transform, light);
        job.levels[i] = view_quantize(shown.x);
        job.levels[i + 1] = view_quantize(shown.y);
        job.levels[i + 2] = view_quantize(shown.z);
    }
    return true;
}

static bool develop(Encoding *encoding, fluence_view_transform view_transform, float exposure) {
    const Picture *picture = encoding->picture;
    uint8_t *levels = arena_allocate(&encoding->arena, (size_t)picture->width * picture->height, 3, encoding->report);
    Development job = {picture, KERNEL_VIEWS[view_transform], exposure, levels};
    encoding->levels = levels;
    return levels &&
           parallel_for(encoding->threads, picture->height, encoding_rows_per_task(encoding), develop_rows, &job);
}

bool film_check(const char *path, uint32_t width, uint32_t height, Report *report) {
    const Format *format = find_format(path);
    if (!format)
        return report_fail(report, "%s: the extension is not .png, .jpg, .webp, .exr, .hdr or .pfm", path);
    return format->encode != encode_webp || uint_max(width, height) <= WEBP_MAX_DIMENSION ||
           report_fail(report, "%s: a WebP holds at most %d pixels a side, not %ux%u", path, WEBP_MAX_DIMENSION, width,
                       height);
}

bool film_write(const Picture *picture, const char *path, fluence_view_transform view_transform, float exposure,
                uint32_t threads, Report *report) {
    if (!film_check(path, picture->width, picture->height, report))
        return false;
    if ((unsigned)view_transform > FLUENCE_VIEW_NONE)
        return report_fail(report, "%s: there is no view transform of kind %d", path, (int)view_transform);

    const Format *format = find_format(path);
    Encoding encoding = {.picture = picture, .threads = thread_count(threads), .path = path, .report = report};
    bool ok = (format->linear || develop(&encoding, view_transform, exposure)) && format->encode(&encoding) &&
              output_file_write(path, encoding.parts, encoding.part_count, report);
    arena_release(&encoding.arena);
    return ok;
}
