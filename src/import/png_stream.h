/* A PNG's bytes for libspng, less the chunks that no texel depends on. It would inflate and keep every text and
 * profile, of any size. */
#pragma once

#include "base/file.h"

#include <spng.h>

/* Start it with the file alone. */
typedef struct PngStream {
    Bytes file;
    size_t offset, chunk_end;
} PngStream;

/* `user` is the stream. */
spng_rw_fn png_stream_read;
