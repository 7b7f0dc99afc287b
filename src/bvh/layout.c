/* Everything is walked twice: once to count, so that each thread knows where to write, and once to write. */
#include "bvh/layout.h"

#include "base/threads.h"
#include "bvh/encode.h"

/* The next free node and primitive. */
typedef struct Cursor {
    uint32_t node, primitive;
} Cursor;

/* A wide node whose index is settled. */
typedef struct Pending {
    const BinaryNode *source;
    uint32_t index, depth;
} Pending;

typedef struct Task {
    Pending root;
    Cursor cursor; /* After counting, its size; for writing, its start. */
} Task;

typedef struct Layout {
    const Collapse *collapse;
    WideNode *nodes; /* NULL while counting. */
    WidePrimitive *primitives;
    Task *tasks; /* NULL until their number is known. */
    size_t task_count;
} Layout;

static WidePrimitive primitive_for(const Geometry *geometry, const BinaryNode *leaf) {
    if (leaf->link >= geometry->triangle_count) {
        uint32_t index = leaf->link - geometry->triangle_count;
        const Instance *instance = &geometry->instances[index];
        uint32_t root = instance->flags & INSTANCE_SHARED ? 1 + instance->shared_mesh : NO_INDEX;
        return (WidePrimitive){
            .a = leaf->low, .index = root, .b = leaf->high, .instance = index, .flags = instance->flags};
    }
    Triangle triangle = geometry->triangles[leaf->link];
    return (WidePrimitive){.a = geometry->vertices[triangle.a].position,
                           .index = leaf->link,
                           .b = geometry->vertices[triangle.b].position,
                           .instance = triangle.instance,
                           .c = geometry->vertices[triangle.c].position,
                           .flags = triangle.instance == NO_INDEX ? 0 : geometry->instances[triangle.instance].flags};
}

/* Writes a node and its primitives, and gives the indices of its inner children. */
static void write_node(const Layout *layout, uint32_t index, const Slot *slots, uint32_t count, Cursor start,
                       uint32_t child_indices[WIDE_SLOTS]) {
    const Forest *forest = layout->collapse->forest;
    WideNode node = {.first_child = start.node, .first_primitive = start.primitive};
    uint32_t places[WIDE_SLOTS];
    encode_node(slots, count, &node, places);
    layout->nodes[index] = node;
    for (uint32_t i = 0; i < count; i++) {
        child_indices[i] = start.node + wide_rank(wide_inner_mask(&node), places[i]);
        for (uint32_t k = 0; k < slots[i].primitive_count; k++) {
            const BinaryNode *leaf =
                slots[i].node->height ? &binary_children(forest->nodes, slots[i].node)[k] : slots[i].node;
            uint32_t rank = wide_rank(wide_primitive_mask(&node), places[i] + k * WIDE_SLOTS);
            layout->primitives[start.primitive + rank] = primitive_for(forest->geometry, leaf);
        }
    }
}

/* Takes room for what one node holds. Returns the number of its inner children. */
static uint32_t place_node(const Layout *layout, Pending pending, Cursor *cursor, Pending children[WIDE_SLOTS]) {
    Slot slots[WIDE_SLOTS];
    uint32_t indices[WIDE_SLOTS] = {0}, child_count = 0;
    uint32_t count = pending.source ? collapse_slots(layout->collapse, pending.source, pending.depth, slots) : 0;
    if (layout->nodes)
        write_node(layout, pending.index, slots, count, *cursor, indices);
    for (uint32_t i = 0; i < count; i++) {
        cursor->primitive += slots[i].primitive_count;
        if (!slots[i].primitive_count)
            children[child_count++] = (Pending){slots[i].node, indices[i], pending.depth + 1};
    }
    cursor->node += child_count;
    return child_count;
}

static void place_subtree(const Layout *layout, Pending pending, Cursor *cursor) {
    Pending children[WIDE_SLOTS];
    uint32_t count = place_node(layout, pending, cursor, children);
    for (uint32_t i = 0; i < count; i++)
        place_subtree(layout, children[i], cursor);
}

static bool place_tasks(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Layout *layout = context;
    for (Task *task = layout->tasks + begin; task < layout->tasks + end; task++) {
        Cursor cursor = task->cursor;
        place_subtree(layout, task->root, &cursor);
        task->cursor = cursor;
    }
    return true;
}

static void place_above_tasks(Layout *layout, Pending pending, Cursor *cursor) {
    if (!pending.source || pending.source->height <= BINARY_TASK_HEIGHT) {
        if (layout->tasks)
            layout->tasks[layout->task_count].root = pending;
        layout->task_count++;
        return;
    }
    Pending children[WIDE_SLOTS];
    uint32_t count = place_node(layout, pending, cursor, children);
    for (uint32_t i = 0; i < count; i++)
        place_above_tasks(layout, children[i], cursor);
}

static Cursor place_tops(Layout *layout) {
    const Forest *forest = layout->collapse->forest;
    Cursor cursor = {forest->tree_count, 0};
    layout->task_count = 0;
    for (uint32_t i = 0; i < forest->tree_count; i++) {
        const BinaryTree *tree = &forest->trees[i];
        place_above_tasks(layout, (Pending){tree->group.count ? &forest->nodes[binary_root(tree)] : NULL, i, 0},
                          &cursor);
    }
    return cursor;
}

static bool count_and_write(Layout *layout, uint32_t threads, Arena *arena, WideBvh *bvh, Report *report) {
    Cursor total = place_tops(layout);
    parallel_for(threads, layout->task_count, 1, place_tasks, layout);
    for (size_t i = 0; i < layout->task_count; i++) {
        Cursor size = layout->tasks[i].cursor;
        layout->tasks[i].cursor = total;
        total = (Cursor){total.node + size.node, total.primitive + size.primitive};
    }
    layout->nodes = ARENA_NEW(arena, WideNode, total.node, report);
    layout->primitives = ARENA_NEW(arena, WidePrimitive, total.primitive, report);
    if (!layout->nodes || !layout->primitives)
        return false;
    place_tops(layout);
    parallel_for(threads, layout->task_count, 1, place_tasks, layout);
    *bvh = (WideBvh){layout->nodes, layout->primitives, total.node, total.primitive};
    return true;
}

bool layout_write(const Collapse *collapse, uint32_t threads, Arena *arena, WideBvh *bvh, Report *report) {
    Layout layout = {.collapse = collapse};
    place_tops(&layout);
    Arena scratch = {0};
    layout.tasks = ARENA_NEW(&scratch, Task, layout.task_count, report);
    bool written = layout.tasks && count_and_write(&layout, threads, arena, bvh, report);
    arena_release(&scratch);
    return written;
}
