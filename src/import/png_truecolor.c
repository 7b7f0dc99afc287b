#include "import/png_truecolor.h"

#include "import/marks.h"

#include <arpa/inet.h>
#include <libdeflate.h>
#include <stdlib.h>

enum {
    SIGNATURE_SIZE = 8,
    CHUNK_FRAME_SIZE = 12 /* Its length, its type and, after the data, its CRC. */
};

typedef enum Filter {
    FILTER_NONE,
    FILTER_SUB,
    FILTER_UP,
    FILTER_AVERAGE,
    FILTER_PAETH
} Filter;

/* A texel's channels in the first four lanes of a vector register. */
typedef int16_t Texel __attribute__((vector_size(16)));
typedef uint8_t ByteLanes __attribute__((vector_size(16)));
typedef uint32_t WordLanes __attribute__((vector_size(16)));

static inline Texel load_texel(const uint8_t *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return (Texel)__builtin_shufflevector((ByteLanes)(WordLanes){word}, (ByteLanes){0}, 0, 16, 1, 17, 2, 18, 3, 19, 4,
                                          20, 5, 21, 6, 22, 7, 23);
}

static inline void store_texel(uint8_t *bytes, Texel texel) {
    ByteLanes packed = __builtin_shufflevector((ByteLanes)texel, (ByteLanes)texel, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18,
                                               20, 22, 24, 26, 28, 30);
    memcpy(bytes, &packed, sizeof(uint32_t));
}

static inline Texel choose(Texel mask, Texel if_set, Texel if_clear) {
    return (if_set & mask) | (if_clear & ~mask);
}

/* The neighbour nearest to left + above - corner. With the first two in order, the choice turns on one pivot. */
static inline Texel paeth(Texel left, Texel above, Texel corner) {
    Texel low = left, high = left;
    for (int i = 0; i < 8; i++) {
        low[i] = (int16_t)(left[i] < above[i] ? left[i] : above[i]);
        high[i] = (int16_t)(left[i] > above[i] ? left[i] : above[i]);
    }
    Texel pivot = 3 * corner - above - left;
    return choose(pivot > low, choose(high > pivot, corner, low), high);
}

typedef struct Row {
    const uint8_t *filtered; /* One more byte may be read after them. */
    const uint8_t *above;
    uint8_t *texels;
    size_t width, channels;
} Row;

static inline __attribute__((always_inline)) void unfilter_as(Filter filter, Row row) {
    const Texel opaque = {0, 0, 0, row.channels == 3 ? 255 : 0};
    Texel left = {0}, corner = {0};
    for (size_t x = 0; x < row.width; x++) {
        Texel above = load_texel(row.above + 4 * x);
        Texel predicted = filter == FILTER_SUB       ? left
                          : filter == FILTER_UP      ? above
                          : filter == FILTER_AVERAGE ? (left + above) >> 1
                          : filter == FILTER_PAETH   ? paeth(left, above, corner)
                                                     : (Texel){0};
        /* Adding bytes wraps as the format requires. */
        left = (Texel)((ByteLanes)predicted + (ByteLanes)load_texel(row.filtered + row.channels * x));
        corner = above;
        store_texel(row.texels + 4 * x, left | opaque);
    }
}

/* Gives each filter a loop of its own. */
static bool unfilter(uint8_t filter, Row row) {
    if (filter == FILTER_NONE)
        unfilter_as(FILTER_NONE, row);
    else if (filter == FILTER_SUB)
        unfilter_as(FILTER_SUB, row);
    else if (filter == FILTER_UP)
        unfilter_as(FILTER_UP, row);
    else if (filter == FILTER_AVERAGE)
        unfilter_as(FILTER_AVERAGE, row);
    else if (filter == FILTER_PAETH)
        unfilter_as(FILTER_PAETH, row);
    return filter <= FILTER_PAETH;
}

/* Joins the IDAT chunks. Their stream has a checksum of its own. 0 if there is a tRNS chunk. */
static size_t gather_stream(Bytes file, uint8_t *stream) {
    size_t size = 0;
    for (size_t offset = SIGNATURE_SIZE; offset + CHUNK_FRAME_SIZE <= file.size;) {
        uint32_t length;
        memcpy(&length, file.data + offset, sizeof length);
        length = ntohl(length);
        if (length > file.size - offset - CHUNK_FRAME_SIZE || bytes_have_mark(file, offset + 4, "tRNS"))
            return 0;
        if (bytes_have_mark(file, offset + 4, "IEND"))
            break;
        if (bytes_have_mark(file, offset + 4, "IDAT")) {
            memcpy(stream + size, file.data + offset + 8, length);
            size += length;
        }
        offset += CHUNK_FRAME_SIZE + (size_t)length;
    }
    return size;
}

static bool inflate_rows(Bytes file, uint8_t *rows, size_t size) {
    uint8_t *stream = malloc(file.size);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool ok = stream && inflater &&
              libdeflate_zlib_decompress(inflater, stream, gather_stream(file, stream), rows, size, NULL) ==
                  LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    free(stream);
    return ok;
}

bool png_read_truecolor(Bytes file, uint32_t width, uint32_t height, uint32_t channels, uint8_t *texels) {
    size_t stride = 1 + (size_t)width * channels, size = stride * height, row_size = (size_t)4 * width;
    /* A row of zeros follows, to lie above the first. */
    uint8_t *rows = malloc(size + row_size);
    bool ok = rows && inflate_rows(file, rows, size);
    const uint8_t *above = ok ? memset(rows + size, 0, row_size) : NULL;
    for (size_t y = 0; ok && y < height; y++) {
        ok = unfilter(rows[y * stride], (Row){rows + y * stride + 1, above, texels + y * row_size, width, channels});
        above = texels + y * row_size;
    }
    free(rows);
    return ok;
}
