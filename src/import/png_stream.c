#include "import/png_stream.h"

#include "import/marks.h"
#include "import/png_chunks.h"

static void begin_chunk(PngStream *stream) {
    const uint8_t ancillary_bit = 0x20;
    Bytes file = stream->file;
    for (; stream->offset + PNG_CHUNK_FRAME_SIZE <= file.size; stream->offset = stream->chunk_end) {
        stream->chunk_end = stream->offset + PNG_CHUNK_FRAME_SIZE + png_chunk_length(file, stream->offset);
        if (!(file.data[stream->offset + 4] & ancillary_bit) || bytes_have_mark(file, stream->offset + 4, "tRNS"))
            return;
    }
    stream->chunk_end = SIZE_MAX;
}

int png_stream_read(spng_ctx *png, void *user, void *out, size_t size) {
    (void)png;
    PngStream *stream = user;
    if (stream->offset == 0)
        stream->chunk_end = PNG_SIGNATURE_SIZE;
    while (size > 0) {
        if (stream->offset == stream->chunk_end)
            begin_chunk(stream);
        size_t count = size < stream->chunk_end - stream->offset ? size : stream->chunk_end - stream->offset;
        if (stream->offset + count > stream->file.size)
            return SPNG_IO_EOF;
        out = mempcpy(out, stream->file.data + stream->offset, count);
        stream->offset += count;
        size -= count;
    }
    return 0;
}
