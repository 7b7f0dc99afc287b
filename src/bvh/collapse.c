#include "bvh/collapse.h"

#include "base/threads.h"

/* A plan has four bits for each number of slots that its node may be given: how many of them go to the first child, or
 * 0 if the node stays whole. The lowest four say instead whether, whole, it is a leaf of two primitives. */
enum {
    PLAN_BITS = 4,
    PLAN_MASK = (1 << PLAN_BITS) - 1,
    PLAN_LEAF = 1,
};
static_assert(WIDE_LEAF_SIZE == 2, "a leaf is a binary node of height 0 or 1");

/* The least cost of a subtree in at most 1 + i slots. */
typedef struct Costs {
    float within[WIDE_SLOTS];
} Costs;

typedef struct Task {
    const BinaryNode *node;
    Costs costs;
} Task;

typedef struct Planner {
    const BinaryNode *nodes;
    uint32_t triangle_count;
    uint32_t *plans;
    Task *tasks;
    size_t next_task;
} Planner;

static float primitive_cost(const Planner *planner, const BinaryNode *leaf) {
    return leaf->link < planner->triangle_count ? PRIMITIVE_COST : INSTANCE_COST;
}

static Costs plan_node(const Planner *planner, const BinaryNode *node, const Costs *first, const Costs *second) {
    Costs costs;
    uint32_t shares[WIDE_SLOTS];
    for (uint32_t i = 1; i < WIDE_SLOTS; i++) {
        /* From the most even share, so that ties, such as coincident triangles, give full nodes. */
        uint32_t share = (i + 1) / 2;
        float least = first->within[share - 1] + second->within[i - share];
        for (uint32_t other = 1; other <= i; other++) {
            float cost = first->within[other - 1] + second->within[i - other];
            share = cost < least ? other : share;
            least = float_min(cost, least);
        }
        costs.within[i] = least;
        shares[i] = share;
    }
    float area = box_area(binary_box(node));
    costs.within[0] = area + costs.within[WIDE_SLOTS - 1];
    bool leaf = false;
    if (node->height == 1) {
        const BinaryNode *children = binary_children(planner->nodes, node);
        float as_leaf = area * (primitive_cost(planner, &children[0]) + primitive_cost(planner, &children[1]));
        leaf = !(costs.within[0] < as_leaf);
        costs.within[0] = leaf ? as_leaf : costs.within[0];
    }

    uint32_t plan = leaf ? PLAN_LEAF : 0;
    for (uint32_t i = 1; i < WIDE_SLOTS; i++) {
        bool whole = i < WIDE_SLOTS - 1 && costs.within[0] < costs.within[i];
        costs.within[i] = whole ? costs.within[0] : costs.within[i];
        plan |= (whole ? 0 : shares[i]) << PLAN_BITS * i;
    }
    planner->plans[node->link] = plan;
    return costs;
}

static Costs plan_subtree(const Planner *planner, const BinaryNode *node) {
    if (node->height == 0) {
        float cost = primitive_cost(planner, node) * box_area(binary_box(node));
        return (Costs){{cost, cost, cost, cost, cost, cost, cost, cost}};
    }
    const BinaryNode *children = binary_children(planner->nodes, node);
    Costs second = plan_subtree(planner, &children[1]); /* It comes first in memory. */
    Costs first = plan_subtree(planner, &children[0]);
    return plan_node(planner, node, &first, &second);
}

static bool plan_tasks(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Planner *planner = context;
    for (size_t i = begin; i < end; i++)
        planner->tasks[i].costs = plan_subtree(planner, planner->tasks[i].node);
    return true;
}

/* Only counts them while there is no array. */
static void list_tasks(Planner *planner, const BinaryNode *node) {
    if (node->height > BINARY_TASK_HEIGHT) {
        list_tasks(planner, &binary_children(planner->nodes, node)[0]);
        list_tasks(planner, &binary_children(planner->nodes, node)[1]);
        return;
    }
    if (planner->tasks)
        planner->tasks[planner->next_task].node = node;
    planner->next_task++;
}

static Costs plan_above_tasks(Planner *planner, const BinaryNode *node) {
    if (node->height <= BINARY_TASK_HEIGHT)
        return planner->tasks[planner->next_task++].costs;
    Costs first = plan_above_tasks(planner, &binary_children(planner->nodes, node)[0]);
    Costs second = plan_above_tasks(planner, &binary_children(planner->nodes, node)[1]);
    return plan_node(planner, node, &first, &second);
}

static void list_all_tasks(Planner *planner, const Forest *forest) {
    planner->next_task = 0;
    for (uint32_t i = 0; i < forest->tree_count; i++)
        list_tasks(planner, &forest->nodes[binary_root(&forest->trees[i])]);
}

bool collapse_plan(const Forest *forest, uint32_t threads, Arena *arena, Collapse *collapse, Report *report) {
    Planner planner = {.nodes = forest->nodes,
                       .triangle_count = forest->geometry->triangle_count,
                       .plans = ARENA_NEW(arena, uint32_t, forest->place_count, report)};
    list_all_tasks(&planner, forest);
    planner.tasks = ARENA_NEW(arena, Task, planner.next_task, report);
    if (!planner.plans || !planner.tasks)
        return false;
    list_all_tasks(&planner, forest);
    parallel_for(threads, planner.next_task, 1, plan_tasks, &planner);
    planner.next_task = 0;
    for (uint32_t i = 0; i < forest->tree_count; i++)
        plan_above_tasks(&planner, &forest->nodes[binary_root(&forest->trees[i])]);
    *collapse = (Collapse){forest, planner.plans};
    return true;
}

/* Spreads `node` over at most `available` slots, by its plan or else evenly. Returns the next free slot. */
static Slot *fill_slots(const Collapse *collapse, const BinaryNode *node, uint32_t available, bool evenly, Slot *slot) {
    if (node->height == 0) {
        *slot = (Slot){node, 1};
        return slot + 1;
    }
    uint32_t plan = collapse->plans[node->link];
    uint32_t share = evenly || available == 1 ? available / 2 : plan >> PLAN_BITS * (available - 1) & PLAN_MASK;
    if (share == 0) {
        *slot = (Slot){node, plan & PLAN_LEAF ? WIDE_LEAF_SIZE : 0};
        return slot + 1;
    }
    const BinaryNode *children = binary_children(collapse->forest->nodes, node);
    slot = fill_slots(collapse, &children[1], available - share, evenly, slot);
    return fill_slots(collapse, &children[0], share, evenly, slot);
}

uint32_t collapse_slots(const Collapse *collapse, const BinaryNode *node, uint32_t depth, Slot slots[WIDE_SLOTS]) {
    bool short_of_depth = node->height > BINARY_LEVELS_A_NODE * (WIDE_MAX_DEPTH - 1 - depth);
    return (uint32_t)(fill_slots(collapse, node, WIDE_SLOTS, short_of_depth, slots) - slots);
}
