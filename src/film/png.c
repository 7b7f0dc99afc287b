/* PNG on every core, which no PNG library offers. Strips of rows are deflated apart, each ending on a byte boundary,
 * so that together they are one zlib stream. Each strip is an IDAT chunk. */
#include "base/threads.h"
#include "film/encoder.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    CHUNK_HEAD = 8, /* Length and type. */
    CHUNK_TAIL = 4, /* CRC. */
    FILTER_PAETH = 4,
    SYNC_MARKER_SIZE = 16, /* An empty stored block, with room to spare. */
    FRAME_SIZE = 128,      /* Holds all that comes before the strips, or after, but for the comment. */
};

typedef struct Strips {
    Encoding *encoding;
    size_t rows, count;
    size_t row_size;    /* Filtered: with the byte that names the filter. */
    size_t capacity;    /* For one strip's chunk. */
    uint8_t *chunks;    /* `capacity` for each strip. */
    uint8_t *filtered;  /* One strip for each worker. */
    uint8_t *black_row; /* What lies above the first. */
    uLong *checksums;   /* Adler-32 of each strip. */
} Strips;

static void put_integer(uint8_t *at, uint32_t value) {
    uint32_t big_endian = htonl(value);
    memcpy(at, &big_endian, sizeof big_endian);
}

/* Wraps the data at `chunk + CHUNK_HEAD`, and returns the chunk's end. */
static uint8_t *seal_chunk(uint8_t *chunk, const char type[4], size_t size) {
    put_integer(chunk, (uint32_t)size);
    memcpy(chunk + 4, type, 4);
    put_integer(chunk + CHUNK_HEAD + size, (uint32_t)crc32_z(0, chunk + 4, 4 + size));
    return chunk + CHUNK_HEAD + size + CHUNK_TAIL;
}

static uint8_t *put_chunk(uint8_t *chunk, const char type[4], const void *data, size_t size) {
    memcpy(chunk + CHUNK_HEAD, data, size);
    return seal_chunk(chunk, type, size);
}

static int paeth_predictor(int left, int above, int corner) {
    int to_left = abs(above - corner), to_above = abs(left - corner), to_corner = abs(left + above - 2 * corner);
    int other = to_above <= to_corner ? above : corner;
    int to_other = to_above <= to_corner ? to_above : to_corner;
    return to_left <= to_other ? left : other;
}

static void filter_row(const uint8_t *row, const uint8_t *above, size_t size, size_t pixel_size,
                       uint8_t *restrict filtered) {
    *filtered++ = FILTER_PAETH;
    for (size_t i = 0; i < pixel_size; i++)
        filtered[i] = (uint8_t)(row[i] - above[i]);
    for (size_t i = pixel_size; i < size; i++)
        filtered[i] = (uint8_t)(row[i] - paeth_predictor(row[i - pixel_size], above[i], above[i - pixel_size]));
}

/* Runs are the only repeats that a noisy picture has, so nothing else is searched for. */
static bool start_deflating(z_stream *stream) {
    const int memory_level = 8;
    return deflateInit2(stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, memory_level, Z_RLE) == Z_OK;
}

/* Or 0. compressBound speaks only for zlib's default settings. */
static size_t deflated_size_bound(size_t size) {
    z_stream stream = {0};
    if (!start_deflating(&stream))
        return 0;
    size_t bound = deflateBound(&stream, size) + SYNC_MARKER_SIZE;
    deflateEnd(&stream);
    return bound;
}

static bool fail_for_memory(const Encoding *encoding) {
    return report_fail(encoding->report, "%s: out of memory while compressing", encoding->path);
}

/* The deflated size, or 0. */
static size_t deflate_strip(uint8_t *input, size_t size, uint8_t *output, size_t capacity, bool last) {
    z_stream stream = {0};
    if (!start_deflating(&stream))
        return 0;
    stream.next_in = input;
    stream.avail_in = (uInt)size;
    stream.next_out = output;
    stream.avail_out = (uInt)capacity;
    int status = deflate(&stream, last ? Z_FINISH : Z_SYNC_FLUSH);
    bool complete = status == (last ? Z_STREAM_END : Z_OK) && stream.avail_out > 0;
    deflateEnd(&stream);
    return complete ? stream.total_out : 0;
}

static size_t strip_rows(const Strips *strips, size_t strip) {
    return strip + 1 < strips->count ? strips->rows : strips->encoding->picture->height - strip * strips->rows;
}

