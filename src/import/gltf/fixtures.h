/* What nodes hold besides meshes: cameras, punctual lights, and the extras that link lights to surfaces. */
#pragma once

#include "import/gltf/nodes.h"

/* Fills the scene's cameras and lights. */
bool fixtures_read(Document *document, const NodeTree *tree);

uint32_t read_light_group(Json node);
uint32_t read_light_mask(Json node);
