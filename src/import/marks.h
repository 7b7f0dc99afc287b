/* Telling files apart by their first bytes. */
#pragma once

#include "base/file.h"

#include <string.h>

static inline bool bytes_have_mark(Bytes bytes, size_t offset, const char *mark) {
    return bytes.size >= offset + strlen(mark) && memcmp(bytes.data + offset, mark, strlen(mark)) == 0;
}
