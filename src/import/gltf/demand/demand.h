/* What a file asks for, held against the limits before it is parsed. A few bytes of JSON can multiply one buffer by any
 * number of accessors, primitives, nodes and morph targets.
 *
 * The sums go by what the file declares, in any of its scenes. What is malformed counts as nothing here, and is refused
 * where it is read. */
#pragma once

#include "import/gltf/nodes.h"
#include "import/sweep.h"

/* `text` is the file's JSON. The document keeps what the two functions below need. */
bool demand_check_text(Document *document, Bytes text, Sweep sweep);
/* The instances and lights of all nodes. */
double demand_placed(const Document *document);
/* Holds what the visible nodes draw against the machine's memory. */
bool demand_check_memory(Document *document, const NodeTree *tree);
