/* Each round searches for many moves at once, then makes them one by one, undoing any that no longer pays. */
#include "bvh/reinsert.h"

#include "base/threads.h"

#include <stdlib.h>

enum {
    ROUNDS = 6, /* Twenty, on six times the nodes, gained under 1 % more. */
    MOST_PAIRS = 16384,
    SEARCH_GRAIN = 256,
    SEARCH_STEPS = 512, /* Heaps of coincident boxes would otherwise be searched whole. */
    AREA_BISECTIONS = 12,
};

typedef struct Move {
    uint32_t from, to;
    float gain;
} Move;

typedef struct Optimiser {
    BinaryNode *nodes;
    const BinaryTree *trees;
    uint32_t tree_count;
    uint32_t *parents; /* Of each pair that takes part. NO_INDEX for a root's. */
    uint32_t *pairs;
    uint32_t pair_count;
    Move *moves; /* One for each node of those pairs. */
} Optimiser;

typedef struct Search {
    const Optimiser *optimiser;
    Box box;
    float area;
    uint32_t steps_left;
    Move best;
} Search;

static uint32_t parent_of(const Optimiser *optimiser, uint32_t node) {
    return optimiser->parents[node / 2];
}

static float node_area(const BinaryNode *node) {
    return box_area(binary_box(node));
}

/* `gain` is the area saved so far, by the removal and on the way down to `node`. */
static void search_below(Search *search, uint32_t node, float gain) {
    if (!(gain - search->area > search->best.gain) || search->steps_left == 0)
        return;
    search->steps_left--;
    const BinaryNode *target = &search->optimiser->nodes[node];
    gain -= box_area(box_union(binary_box(target), search->box));
    if (gain > search->best.gain)
        search->best = (Move){search->best.from, node, gain};
    if (!target->height || search->optimiser->parents[target->link] != node)
        return;
    for (uint32_t side = 0; side < 2; side++)
        search_below(search, 2 * target->link + side, gain + node_area(target));
}

static Move best_move(const Optimiser *optimiser, uint32_t from) {
    const BinaryNode *nodes = optimiser->nodes;
    Search search = {optimiser, binary_box(&nodes[from]), node_area(&nodes[from]), SEARCH_STEPS, {from, NO_INDEX, 0}};
    Box remaining = box_empty(); /* Of `node`'s parent, without the subtree that moves. */
    float gain = node_area(&nodes[parent_of(optimiser, from)]);
    for (uint32_t node = from; parent_of(optimiser, node) != NO_INDEX; node = parent_of(optimiser, node)) {
        search_below(&search, node ^ 1, gain);
        remaining = box_union(remaining, binary_box(&nodes[node ^ 1]));
        if (node == from)
            continue;
        uint32_t parent = parent_of(optimiser, node);
        gain += node_area(&nodes[parent]) - box_area(remaining);
        if (gain - node_area(&nodes[parent]) > search.best.gain)
            search.best = (Move){from, parent, gain - node_area(&nodes[parent])};
    }
    return search.best;
}

static bool find_moves(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Optimiser *optimiser = context;
    for (size_t i = begin; i < end; i++)
        optimiser->moves[i] = best_move(optimiser, 2 * optimiser->pairs[i / 2] + i % 2);
    return true;
}

static void put_node(const Optimiser *optimiser, uint32_t index, BinaryNode node) {
    optimiser->nodes[index] = node;
    if (node.height)
        optimiser->parents[node.link] = index;
}

/* Refits the ancestors of `node`. Returns the area that they gain, or infinity if the tree is now too high. */
static float refit_above(const Optimiser *optimiser, uint32_t node) {
    float growth = 0;
    for (uint32_t parent; (parent = parent_of(optimiser, node)) != NO_INDEX; node = parent) {
        BinaryNode before = optimiser->nodes[parent], after = binary_join(optimiser->nodes, node / 2);
        optimiser->nodes[parent] = after;
        growth += node_area(&after) - node_area(&before);
    }
    return optimiser->nodes[node].height > BINARY_MAX_HEIGHT ? INFINITY : growth;
}