static bool encode_strip(void *context, size_t strip, size_t end, uint32_t worker) {
    const Strips *strips = context;
    Encoding *encoding = strips->encoding;
    uint8_t *filtered = strips->filtered + worker * strips->rows * strips->row_size;
    size_t rows = strip_rows(strips, strip), stride = strips->row_size - 1;
    for (size_t i = 0, y = strip * strips->rows; i < rows; i++, y++) {
        const uint8_t *row = encoding->levels + y * stride;
        filter_row(row, y ? row - stride : strips->black_row, stride, encoding->channels,
                   filtered + i * strips->row_size);
    }
    strips->checksums[strip] = adler32_z(1, filtered, rows * strips->row_size);

    uint8_t *chunk = strips->chunks + strip * strips->capacity;
    size_t size = deflate_strip(filtered, rows * strips->row_size, chunk + CHUNK_HEAD,
                                strips->capacity - CHUNK_HEAD - CHUNK_TAIL, end == strips->count);
    if (!size)
        return fail_for_memory(encoding);
    encoding->parts[1 + strip] = (Bytes){chunk, (size_t)(seal_chunk(chunk, "IDAT", size) - chunk)};
    return true;
}

static uint8_t *put_comment(uint8_t *chunk, const char *text) {
    uint8_t *end = mempcpy(mempcpy(chunk + CHUNK_HEAD, "Comment", sizeof "Comment"), text, strlen(text));
    return seal_chunk(chunk, "tEXt", (size_t)(end - chunk) - CHUNK_HEAD);
}

static Bytes put_opening(const Encoding *encoding, uint8_t *start) {
    const Picture *picture = encoding->picture;
    uint8_t header[13] = {[8] = 8 /* bits */, [9] = encoding->channels == 4 ? 6 /* RGBA */ : 2 /* RGB */};
    put_integer(header, picture->width);
    put_integer(header + 4, picture->height);
    const uint8_t perceptual_intent = 0, zlib_header[] = {0x78, 0x01};

    uint8_t *end = mempcpy(start, "\x89PNG\r\n\x1a\n", 8);
    end = put_chunk(end, "IHDR", header, sizeof header);
    end = put_chunk(end, "sRGB", &perceptual_intent, 1);
    end = put_comment(end, encoding->comment);
    end = put_chunk(end, "IDAT", zlib_header, sizeof zlib_header);
    return (Bytes){start, (size_t)(end - start)};
}

static Bytes put_closing(const Strips *strips, uint8_t *start) {
    uLong checksum = 1;
    for (size_t i = 0; i < strips->count; i++)
        checksum = adler32_combine(checksum, strips->checksums[i], (z_off_t)(strip_rows(strips, i) * strips->row_size));
    put_integer(start + CHUNK_HEAD, (uint32_t)checksum);
    uint8_t *end = seal_chunk(seal_chunk(start, "IDAT", 4), "IEND", 0);
    return (Bytes){start, (size_t)(end - start)};
}

bool encode_png(Encoding *encoding) {
    const Picture *picture = encoding->picture;
    Arena *arena = &encoding->arena;
    Report *report = encoding->report;

    Strips strips = {.encoding = encoding, .rows = encoding_rows_per_task(encoding)};
    strips.count = (picture->height + strips.rows - 1) / strips.rows;
    strips.row_size = 1 + (size_t)picture->width * encoding->channels;
    size_t bound = deflated_size_bound(strips.rows * strips.row_size);
    if (!bound)
        return fail_for_memory(encoding);
    strips.capacity = CHUNK_HEAD + bound + CHUNK_TAIL;
    strips.chunks = arena_allocate(arena, strips.count, strips.capacity, report);
    strips.filtered = arena_allocate(arena, encoding->threads, strips.rows * strips.row_size, report);
    strips.black_row = ARENA_NEW(arena, uint8_t, strips.row_size, report);
    strips.checksums = ARENA_NEW(arena, uLong, strips.count, report);
    uint8_t *frame = arena_allocate(arena, 2, FRAME_SIZE + strlen(encoding->comment), report);
    if (!strips.chunks || !strips.filtered || !strips.black_row || !strips.checksums || !frame ||
        !encoding_allocate_parts(encoding, strips.count + 2) ||
        !parallel_for(encoding->threads, strips.count, 1, encode_strip, &strips))
        return false;

    encoding->parts[0] = put_opening(encoding, frame + FRAME_SIZE);
    encoding->parts[strips.count + 1] = put_closing(&strips, frame);
    return true;
}
