#include "film/film.h"

#include "base/output_file.h"
#include "base/threads.h"
#include "film/encoder.h"

#include <webp/encode.h>

#define VIEW_NAME(name, value) [value] = (name),
static const char *const VIEW_NAMES[] = {FLUENCE_VIEW_TRANSFORMS(VIEW_NAME)};
static_assert(sizeof VIEW_NAMES / sizeof *VIEW_NAMES == FLUENCE_VIEW_NONE + 1, "one for each fluence_view_transform");

typedef struct Format {
    const char *extension;
    Encoder *encode;
    bool linear;
} Format;

/* A name with no extension, such as /dev/stdout, gets a PNG. */
static const Format FORMATS[] = {
    {".png", encode_png, false},   {".jpg", encode_jpeg, false}, {".jpeg", encode_jpeg, false},
    {".webp", encode_webp, false}, {".exr", encode_exr, true},   {".hdr", encode_hdr, true},
    {".pfm", encode_pfm, true},    {".npy", encode_npy, true},   {"", encode_png, false},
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

bool fluence_layers_go_beside(const char *image, const char *const *images, size_t count) {
    bool in_exr = false;
    for (size_t i = 0; i < count; i++)
        in_exr = in_exr || path_has_extension(images[i], ".exr");
    return !in_exr || path_has_extension(image, ".npy");
}

bool film_is_linear(const char *path) {
    const Format *format = find_format(path);
    return format && format->linear;
}

bool film_check(const char *path, uint32_t width, uint32_t height, Report *report) {
    const Format *format = find_format(path);
    if (!format)
        return report_fail(report, "%s: the extension is not .png, .jpg, .webp, .exr, .hdr, .pfm or .npy", path);
    return format->encode != encode_webp || uint_max(width, height) <= WEBP_MAX_DIMENSION ||
           report_fail(report, "%s: a WebP holds at most %d pixels a side, not %ux%u", path, WEBP_MAX_DIMENSION, width,
                       height);
}

static fluence_view_transform chosen_view(fluence_view_transform view_transform) {
    return view_transform == FLUENCE_VIEW_DEFAULT ? FLUENCE_VIEW_AGX_PUNCHY : view_transform;
}

static bool set_comment(Encoding *encoding, const Format *format, fluence_view_transform view_transform,
                        float exposure) {
    const char *settings = encoding->picture->settings ? encoding->picture->settings : "Fluence:";
    encoding->comment = format->linear ? settings
                                       : arena_format(&encoding->arena, encoding->report, "%s tonemap=%s exposure=%g",
                                                      settings, VIEW_NAMES[chosen_view(view_transform)], exposure);
    return encoding->comment != NULL;
}

/* Where the levels have no alpha, a transparent picture gets its backdrop, or else white. */
bool film_development(const uint8_t *backdrop, bool has_alpha, const char *path, fluence_view_transform view_transform,
                      float exposure, Development *development, Report *report) {
    const Format *format = path ? find_format(path) : NULL;
    bool keeps_alpha = has_alpha && !backdrop && !(format && format->encode == encode_jpeg);
    uint32_t kernel_view = chosen_view(view_transform) - FLUENCE_VIEW_AGX_PUNCHY;
    *development = (Development){kernel_view, exposure, keeps_alpha || !path ? 4 : 3, !keeps_alpha,
                                 backdrop ? levels_to_vec3(backdrop) : vec3_all(1)};
    return (unsigned)view_transform <= FLUENCE_VIEW_NONE ||
           report_fail(report, "there is no view transform of kind %d", (int)view_transform);
}

static bool develop_levels(Encoding *encoding, const Development *development) {
    const Picture *picture = encoding->picture;
    uint8_t *levels = arena_allocate(&encoding->arena, (size_t)picture->width * picture->height, encoding->channels,
                                     encoding->report);
    if (levels)
        film_develop(picture, development, encoding->threads, levels);
    encoding->levels = levels;
    return levels != NULL;
}

bool film_write(const Picture *picture, const char *path, fluence_view_transform view_transform, float exposure,
                uint32_t threads, Report *report) {
    Development development;
    if (!film_check(path, picture->width, picture->height, report) ||
        !film_development(picture->backdrop, picture->alpha != NULL, path, view_transform, exposure, &development,
                          report))
        return false;

    const Format *format = find_format(path);
    Picture shown = *picture;
    Encoding encoding = {.picture = &shown,
                         .levels = picture->levels,
                         .channels = picture->levels ? picture->level_channels : development.channels,
                         .threads = thread_count(threads),
                         .path = path,
                         .report = report};
    bool developed = format->linear
                         ? !picture->alpha || !picture->backdrop || develop_backdrop(&shown, &encoding.arena, report)
                         : picture->levels || develop_levels(&encoding, &development);
    bool ok = developed && set_comment(&encoding, format, view_transform, exposure) && format->encode(&encoding) &&
              output_file_write(path, encoding.parts, encoding.part_count, report);
    arena_release(&encoding.arena);
    return ok;
}