/* The sibling of `from` takes its parent's place, and the node at `to` becomes the sibling. Returns the area added. */
static float move_node(const Optimiser *optimiser, uint32_t from, uint32_t to) {
    BinaryNode *nodes = optimiser->nodes;
    uint32_t parent = parent_of(optimiser, from);
    float growth = -node_area(&nodes[parent]);
    put_node(optimiser, parent, nodes[from ^ 1]);
    growth += refit_above(optimiser, parent);
    put_node(optimiser, from ^ 1, nodes[to]);
    put_node(optimiser, to, binary_join(nodes, from / 2));
    return growth + node_area(&nodes[to]) + refit_above(optimiser, to);
}

static void try_move(const Optimiser *optimiser, Move move) {
    uint32_t parent = parent_of(optimiser, move.from);
    if (move.to == parent || move.to == (move.from ^ 1))
        return;
    for (uint32_t node = move.to; node != NO_INDEX; node = parent_of(optimiser, node))
        if (node == move.from)
            return;
    if (!(move_node(optimiser, move.from, move.to) < 0))
        move_node(optimiser, move.from, parent);
}

static int compare_gains(const void *first, const void *second) {
    const Move *a = first, *b = second;
    return a->gain != b->gain ? (a->gain < b->gain) - (a->gain > b->gain) : (a->from > b->from) - (a->from < b->from);
}

static void run_round(const Optimiser *optimiser, uint32_t threads) {
    parallel_for(threads, 2 * optimiser->pair_count, SEARCH_GRAIN, find_moves, (void *)optimiser);
    size_t count = 0;
    for (uint32_t i = 0; i < 2 * optimiser->pair_count; i++)
        if (optimiser->moves[i].to != NO_INDEX)
            optimiser->moves[count++] = optimiser->moves[i];
    qsort(optimiser->moves, count, sizeof(Move), compare_gains);
    for (size_t i = 0; i < count; i++)
        try_move(optimiser, optimiser->moves[i]);
}

/* False if they are too many. */
static bool list_pairs_below(Optimiser *optimiser, uint32_t index, float least_area, bool final) {
    const BinaryNode *node = &optimiser->nodes[index];
    if (!node->height || !(node_area(node) > least_area))
        return true;
    if (optimiser->pair_count == MOST_PAIRS)
        return false;
    optimiser->pairs[optimiser->pair_count++] = node->link;
    if (final)
        optimiser->parents[node->link] = index;
    return list_pairs_below(optimiser, 2 * node->link + 1, least_area, final) &&
           list_pairs_below(optimiser, 2 * node->link, least_area, final);
}

/* The children of nodes with more than 2 to the power `exponent` of their root's area. */
static bool list_pairs(Optimiser *optimiser, float exponent, bool final) {
    optimiser->pair_count = 0;
    float share = exp2f(exponent);
    for (uint32_t i = 0; i < optimiser->tree_count; i++) {
        uint32_t root = binary_root(&optimiser->trees[i]);
        optimiser->parents[root / 2] = NO_INDEX;
        if (!list_pairs_below(optimiser, root, share * node_area(&optimiser->nodes[root]), final))
            return false;
    }
    return true;
}

static void choose_pairs(Optimiser *optimiser) {
    float exponent = 0, step = 32;
    for (int i = 0; i < AREA_BISECTIONS; i++) {
        if (list_pairs(optimiser, exponent - step, false))
            exponent -= step;
        step /= 2;
    }
    list_pairs(optimiser, exponent, true);
}

bool reinsert_nodes(const Forest *forest, uint32_t first, uint32_t count, uint32_t threads, Report *report) {
    Arena arena = {0};
    Optimiser optimiser = {.nodes = forest->nodes,
                           .trees = &forest->trees[first],
                           .tree_count = count,
                           .parents = ARENA_NEW(&arena, uint32_t, forest->place_count, report),
                           .pairs = ARENA_NEW(&arena, uint32_t, MOST_PAIRS, report),
                           .moves = ARENA_NEW(&arena, Move, 2 * MOST_PAIRS, report)};
    bool allocated = optimiser.parents && optimiser.pairs && optimiser.moves;
    if (allocated) {
        choose_pairs(&optimiser);
        for (int round = 0; round < ROUNDS; round++)
            run_round(&optimiser, threads);
    }
    arena_release(&arena);
    return allocated;
}
