/* The node hierarchy, and which of its nodes the chosen scene holds. */
#pragma once

#include "import/gltf/document.h"

typedef struct Node {
    Transform to_world;
    uint32_t parent, first_child, next_sibling; /* NO_INDEX for none. */
    bool visible;                               /* It and all its ancestors. */
    bool placed, in_scene;
} Node;

typedef struct NodeTree {
    Json list;
    Node *nodes;     /* All of the file's, since a joint may lie outside the scene. */
    uint32_t *order; /* Those in the scene, depth first. */
    uint32_t order_count;
} NodeTree;

bool nodes_read(Document *document, NodeTree *tree);

/* Whether every entry fits in a float. */
bool transform_is_representable(const Transform *transform);
