/* Buffers and their views, read and decompressed on first use. */
#pragma once

#include "import/gltf/document.h"

#define EXT_MESHOPT "EXT_meshopt_compression"
#define KHR_MESHOPT "KHR_meshopt_compression"

bool buffers_create(Document *document);
void buffers_close(Document *document);

/* The bytes of the view that `reference` names, and its byteStride or 0. Safe to call from many threads. */
bool buffer_view_read(Document *document, Json reference, Bytes *bytes, size_t *stride);
