/* Top-down building. Large spans are split a level at a time, with the threads shared out by size. The small spans that
 * remain are then finished by one thread each. */
#include "bvh/binary.h"

#include "base/threads.h"

enum {
    SMALLEST_TASK = 2048, /* In places. */
    LARGEST_TASK = 65536,
    TASKS_WANTED = 256,
    CHUNK_SIZE = 8192,
    MAX_CHUNKS = 128,
};

/* A subtree that is still to be built, in places [begin, end). */
typedef struct Span {
    Group group;
    Reference *references;
    uint32_t begin, end;
    uint32_t node, depth;
    float least_overlap;
    struct Span *halves; /* NULL if it is small. */
} Span;

typedef struct Level {
    Span *spans;
    size_t count;
    uint64_t large_references;
} Level;

typedef struct Builder {
    const Geometry *geometry;
    BinaryNode *nodes;
    Reference *home, *away; /* Large spans go back and forth between the two. */
    uint32_t task_size, threads;
    Level levels[BINARY_MAX_HEIGHT + 2];
    uint32_t depth;
    const Span **tasks;
    Reference *scratch; /* task_size for each worker. */
} Builder;

static Split choose(const Geometry *geometry, const Reference *references, const Group *group, uint32_t depth,
                    CutLimits limits, uint32_t threads) {
    uint32_t balanced_height = highest_bit(group->count - 1) + 1;
    if (depth + balanced_height >= BINARY_MAX_HEIGHT)
        return split_in_halves(group->count);
    return split_choose(geometry, references, group, limits, threads);
}

/* Side 0's part of the spare places: half go by number, and half by cost, since large triangles gain most. */
static uint32_t share_of_spare(const Group sides[2], uint32_t spare) {
    double counts[2] = {sides[0].count, sides[1].count};
    double costs[2] = {counts[0] * box_area(sides[0].bounds), counts[1] * box_area(sides[1].bounds)};
    double by_count = counts[0] / (counts[0] + counts[1]), by_cost = costs[0] / (costs[0] + costs[1]);
    return (uint32_t)(spare * (by_cost >= 0 ? 0.5 * (by_count + by_cost) : by_count));
}

/* ---- Small spans ---- */

typedef struct Subtree {
    const Geometry *geometry;
    BinaryNode *nodes;
    Reference *scratch;
    uint32_t next_pair;
    float least_overlap;
} Subtree;

static BinaryNode leaf_for(const Reference *reference) {
    Box box = box_padded(reference_box(reference), lanes_all(reference->margin));
    return (BinaryNode){lanes_to_vec3(box.low), reference->primitive, lanes_to_vec3(box.high), 0};
}

/* Leaves side 1 after side 0. */
static void divide_in_place(const Subtree *subtree, Reference *references, const Group *group, uint32_t depth,
                            uint32_t spare, Group sides[2]) {
    Reference *outputs[2] = {references, subtree->scratch};
    Split split = choose(subtree->geometry, references, group, depth, (CutLimits){spare, subtree->least_overlap}, 1);
    split_apply(subtree->geometry, &split, references, 0, group->count, outputs, sides);
    memcpy(references + sides[0].count, subtree->scratch, sides[1].count * sizeof *references);
}

/* The references are the top of a stack, so they may grow by `spare`. Returns what is left of that. */
static uint32_t build_subtree(Subtree *subtree, Reference *references, const Group *group, uint32_t depth,
                              uint32_t spare, BinaryNode *root) {
    if (group->count == 1) {
        *root = leaf_for(references);
        return spare;
    }
    uint32_t pair = subtree->next_pair++;
    BinaryNode *children = &subtree->nodes[2 * (size_t)pair];
    if (group->count == 2) {
        children[0] = leaf_for(&references[0]);
        children[1] = leaf_for(&references[1]);
    } else {
        Group sides[2];
        divide_in_place(subtree, references, group, depth, spare, sides);
        spare -= sides[0].count + sides[1].count - group->count;
        uint32_t kept = share_of_spare(sides, spare);
        spare = build_subtree(subtree, references + sides[0].count, &sides[1], depth + 1, spare - kept, &children[1]);
        spare = build_subtree(subtree, references, &sides[0], depth + 1, spare + kept, &children[0]);
    }
    *root = binary_join(subtree->nodes, pair);
    return spare;
}

