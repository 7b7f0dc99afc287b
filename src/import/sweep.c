#include "import/sweep.h"

#include "base/memory.h"

enum {
    LARGEST_KEPT = 32 << 20, /* A smaller text stays resident, for the passes that follow. */
    WINDOW = 2 << 20
};

Sweep sweep_begin(Bytes text, bool is_mapped) {
    return (Sweep){is_mapped && text.size > LARGEST_KEPT ? text.data : NULL};
}

Sweep sweep_from(Sweep sweep, const uint8_t *place) {
    return (Sweep){sweep.kept ? place : NULL};
}

void sweep_advance(Sweep *sweep, const uint8_t *place) {
    if (!sweep->kept || place - sweep->kept < WINDOW)
        return;
    memory_drop_mapped((Bytes){sweep->kept, (size_t)(place - sweep->kept)});
    sweep->kept = place;
}
