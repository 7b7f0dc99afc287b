/* How a PNG is framed. */
#pragma once

#include "base/file.h"

#include <arpa/inet.h>
#include <string.h>

enum {
    PNG_SIGNATURE_SIZE = 8,
    PNG_CHUNK_FRAME_SIZE = 12 /* Its length, its type and, after the data, its CRC. */
};

/* Of the data of the chunk that begins at `offset`, as declared. */
static inline size_t png_chunk_length(Bytes file, size_t offset) {
    uint32_t length;
    memcpy(&length, file.data + offset, sizeof length);
    return ntohl(length);
}