static bool build_small_spans(void *context, size_t begin, size_t end, uint32_t worker) {
    const Builder *builder = context;
    for (size_t i = begin; i < end; i++) {
        const Span *span = builder->tasks[i];
        Subtree subtree = {builder->geometry, builder->nodes, builder->scratch + (size_t)worker * builder->task_size,
                           span->begin, span->least_overlap};
        build_subtree(&subtree, builder->home + span->begin, &span->group, span->depth,
                      span->end - span->begin - span->group.count, &builder->nodes[span->node]);
    }
    return true;
}

/* ---- Large spans ---- */

typedef struct Chunk {
    uint32_t counts[2];
    Reference *outputs[2];
    Group sides[2];
} Chunk;

typedef struct Division {
    const Geometry *geometry;
    const Reference *references;
    Split split;
    size_t chunk_size, chunk_count;
    Chunk chunks[MAX_CHUNKS];
} Division;

static bool count_chunk(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    Division *division = context;
    Chunk *chunk = &division->chunks[begin / division->chunk_size];
    split_count(division->geometry, &division->split, division->references, begin, end, chunk->counts);
    return true;
}

static bool move_chunk(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    Division *division = context;
    Chunk *chunk = &division->chunks[begin / division->chunk_size];
    split_apply(division->geometry, &division->split, division->references, begin, end, chunk->outputs, chunk->sides);
    return true;
}

static bool is_large(const Builder *builder, const Span *span) {
    return span->end - span->begin > builder->task_size && span->group.count > 2;
}

static void move_to_halves(const Builder *builder, Division *division, const Span *span, uint32_t threads) {
    parallel_for(threads, span->group.count, division->chunk_size, count_chunk, division);
    for (int side = 0; side < 2; side++) {
        Reference *output = span->halves[side].references;
        for (size_t i = 0; i < division->chunk_count; i++) {
            division->chunks[i].outputs[side] = output;
            output += division->chunks[i].counts[side];
        }
    }
    parallel_for(threads, span->group.count, division->chunk_size, move_chunk, division);
    for (int side = 0; side < 2; side++) {
        Span *half = &span->halves[side];
        for (size_t i = 0; i < division->chunk_count; i++)
            half->group = group_union(half->group, division->chunks[i].sides[side]);
        if (!is_large(builder, half) && half->references != builder->home + half->begin)
            memcpy(builder->home + half->begin, half->references, half->group.count * sizeof(Reference));
    }
}

static void divide(const Builder *builder, const Span *span, uint32_t threads) {
    uint32_t count = span->group.count, room = span->end - span->begin;
    Division division = {.geometry = builder->geometry, .references = span->references};
    division.split = choose(builder->geometry, span->references, &span->group, span->depth,
                            (CutLimits){room - count, span->least_overlap}, threads);
    division.chunk_size = uint_max(CHUNK_SIZE, count / MAX_CHUNKS + 1);
    division.chunk_count = (count + division.chunk_size - 1) / division.chunk_size;

    const Split *split = &division.split;
    Group sides[2] = {{.bounds = split->bounds[0], .count = split->counts[0]},
                      {.bounds = split->bounds[1], .count = split->counts[1]}};
    uint32_t middle = span->begin + sides[0].count + share_of_spare(sides, room - sides[0].count - sides[1].count);
    uint32_t edges[3] = {span->begin, middle, span->end};
    Reference *target = span->depth % 2 ? builder->home : builder->away;
    /* A subtree has one pair fewer than leaves, so side 0 never uses its last. */
    for (uint32_t side = 0; side < 2; side++)
        span->halves[side] = (Span){group_empty(),           target + edges[side], edges[side],         edges[side + 1],
                                    2 * (middle - 1) + side, span->depth + 1,      span->least_overlap, NULL};
    move_to_halves(builder, &division, span, threads);
}

