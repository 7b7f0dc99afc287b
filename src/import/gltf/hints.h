/* extras.pbrt: the settings and lights that a scene converted from PBRT carries beside its glTF. */
#pragma once

#include "import/gltf/document.h"

bool hints_read(Document *document, GltfHints *hints);
