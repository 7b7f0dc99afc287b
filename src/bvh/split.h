/* Divides references in two by the surface area heuristic: as whole objects, or by a plane that cuts triangles
 * (Stich, Friedrich and Dietrich 2009). No result depends on the number of threads. */
#pragma once

#include "bvh/reference.h"

/* A summary of some references. */
typedef struct Group {
    Box bounds, centers;
    uint32_t count;
} Group;

/* Equal bins along each axis. */
typedef struct BinGrid {
    Lanes origin, bins_per_unit;
    int bins;
} BinGrid;

typedef enum SplitKind {
    SPLIT_HALVES, /* In their present order. Always possible. */
    SPLIT_OBJECTS,
    SPLIT_SPACE
} SplitKind;

typedef struct Split {
    SplitKind kind;
    int axis, bin; /* The first bin of side 1. */
    float cost;
    BinGrid grid;
    Box bounds[2];
    uint32_t counts[2];
} Split;

typedef struct CutLimits {
    uint32_t spare;      /* References that cutting may add. */
    float least_overlap; /* Cutting is not tried where the sides of the best object split share less area. */
} CutLimits;

static inline Group group_empty(void) {
    return (Group){box_empty(), box_empty(), 0};
}

static inline void group_add(Group *group, Box box) {
    group->bounds = box_union(group->bounds, box);
    group->centers = box_with_point(group->centers, box_center(box));
    group->count++;
}

static inline Group group_union(Group a, Group b) {
    return (Group){box_union(a.bounds, b.bounds), box_union(a.centers, b.centers), a.count + b.count};
}

Split split_in_halves(uint32_t count);
Split split_choose(const Geometry *geometry, const Reference *references, const Group *group, CutLimits limits,
                   uint32_t threads);

/* How many of references [begin, end) go to each side. */
void split_count(const Geometry *geometry, const Split *split, const Reference *references, size_t begin, size_t end,
                 uint32_t counts[2]);
/* Writes and summarises those. Side 0 may overwrite the input. */
void split_apply(const Geometry *geometry, const Split *split, const Reference *references, size_t begin, size_t end,
                 Reference *const outputs[2], Group sides[2]);