static bool divide_spans(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Builder *builder = context;
    const Level *level = &builder->levels[builder->depth];
    for (const Span *span = level->spans + begin; span < level->spans + end; span++)
        if (span->halves)
            divide(builder, span,
                   1 + (uint32_t)(((uint64_t)builder->threads * span->group.count - 1) / level->large_references));
    return true;
}

static bool divide_level(Builder *builder, Arena *arena, Report *report) {
    Level *level = &builder->levels[builder->depth], *next = level + 1;
    next->spans = ARENA_NEW(arena, Span, 2 * level->count, report);
    if (!next->spans)
        return false;
    for (Span *span = level->spans; span < level->spans + level->count; span++)
        if (is_large(builder, span)) {
            span->halves = &next->spans[next->count];
            next->count += 2;
            level->large_references += span->group.count;
        }
    return !next->count || parallel_for(builder->threads, level->count, 1, divide_spans, builder);
}

/* ---- The whole ---- */

static bool finish_small_spans(Builder *builder, Arena *arena, Report *report) {
    size_t span_count = 0, task_count = 0;
    for (uint32_t depth = 0; depth < builder->depth; depth++)
        span_count += builder->levels[depth].count;
    builder->tasks = ARENA_NEW(arena, const Span *, span_count, report);
    builder->scratch = ARENA_NEW(arena, Reference, (size_t)builder->threads * builder->task_size, report);
    if (!builder->tasks || !builder->scratch)
        return false;
    for (const Level *level = builder->levels; level->count; level++)
        for (const Span *span = level->spans; span < level->spans + level->count; span++)
            if (!span->group.count)
                builder->nodes[span->node] = (BinaryNode){0};
            else if (!span->halves)
                builder->tasks[task_count++] = span;
    return parallel_for(builder->threads, task_count, 1, build_small_spans, builder);
}

static void join_large_spans(const Builder *builder) {
    for (uint32_t depth = builder->depth; depth-- > 0;) {
        const Level *level = &builder->levels[depth];
        for (const Span *span = level->spans; span < level->spans + level->count; span++)
            if (span->halves)
                builder->nodes[span->node] = binary_join(builder->nodes, span->halves->node / 2);
    }
}

/* Trying to cut doubles the time of a build, so the larger the scene, the larger a node must be to deserve it. The
 * measure is the box of the centres, which one vast floor does not inflate. */
static float least_overlap(const Geometry *geometry, const BinaryTree *tree) {
    return 1e-12f * (float)geometry->triangle_count * box_area(tree->group.centers);
}

static bool build_trees(Builder *builder, const BinaryTree *trees, uint32_t count, Arena *arena, Report *report) {
    Span *roots = ARENA_NEW(arena, Span, count, report);
    if (!roots)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const BinaryTree *tree = &trees[i];
        roots[i] = (Span){tree->group,
                          builder->home + tree->begin,
                          tree->begin,
                          tree->end,
                          binary_root(tree),
                          0,
                          least_overlap(builder->geometry, tree),
                          NULL};
    }
    for (builder->levels[0] = (Level){roots, count, 0}; builder->levels[builder->depth].count; builder->depth++)
        if (!divide_level(builder, arena, report))
            return false;
    if (!finish_small_spans(builder, arena, report))
        return false;
    join_large_spans(builder);
    return true;
}

bool binary_build(Forest *forest, uint32_t first, uint32_t count, Reference *references, uint32_t threads,
                  Report *report) {
    static_assert(sizeof(Reference) == sizeof(BinaryNode), "nodes not yet written lend their room to references");
    const BinaryTree *trees = &forest->trees[first];
    uint32_t places = trees[count - 1].end - trees[0].begin;
    Builder builder = {.geometry = forest->geometry,
                       .nodes = forest->nodes,
                       .home = references,
                       .away = (Reference *)(forest->nodes + trees[0].begin),
                       .task_size = uint_min(uint_max(places / TASKS_WANTED, SMALLEST_TASK), LARGEST_TASK),
                       .threads = threads};
    Arena arena = {0};
    bool built = build_trees(&builder, trees, count, &arena, report);
    arena_release(&arena);
    return built;
}
