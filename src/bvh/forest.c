#include "bvh/forest.h"

#include "base/threads.h"
#include "bvh/reinsert.h"

#include <inttypes.h>

enum {
    GATHER_GRAIN = 8192,
    MAX_PLACES = INT32_MAX, /* Two nodes each, with 32-bit indices. */
    /* An instance's box is taken round the nodes this far down its mesh's tree: tighter, once turned, than the root. */
    INSTANCE_BOX_LEVELS = 4,
};

/* Makes the references of some trees, which are neighbours. */
typedef struct Gathering {
    Forest *forest;
    Reference *references;
    uint32_t *whole_instances; /* Those that are primitives of the world's tree. */
    uint32_t whole_instance_count;
    uint32_t first_tree, end_tree;
    pthread_mutex_t lock;
} Gathering;

static Box *list_parts(const BinaryNode *nodes, const BinaryNode *node, uint32_t levels, Box *part) {
    if (levels == 0 || node->height == 0) {
        *part = binary_box(node);
        return part + 1;
    }
    const BinaryNode *children = binary_children(nodes, node);
    return list_parts(nodes, &children[1], levels - 1, list_parts(nodes, &children[0], levels - 1, part));
}

static Reference instance_reference(const Forest *forest, uint32_t index) {
    const Instance *instance = &forest->geometry->instances[index];
    Box parts[1 << INSTANCE_BOX_LEVELS], *end = parts;
    if (instance->flags & INSTANCE_SHARED) {
        const BinaryNode *root = &forest->nodes[binary_root(&forest->trees[1 + instance->shared_mesh])];
        end = list_parts(forest->nodes, root, INSTANCE_BOX_LEVELS, parts);
    }
    return reference_to_instance(forest->geometry, index, parts, (uint32_t)(end - parts));
}

static Reference nth_reference(const Gathering *gathering, uint32_t tree, uint32_t n) {
    const Geometry *geometry = gathering->forest->geometry;
    if (tree > 0)
        return reference_to_triangle(geometry, geometry->shared_meshes[tree - 1].first + n);
    if (n < geometry->baked_triangle_count)
        return reference_to_triangle(geometry, n);
    return instance_reference(gathering->forest, gathering->whole_instances[n - geometry->baked_triangle_count]);
}

static uint32_t tree_at(const Gathering *gathering, size_t place) {
    uint32_t low = gathering->first_tree, high = gathering->end_tree - 1;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (gathering->forest->trees[middle].end <= place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool gather_places(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    Gathering *gathering = context;
    BinaryTree *trees = gathering->forest->trees;
    uint32_t first = trees[gathering->first_tree].begin + (uint32_t)begin, stop = first + (uint32_t)(end - begin);
    for (uint32_t t = tree_at(gathering, first); t < gathering->end_tree && trees[t].begin < stop; t++) {
        BinaryTree *tree = &trees[t];
        Group group = group_empty();
        for (uint32_t i = uint_max(first, tree->begin); i < uint_min(stop, tree->begin + tree->group.count); i++) {
            gathering->references[i] = nth_reference(gathering, t, i - tree->begin);
            group_add(&group, reference_box(&gathering->references[i]));
        }
        pthread_mutex_lock(&gathering->lock);
        tree->group.bounds = box_union(tree->group.bounds, group.bounds);
        tree->group.centers = box_union(tree->group.centers, group.centers);
        pthread_mutex_unlock(&gathering->lock);
    }
    return true;
}

static bool build_trees(Gathering *gathering, uint32_t first, uint32_t end, uint32_t threads, Report *report) {
    if (first == end)
        return true;
    Forest *forest = gathering->forest;
    gathering->first_tree = first;
    gathering->end_tree = end;
    parallel_for(threads, forest->trees[end - 1].end - forest->trees[first].begin, GATHER_GRAIN, gather_places,
                 gathering);
    return binary_build(forest, first, end - first, gathering->references, threads, report) &&
           reinsert_nodes(forest, first, end - first, threads, report);
}

static void list_whole_instances(Gathering *gathering) {
    const Geometry *geometry = gathering->forest->geometry;
    for (uint32_t i = 0; i < geometry->instance_count; i++) {
        const Instance *instance = &geometry->instances[i];
        if (instance->flags & INSTANCE_SHARED ? geometry->shared_meshes[instance->shared_mesh].count > 0
                                              : instance->flags & INSTANCE_SHAPE)
            gathering->whole_instances[gathering->whole_instance_count++] = i;
    }
}

/* Room for spatial splits, as a share of the triangles. Large scenes have few large triangles and no memory to spare.
 */
static double spare_share(uint32_t triangle_count) {
    return fmin(2, 0.05 + 5e5 / fmax(triangle_count, 1));
}

static bool share_out_places(Forest *forest, uint32_t whole_instance_count, Report *report) {
    const Geometry *geometry = forest->geometry;
    double spare = spare_share(geometry->triangle_count);
    uint64_t next = 0;
    for (uint32_t i = 0; i < forest->tree_count; i++) {
        uint64_t triangles = i ? geometry->shared_meshes[i - 1].count : geometry->baked_triangle_count;
        uint64_t count = triangles + (i ? 0 : whole_instance_count);
        uint64_t end = next + count + (uint64_t)(spare * (double)triangles) + 1;
        forest->trees[i] = (BinaryTree){(uint32_t)next, (uint32_t)end, {box_empty(), box_empty(), (uint32_t)count}};
        next = end;
    }
    forest->place_count = (uint32_t)next;
    if (next > MAX_PLACES || (uint64_t)geometry->triangle_count + geometry->instance_count > UINT32_MAX)
        return report_fail(report, "%" PRIu32 " triangles and %" PRIu32 " instances are more than a BVH can hold",
                           geometry->triangle_count, geometry->instance_count);
    return true;
}

static bool build_all(Forest *forest, uint32_t threads, Arena *arena, Arena *scratch, Report *report) {
    Gathering gathering = {.forest = forest, .lock = PTHREAD_MUTEX_INITIALIZER};
    gathering.whole_instances = ARENA_NEW(scratch, uint32_t, forest->geometry->instance_count, report);
    forest->trees = ARENA_NEW(arena, BinaryTree, forest->tree_count, report);
    if (!gathering.whole_instances || !forest->trees)
        return false;
    list_whole_instances(&gathering);
    if (!share_out_places(forest, gathering.whole_instance_count, report))
        return false;
    gathering.references = ARENA_NEW(scratch, Reference, forest->place_count, report);
    forest->nodes = ARENA_NEW(arena, BinaryNode, 2 * (size_t)forest->place_count, report);
    /* Meshes first: the boxes of instances come from their trees. */
    return gathering.references && forest->nodes && build_trees(&gathering, 1, forest->tree_count, threads, report) &&
           build_trees(&gathering, 0, 1, threads, report);
}

bool forest_build(const Geometry *geometry, uint32_t threads, Arena *arena, Forest *forest, Report *report) {
    *forest = (Forest){.geometry = geometry, .tree_count = 1 + geometry->shared_mesh_count};
    Arena scratch = {0};
    bool built = build_all(forest, threads, arena, &scratch, report);
    arena_release(&scratch);
    return built;
}
