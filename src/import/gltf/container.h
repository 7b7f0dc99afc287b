/* The file itself: JSON text, or a GLB that wraps it. */
#pragma once

#include "import/gltf/document.h"

/* Sets the document's file, binary chunk and root, and checks that it is glTF 2. Close it whatever the outcome. */
bool container_open(Document *document);
void container_close(Document *document);
