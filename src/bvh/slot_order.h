/* Which slot each child of a wide node takes, so that rays of every octant meet near nodes before far ones. */
#pragma once

#include "bvh/collapse.h"

/* Child i goes to slot `places[i]`. */
void slots_assign(const Slot *children, uint32_t count, uint32_t places[WIDE_SLOTS]);
