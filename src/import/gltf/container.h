/* The file itself: JSON text, or a GLB that wraps it. */
#pragma once

#include "import/gltf/document.h"

/* Sets the document's file, binary chunk and demand, and finds its JSON. Close it whatever the outcome. */
bool container_open(Document *document, Bytes *text);
/* Sets the root, and checks that it is glTF 2. */
bool container_parse(Document *document, Bytes text);
void container_close(Document *document);
