#include "import/gltf/nodes.h"

#include <float.h>

bool transform_is_representable(const Transform *transform) {
    bool fits = true;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            fits &= fabs(transform->m[row][column]) <= FLT_MAX;
    return fits;
}

static Transform read_local_transform(Json node) {
    double matrix[16] = {0}, rotation[4] = {0, 0, 0, 1};
    if (json_read_numbers(json_member(node, "matrix"), 16, matrix))
        return transform_from_matrix(matrix);
    json_read_numbers(json_member(node, "rotation"), 4, rotation);
    return transform_from_trs(read_point(json_member(node, "translation"), (Point){0}), rotation,
                              read_point(json_member(node, "scale"), (Point){1, 1, 1}));
}

static bool adopt_children(NodeTree *tree, uint32_t parent, Json children) {
    for (uint32_t i = json_count(children); i-- > 0;) {
        Json json = list_follow(tree->list, json_required(json_item(children, i)));
        if (!json_present(json))
            return false;
        Node *child = &tree->nodes[item_index(json)];
        if (child->parent != NO_INDEX)
            return json_fail(children, "nodes[%u] is already a child of nodes[%u]", item_index(json), child->parent);
        child->parent = parent;
        child->next_sibling = tree->nodes[parent].first_child;
        tree->nodes[parent].first_child = item_index(json);
    }
    return true;
}

/* Leaves each node's own transform and visibility, for place_subtree to combine with its ancestors'. */
static bool read_nodes(NodeTree *tree, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        tree->nodes[i] = (Node){.parent = NO_INDEX, .first_child = NO_INDEX, .next_sibling = NO_INDEX};
    for (uint32_t i = 0; i < count; i++) {
        Json json = json_item(tree->list, i);
        tree->nodes[i].to_world = read_local_transform(json);
        tree->nodes[i].visible =
            json_read_bool(json_member(extension_of(json, "KHR_node_visibility"), "visible"), true);
        if (!adopt_children(tree, i, json_member(json, "children")) || !json_ok(json))
            return false;
    }
    return true;
}

/* A depth-first walk below `root` that needs no stack, so no depth is too great. NO_INDEX at the end. */
static uint32_t next_node(const Node *nodes, uint32_t root, uint32_t index, bool descend) {
    if (descend && nodes[index].first_child != NO_INDEX)
        return nodes[index].first_child;
    while (index != root && nodes[index].next_sibling == NO_INDEX)
        index = nodes[index].parent;
    return index == root ? NO_INDEX : nodes[index].next_sibling;
}

static bool place_subtree(NodeTree *tree, uint32_t root) {
    for (uint32_t i = root; i != NO_INDEX; i = next_node(tree->nodes, root, i, true)) {
        Node *node = &tree->nodes[i];
        node->placed = true;
        if (i == root)
            continue;
        const Node *parent = &tree->nodes[node->parent];
        node->to_world = transform_compose(&parent->to_world, &node->to_world);
        node->visible &= parent->visible;
        if (!transform_is_representable(&node->to_world))
            return json_fail(json_item(tree->list, i), "its transform, with its ancestors', is too large");
    }
    return true;
}

static bool place_nodes(NodeTree *tree, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (tree->nodes[i].parent == NO_INDEX && !place_subtree(tree, i))
            return false;
    for (uint32_t i = 0; i < count; i++) {
        if (tree->nodes[i].placed)
            continue;
        /* No root leads here, so going up for long enough ends in a cycle. */
        uint32_t culprit = i;
        for (uint32_t step = 0; step < count; step++)
            culprit = tree->nodes[culprit].parent;
        return json_fail(json_item(tree->list, culprit), "the node is its own ancestor");
    }
    return true;
}

/* Some exporters list children among a scene's roots as well. Each node is still drawn once. */
static void add_to_scene(NodeTree *tree, uint32_t root) {
    for (uint32_t i = root; i != NO_INDEX;) {
        bool is_new = !tree->nodes[i].in_scene;
        if (is_new)
            tree->order[tree->order_count++] = i;
        tree->nodes[i].in_scene = true;
        i = next_node(tree->nodes, root, i, is_new);
    }
}

/* Absent if the file has no scenes. */
static Json choose_scene(const Document *document) {
    if (document->options->scene)
        return list_choose(document_list(document, "scenes"), document->options->scene);
    Json scenes = document_list(document, "scenes"), preferred = json_member(document->root, "scene");
    return json_present(preferred) && json_count(scenes) ? list_follow(scenes, preferred) : json_item(scenes, 0);
}

bool nodes_read(Document *document, NodeTree *tree) {
    *tree = (NodeTree){.list = document_list(document, "nodes")};
    uint32_t count = json_count(tree->list);
    tree->nodes = SCRATCH_NEW(document, Node, count);
    tree->order = SCRATCH_NEW(document, uint32_t, count);
    if (!tree->nodes || !tree->order || !read_nodes(tree, count) || !place_nodes(tree, count))
        return false;

    Json scene = choose_scene(document), roots = json_member(scene, "nodes");
    for (uint32_t i = 0; i < json_count(roots); i++) {
        Json root = list_follow(tree->list, json_required(json_item(roots, i)));
        if (json_present(root))
            add_to_scene(tree, item_index(root));
    }
    for (uint32_t i = 0; !json_present(scene) && i < count; i++)
        if (tree->nodes[i].parent == NO_INDEX)
            add_to_scene(tree, i);
    return document_ok(document);
}
