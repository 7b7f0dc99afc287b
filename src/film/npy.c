/* NumPy's .npy, version 1: the picture, and each of its layers beside it. */
#include "base/output_file.h"
#include "film/encoder.h"

#include <stdio.h>
#include <string.h>

enum {
    HEADER_SIZE = 128, /* A multiple of 64, so that the values are aligned. */
    MAGIC_SIZE = 10
};

/* Rows, columns and, if there are several, channels. */
static Bytes put_header(const Picture *picture, size_t channels, bool integers, char header[HEADER_SIZE]) {
    char last_axis[8] = "", fields[HEADER_SIZE];
    if (channels > 1)
        snprintf(last_axis, sizeof last_axis, ", %c", (char)('0' + channels));
    int length = snprintf(fields, sizeof fields, "{'descr': '<%c4', 'fortran_order': False, 'shape': (%u, %u%s)}",
                          integers ? 'u' : 'f', picture->height, picture->width, last_axis);
    const uint8_t magic[MAGIC_SIZE] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_SIZE - MAGIC_SIZE, 0};
    memset(header, ' ', HEADER_SIZE);
    memcpy(mempcpy(header, magic, MAGIC_SIZE), fields, (size_t)length);
    header[HEADER_SIZE - 1] = '\n';
    return (Bytes){(const uint8_t *)header, HEADER_SIZE};
}

bool encode_npy(Encoding *encoding) {
    const Picture *picture = encoding->picture;
    size_t count = (size_t)picture->width * picture->height, channels = picture->alpha ? 4 : 3;
    char *header = ARENA_NEW(&encoding->arena, char, HEADER_SIZE, encoding->report);
    float *body = (float *)encoding_allocate_body(encoding, 2, count * channels * sizeof(float));
    if (!header || !body)
        return false;
    encoding->parts[0] = put_header(picture, channels, false, header);
    for (size_t i = 0; i < count; i++) {
        memcpy(body + i * channels, picture->pixels + 3 * i, 3 * sizeof(float));
        if (picture->alpha)
            body[4 * i + 3] = picture->alpha[i];
    }
    return true;
}

static bool write_beside(const char *image, const char *name, const char *extension, const Bytes parts[2],
                         Report *report) {
    Arena arena = {0};
    const char *path =
        arena_format(&arena, report, "%.*s.%s.%s", (int)(path_extension(image) - image), image, name, extension);
    bool ok = path && output_file_write(path, parts, 2, report);
    arena_release(&arena);
    return ok;
}

bool film_write_layers(const Picture *picture, const char *image, Report *report) {
    for (uint32_t i = 0; i < picture->layer_count; i++) {
        const PictureLayer *layer = &picture->layers[i];
        size_t channels = strlen(layer->channels);
        char header[HEADER_SIZE];
        Bytes parts[] = {put_header(picture, channels, layer->holds_ids, header),
                         {layer->values, channels * picture->width * picture->height * sizeof(float)}};
        if (!write_beside(image, layer->name, "npy", parts, report))
            return false;
    }
    if (!picture->id_names)
        return true;
    Bytes parts[] = {{(const uint8_t *)picture->id_names, strlen(picture->id_names)}, {(const uint8_t *)"\n", 1}};
    return write_beside(image, "ids", "json", parts, report);
}
