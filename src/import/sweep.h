/* One pass over a file that may be far larger than the memory that refusing it should take. */
#pragma once

#include "base/file.h"

enum {
    SWEEP_STRIDE = 4096 /* Short enough to stay in the cache while it is searched for several things. */
};

typedef struct Sweep {
    const uint8_t *kept; /* Pages from here on may be resident. NULL if none are to be dropped. */
} Sweep;

/* `is_mapped` promises that `text` lies in what file_map gave. Any other memory is left alone. */
Sweep sweep_begin(Bytes text, bool is_mapped);
/* Another pass over the same text. */
Sweep sweep_from(Sweep sweep, const uint8_t *place);
/* What lies before `place` has been passed. It stays readable, at the cost of a page fault. */
void sweep_advance(Sweep *sweep, const uint8_t *place);
