/* A texel is three mantissas and a shared exponent. A run-length row starts 2, 2, width, and holds each of the four
 * channels in turn as packets: a count above 128 and one byte to repeat, or a count and that many bytes. */
#include "import/hdr_reader.h"

#include "base/threads.h"
#include "import/map_size.h"
#include "import/marks.h"

#include <stdlib.h>

enum {
    CHANNELS = 4,
    ROW_MARK_SIZE = 4,
    NARROWEST_PACKED_ROW = 8,
    WIDEST_PACKED_ROW = 0x7fff,
    REPEAT_FLAG = 128,
    EXPONENT_BIAS = 128 + 8,
    ROWS_PER_TASK = 32,
};

/* ---- The header ---- */

/* Without its line feed. False if there is none. */
static bool take_line(Bytes *rest, Bytes *line) {
    const uint8_t *feed = memchr(rest->data, '\n', rest->size);
    if (!feed)
        return false;
    *line = (Bytes){rest->data, (size_t)(feed - rest->data)};
    *rest = (Bytes){feed + 1, rest->size - line->size - 1};
    return true;
}

/* `-Y HEIGHT +X WIDTH` */
static bool parse_size(Bytes line, long *width, long *height) {
    char text[64] = "", *rest = text;
    memcpy(text, line.data, line.size < sizeof text ? line.size : 0);
    if (strncmp(rest, "-Y ", 3) != 0)
        return false;
    *height = strtol(rest + 3, &rest, 10);
    rest += strspn(rest, " ");
    if (strncmp(rest, "+X ", 3) != 0)
        return false;
    *width = strtol(rest + 3, NULL, 10);
    return true;
}

static bool read_header(Bytes *rest, HdrFile *file, Report *report) {
    Bytes line;
    while (take_line(rest, &line) && line.size > 0)
        if (bytes_have_mark(line, 0, "FORMAT=32-bit_rle_xyze"))
            return report_fail(report, "%s: its colours are XYZE; save it as RGBE", file->path);
    long width = 0, height = 0;
    if (!take_line(rest, &line) || !parse_size(line, &width, &height))
        return report_fail(report, "%s: the Radiance header is damaged, or is not for rows in -Y +X order", file->path);
    if (!map_check_size(file->path, width, height, report))
        return false;
    file->width = (int)width;
    file->height = (int)height;
    return true;
}

/* ---- Finding the rows ---- */

static bool is_packed(const HdrFile *file, const uint8_t *row) {
    return file->width >= NARROWEST_PACKED_ROW && file->width <= WIDEST_PACKED_ROW &&
           file->end - row >= ROW_MARK_SIZE && row[0] == 2 && row[1] == 2 && row[2] <= WIDEST_PACKED_ROW >> 8;
}

/* In bytes; more than remain, if the file is cut short. 0 for packets that do not add up to the width. */
static size_t row_size(const HdrFile *file, const uint8_t *row) {
    if (!is_packed(file, row))
        return (size_t)file->width * CHANNELS;
    if ((row[2] << 8 | row[3]) != file->width)
        return 0;
    size_t size = ROW_MARK_SIZE, available = (size_t)(file->end - row);
    for (int channel = 0; channel < CHANNELS; channel++) {
        int missing = file->width;
        while (missing > 0) {
            if (size >= available)
                return SIZE_MAX;
            int count = row[size], repeats = count > REPEAT_FLAG;
            /* Arithmetic in place of a branch, which noisy pictures would make unpredictable. */
            missing -= count - repeats * REPEAT_FLAG;
            size += (size_t)(2 + ((count - 1) & (repeats - 1)));
        }
        if (missing < 0)
            return 0;
    }
    return size;
}

bool hdr_check_header(Bytes bytes, const char *path, Report *report) {
    return read_header(&bytes, &(HdrFile){.path = path, .end = bytes.data + bytes.size}, report);
}

bool hdr_open(Bytes bytes, const char *path, HdrFile *file, Arena *scratch, Report *report) {
    *file = (HdrFile){.path = path, .end = bytes.data + bytes.size};
    if (!read_header(&bytes, file, report))
        return false;
    file->rows = ARENA_NEW(scratch, const uint8_t *, (size_t)file->height, report);
    if (!file->rows)
        return false;
    const uint8_t *row = bytes.data;
    for (int y = 0; y < file->height; y++) {
        size_t size = row_size(file, row);
        if (size == 0)
            return report_fail(report, "%s: row %d is damaged: its runs do not add up to the width", path, y);
        if (size > (size_t)(file->end - row))
            return report_fail(report, "%s: the file is cut short", path);
        file->rows[y] = row;
        row += size;
    }
    return true;
}

/* ---- Decoding them ---- */

typedef struct Decoding {
    const HdrFile *file;
    Vec3 *texels;
    uint8_t *planes; /* One unpacked row for each worker. */
    float scales[256];
} Decoding;

static void unpack(const uint8_t *packet, uint8_t *planes, size_t size) {
    for (const uint8_t *end = planes + size; planes < end;) {
        size_t count = *packet++;
        if (count > REPEAT_FLAG) {
            count -= REPEAT_FLAG;
            memset(planes, *packet++, count);
        } else {
            memcpy(planes, packet, count);
            packet += count;
        }
        planes += count;
    }
}

static void convert(const Decoding *job, const uint8_t *bytes, size_t texel_step, size_t channel_step, Vec3 *row) {
    for (int x = 0; x < job->file->width; x++, bytes += texel_step)
        row[x] = vec3_scale(vec3(bytes[0], bytes[channel_step], bytes[2 * channel_step]),
                            job->scales[bytes[3 * channel_step]]);
}

static bool decode_rows(void *context, size_t begin, size_t end, uint32_t worker) {
    const Decoding *job = context;
    size_t width = (size_t)job->file->width;
    uint8_t *planes = job->planes + worker * width * CHANNELS;
    for (size_t y = begin; y < end; y++) {
        const uint8_t *row = job->file->rows[y];
        if (is_packed(job->file, row)) {
            unpack(row + ROW_MARK_SIZE, planes, width * CHANNELS);
            convert(job, planes, 1, width, job->texels + y * width);
        } else {
            convert(job, row, CHANNELS, 1, job->texels + y * width);
        }
    }
    return true;
}

bool hdr_decode(const HdrFile *file, uint32_t threads, Vec3 *texels, Arena *scratch, Report *report) {
    Decoding job = {file, texels, arena_allocate(scratch, threads, (size_t)file->width * CHANNELS, report), {0}};
    for (int exponent = 1; exponent < 256; exponent++)
        job.scales[exponent] = ldexpf(1, exponent - EXPONENT_BIAS);
    return job.planes && parallel_for(threads, (size_t)file->height, ROWS_PER_TASK, decode_rows, &job);
}
