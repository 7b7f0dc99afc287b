/* Whether rounding alone can explain two tracers' answers to one ray, judged in double precision. */
#pragma once

#include "device/rig.h"

/* NULL if it can: the hits are the same, or tied, or the nearer lies on an edge. Otherwise what is wrong. */
const char *beyond_rounding(const Rig *rig, const Ray *ray, Hit found, Hit expected);
