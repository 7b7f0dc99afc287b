#pragma once

#include "import/gltf/document.h"

/* Writes the animated values at the options' time into the parsed JSON, so that the rest of the importer reads a
 * still scene, and any property can be animated. Does nothing unless the options ask for a pose. */
bool animation_apply(Document *document);
