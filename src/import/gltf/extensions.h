#pragma once

#include "import/gltf/document.h"

/* An extension that is not supported is an error if the file requires it, and a warning if it merely uses it. */
bool extensions_check(const Document *document);
