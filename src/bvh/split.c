#include "bvh/split.h"

#include "base/threads.h"
#include "kernel/shape.h"

enum {
    MAX_BINS = 128,
    SPACE_BINS = 24,
    ALL_AXES = 7,
    BINNING_GRAIN = 8192,
    BOTH_SIDES = 2,
};

/* Cutting seldom wins where the sides of the best object split share less of their parent's area. */
#define LEAST_OVERLAP 0.1f

typedef struct Bin {
    Box box;
    uint32_t entering, leaving; /* References whose first and whose last bin this is. */
} Bin;

typedef struct Bins {
    Bin at[MAX_BINS][3];
} Bins;

typedef struct Binning {
    const Geometry *geometry;
    const Reference *references;
    SplitKind kind;
    BinGrid grid;
    uint32_t axes; /* A bit for each that is tried. */
    Bins *total;
    pthread_mutex_t lock;
} Binning;

typedef struct BinSpan {
    IntLanes first, last;
} BinSpan;

static BinGrid grid_over(Box box, uint32_t bins) {
    Lanes size = box.high - box.low;
    Lanes scale = (Lanes)((IntLanes)((float)bins / size) & (size > 1e-36f));
    return (BinGrid){box.low, scale, (int)bins};
}

static inline IntLanes grid_bin(const BinGrid *grid, Lanes point, float nudge) {
    Lanes place = (point - grid->origin) * grid->bins_per_unit + nudge;
    return __builtin_convertvector(lanes_clamp(place, lanes_all(0), lanes_all((float)(grid->bins - 1))), IntLanes);
}

static float grid_plane(const BinGrid *grid, int axis, int bin) {
    return grid->origin[axis] + (float)bin / grid->bins_per_unit[axis];
}

/* A triangle that only touches a bin stays out of it, and last < first where it lies in the plane between two.
 * Instances are never cut, since a ray would then enter them twice. */
static inline BinSpan grid_span(const BinGrid *grid, const Geometry *geometry, const Reference *reference) {
    Box box = reference_box(reference);
    if (reference->primitive >= geometry->triangle_count)
        box.low = box.high = box_center(box);
    return (BinSpan){grid_bin(grid, box.low, 1e-3f), grid_bin(grid, box.high, -1e-3f)};
}

static void bin_objects(const Binning *binning, size_t begin, size_t end, Bins *bins) {
    BinGrid grid = binning->grid;
    for (size_t i = begin; i < end; i++) {
        Box box = reference_box(&binning->references[i]);
        IntLanes index = grid_bin(&grid, box_center(box), 0);
        for (int axis = 0; axis < 3; axis++) {
            Bin *bin = &bins->at[index[axis]][axis];
            bin->box = box_union(bin->box, box);
            bin->entering++;
            bin->leaving++;
        }
    }
}

static void bin_pieces(const Binning *binning, size_t begin, size_t end, Bins *bins) {
    BinGrid grid = binning->grid;
    for (size_t i = begin; i < end; i++) {
        const Reference *reference = &binning->references[i];
        BinSpan span = grid_span(&grid, binning->geometry, reference);
        for (int axis = 0; axis < 3; axis++) {
            if (!(binning->axes >> axis & 1))
                continue;
            Box rest = reference_box(reference);
            Bin *bin = &bins->at[span.first[axis]][axis];
            bin->entering++;
            for (int next = span.first[axis] + 1; next <= span.last[axis]; next++) {
                Corners corners = triangle_corners(binning->geometry, reference->primitive);
                Box pieces[2];
                triangle_cut(&corners, rest, reference->margin, axis, grid_plane(&grid, axis, next), pieces);
                bin->box = box_union(bin->box, pieces[0]);
                rest = pieces[1];
                bin = &bins->at[next][axis];
            }
            bin->box = box_union(bin->box, rest);
            bin->leaving++;
        }
    }
}

static void bins_fill(const Binning *binning, size_t begin, size_t end, Bins *bins) {
    for (int i = 0; i < binning->grid.bins; i++)
        for (int axis = 0; axis < 3; axis++)
            bins->at[i][axis] = (Bin){.box = box_empty()};
    if (binning->kind == SPLIT_OBJECTS)
        bin_objects(binning, begin, end, bins);
    else
        bin_pieces(binning, begin, end, bins);
}

static inline Bin bin_union(Bin a, Bin b) {
    return (Bin){box_union(a.box, b.box), a.entering + b.entering, a.leaving + b.leaving};
}

static bool add_to_total(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    Binning *binning = context;
    Bins bins;
    bins_fill(binning, begin, end, &bins);
    pthread_mutex_lock(&binning->lock);
    for (int i = 0; i < binning->grid.bins; i++)
        for (int axis = 0; axis < 3; axis++)
            binning->total->at[i][axis] = bin_union(binning->total->at[i][axis], bins.at[i][axis]);
    pthread_mutex_unlock(&binning->lock);
    return true;
}

