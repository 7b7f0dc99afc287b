#include "import/png_truecolor.h"

#include "import/marks.h"
#include "import/png_chunks.h"
#include "import/png_filters.h"

#include <libdeflate.h>
#include <stdlib.h>

/* The compressed rows, which are read in place unless they span several chunks. */
typedef struct Stream {
    Bytes bytes;
    uint8_t *joined;
} Stream;

static bool append(Stream *stream, Bytes chunk, size_t capacity) {
    if (!stream->bytes.size) {
        stream->bytes = chunk;
        return true;
    }
    if (!stream->joined) {
        stream->joined = malloc(capacity);
        if (!stream->joined)
            return false;
        stream->bytes.data = memcpy(stream->joined, stream->bytes.data, stream->bytes.size);
    }
    memcpy(stream->joined + stream->bytes.size, chunk.data, chunk.size);
    stream->bytes.size += chunk.size;
    return true;
}

/* The stream has a checksum of its own, so the chunks' are not read. False if there is a tRNS chunk. */
static bool find_stream(Bytes file, Stream *stream) {
    for (size_t offset = PNG_SIGNATURE_SIZE; offset + PNG_CHUNK_FRAME_SIZE <= file.size;) {
        size_t length = png_chunk_length(file, offset);
        if (length > file.size - offset - PNG_CHUNK_FRAME_SIZE || bytes_have_mark(file, offset + 4, "tRNS"))
            return false;
        if (bytes_have_mark(file, offset + 4, "IEND"))
            break;
        if (bytes_have_mark(file, offset + 4, "IDAT") &&
            !append(stream, (Bytes){file.data + offset + 8, length}, file.size))
            return false;
        offset += PNG_CHUNK_FRAME_SIZE + length;
    }
    return stream->bytes.size > 0;
}

static bool inflate_rows(Bytes file, uint8_t *rows, size_t size) {
    Stream stream = {0};
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool ok = inflater && find_stream(file, &stream) &&
              libdeflate_zlib_decompress(inflater, stream.bytes.data, stream.bytes.size, rows, size, NULL) ==
                  LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    free(stream.joined);
    return ok;
}

static bool filters_are_valid(const uint8_t *rows, size_t count, size_t stride) {
    for (size_t y = 0; y < count; y++)
        if (rows[y * stride] > PNG_LAST_FILTER)
            return false;
    return true;
}

/* Fresh memory costs as much as undoing the filters, so the rows are inflated into the end of the texels' own. The
 * texels overtake no row beyond the band that they come from, which is copied out first. */
bool png_read_truecolor(Bytes file, uint32_t width, uint32_t height, uint32_t channels, uint8_t *texels) {
    size_t stride = 1 + (size_t)width * channels, row_size = (size_t)4 * width;
    uint8_t *rows = texels + (row_size + PNG_SPARE_BYTES - stride) * height;
    uint8_t *copy = malloc(stride * PNG_BAND_HEIGHT + 1);
    bool ok = copy && inflate_rows(file, rows, stride * height) && filters_are_valid(rows, height, stride);
    for (size_t y = 0; ok && y < height; y += PNG_BAND_HEIGHT) {
        size_t count = height - y < PNG_BAND_HEIGHT ? height - y : PNG_BAND_HEIGHT;
        memcpy(copy, rows + y * stride, count * stride);
        copy[count * stride] = 0;
        uint8_t *first = texels + y * row_size;
        png_unfilter((PngBand){copy, y ? first - row_size : NULL, first, width, count, channels});
    }
    free(copy);
    return ok;
}
