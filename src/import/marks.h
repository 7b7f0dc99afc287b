/* Telling files apart by their first bytes. */
#pragma once

#include "base/file.h"

#include <string.h>

static inline bool bytes_have_mark(Bytes bytes, size_t offset, const char *mark) {
    return bytes.size >= offset + strlen(mark) && memcmp(bytes.data + offset, mark, strlen(mark)) == 0;
}

/* Of the byte-order mark that JSON text begins with, or 0. */
static inline size_t json_mark_size(Bytes text) {
    return bytes_have_mark(text, 0, "\xef\xbb\xbf") ? 3 : 0;
}
