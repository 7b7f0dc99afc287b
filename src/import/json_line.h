/* Finding an element in JSON text, since a parsed tree keeps no positions. */
#pragma once

#include "import/json_read.h"

/* The line, from 1, of the element in its source's text; or, if it is absent, of the nearest one that would hold it.
 * 0 if that is the root, or if the source has no text. It parses the text again, so it is for failures only. */
size_t json_line(Json json);
