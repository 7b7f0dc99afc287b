/* What a file asks for, held against the limits before any of it is decoded. A few bytes of JSON can multiply one
 * buffer by any number of accessors, primitives, nodes and morph targets.
 *
 * The sums go by what the file declares. What is malformed counts as nothing here, and is refused where it is read. */
#pragma once

#include "import/gltf/nodes.h"

/* Fails at `json`, as in "12 instances are past the limit of 10". */
bool demand_within(Json json, double amount, uint64_t limit, const char *what);

/* The accessors, the compressed views and, if they will be played, the animations. */
bool demand_check_file(const Document *document);
/* What the visible nodes draw, also against the machine's memory. */
bool demand_check_nodes(Document *document, const NodeTree *tree);

/* The greater of a primitive's declared vertices and indices. */
double demand_of_primitive(const Document *document, const json_t *primitive);
