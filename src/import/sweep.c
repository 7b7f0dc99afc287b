#include "import/sweep.h"

#include "base/memory.h"

enum {
    LARGEST_KEPT = 128 << 20, /* A smaller text stays resident, for the passes that follow. */
    WINDOW = 16 << 20
};

Sweep sweep_begin(Bytes text, bool is_mapped) {
    return (Sweep){is_mapped && text.size > LARGEST_KEPT ? text.data : NULL};
}

void sweep_advance(Sweep *sweep, const uint8_t *place) {
    if (!sweep->kept || place - sweep->kept < WINDOW)
        return;
    memory_drop_mapped((Bytes){sweep->kept, (size_t)(place - sweep->kept)});
    sweep->kept = place;
}