/* Replaces `best` if a plane between bins is cheaper and leaves at most `most` references. */
static void sweep(const Binning *binning, int axis, uint32_t most, Split *best) {
    const Bins *bins = binning->total;
    Bin above[MAX_BINS], sum = {.box = box_empty()};
    for (int i = binning->grid.bins - 1; i > 0; i--)
        above[i] = sum = bin_union(sum, bins->at[i][axis]);

    sum = (Bin){.box = box_empty()};
    float least = best->cost;
    int chosen = 0;
    for (int i = 1; i < binning->grid.bins; i++) {
        sum = bin_union(sum, bins->at[i - 1][axis]);
        float cost = box_area(sum.box) * (float)sum.entering + box_area(above[i].box) * (float)above[i].leaving;
        bool better =
            (cost < least) & (sum.entering > 0) & (above[i].leaving > 0) & (sum.entering + above[i].leaving <= most);
        least = better ? cost : least;
        chosen = better ? i : chosen;
    }
    if (!chosen)
        return;
    sum = bins->at[0][axis];
    for (int i = 1; i < chosen; i++)
        sum = bin_union(sum, bins->at[i][axis]);
    *best = (Split){binning->kind,
                    axis,
                    chosen,
                    least,
                    binning->grid,
                    {sum.box, above[chosen].box},
                    {sum.entering, above[chosen].leaving}};
}

static void try_binning(Binning *binning, uint32_t count, uint32_t spare, uint32_t threads, Split *best) {
    bool parallel = threads > 1 && count > BINNING_GRAIN;
    bins_fill(binning, 0, parallel ? 0 : count, binning->total);
    if (parallel)
        parallel_for(threads, count, BINNING_GRAIN, add_to_total, binning);
    for (int axis = 0; axis < 3; axis++)
        if (binning->axes >> axis & 1)
            sweep(binning, axis, count + spare, best);
}

static float overlap_area(Box a, Box b) {
    Box shared = {lanes_max(a.low, b.low), lanes_min(a.high, b.high)};
    IntLanes apart = shared.low > shared.high;
    return apart[0] | apart[1] | apart[2] ? 0 : box_area(shared);
}

Split split_in_halves(uint32_t count) {
    return (Split){.kind = SPLIT_HALVES, .cost = INFINITY, .counts = {count / 2, count - count / 2}};
}

Split split_choose(const Geometry *geometry, const Reference *references, const Group *group, CutLimits limits,
                   uint32_t threads) {
    Split best = split_in_halves(group->count);
    Bins bins;
    BinGrid grid = grid_over(group->centers, uint_min(MAX_BINS, 3 + group->count / 4));
    Binning binning = {geometry, references, SPLIT_OBJECTS, grid, ALL_AXES, &bins, PTHREAD_MUTEX_INITIALIZER};
    try_binning(&binning, group->count, 0, threads, &best);

    float least_overlap = float_max(limits.least_overlap, LEAST_OVERLAP * box_area(group->bounds));
    if (best.kind == SPLIT_OBJECTS && limits.spare > 0 &&
        overlap_area(best.bounds[0], best.bounds[1]) > least_overlap) {
        /* Cutting is most of a build's time. Every axis, and 64 bins, took twice as long for trees no better. */
        binning.kind = SPLIT_SPACE;
        binning.axes = 1u << best.axis | 1u << largest_axis(lanes_to_vec3(group->bounds.high - group->bounds.low));
        binning.grid = grid_over(group->bounds, uint_min(SPACE_BINS, 2 + group->count / 8 * 2));
        try_binning(&binning, group->count, limits.spare, threads, &best);
    }
    return best;
}

static inline int side_of(const Geometry *geometry, const Split *split, const Reference *references, size_t index) {
    Box box = reference_box(&references[index]);
    if (split->kind == SPLIT_OBJECTS)
        return grid_bin(&split->grid, box_center(box), 0)[split->axis] >= split->bin;
    if (split->kind == SPLIT_HALVES)
        return index >= split->counts[0];
    BinSpan span = grid_span(&split->grid, geometry, &references[index]);
    int side = span.first[split->axis] >= split->bin;
    return side || span.last[split->axis] < split->bin ? side : BOTH_SIDES;
}

void split_count(const Geometry *geometry, const Split *split, const Reference *references, size_t begin, size_t end,
                 uint32_t counts[2]) {
    uint32_t first = 0, second = 0;
    for (size_t i = begin; i < end; i++) {
        int side = side_of(geometry, split, references, i);
        first += side != 1;
        second += side != 0;
    }
    counts[0] = first;
    counts[1] = second;
}

void split_apply(const Geometry *geometry, const Split *split, const Reference *references, size_t begin, size_t end,
                 Reference *const outputs[2], Group sides[2]) {
    Group groups[2] = {group_empty(), group_empty()};
    for (size_t i = begin; i < end; i++) {
        int side = side_of(geometry, split, references, i);
        Reference reference = references[i];
        Box box = reference_box(&references[i]);
        if (side != BOTH_SIDES) {
            outputs[side][groups[side].count] = reference;
            group_add(&groups[side], box);
            continue;
        }
        Corners corners = triangle_corners(geometry, reference.primitive);
        Box pieces[2];
        triangle_cut(&corners, box, reference.margin, split->axis, grid_plane(&split->grid, split->axis, split->bin),
                     pieces);
        for (side = 0; side < 2; side++) {
            outputs[side][groups[side].count] = reference_make(pieces[side], reference.primitive, reference.margin);
            group_add(&groups[side], pieces[side]);
        }
    }
    sides[0] = groups[0];
    sides[1] = groups[1];
}
