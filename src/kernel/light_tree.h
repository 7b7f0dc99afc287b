/* Picking a light in proportion to an estimate of what it gives one surface, by descending a tree (after Conty Estevez
 * and Kulla 2018). Their clusters hold bounds; ours hold moments, which cost less and still tell clusters apart where a
 * bounding cone would be the whole sphere. No estimate is ever zero for a light that could contribute. */
#pragma once

#include "kernel/direction.h"
#include "kernel/light_data.h"
#include "kernel/sampler.h"

/* What the choice of a light knows of a surface, besides its place. A path keeps it, so that an emitter which it then
 * finds is weighed against the very same choice. */
typedef struct LightReceiver {
    uint32_t mask;   /* Bit k: lit by group k. */
    uint32_t normal; /* Packed, or RECEIVER_ANY_SIDE. */
} LightReceiver;

#define RECEIVER_ANY_SIDE 0u /* No direction packs to this. */

typedef struct LightQuery {
    Vec3 position, normal;
    float cosine_bias;
    uint32_t mask;
    uint32_t root_count; /* The first so many take part. */
} LightQuery;

/* A choice on its way from a root to a light. */
typedef struct LightPick {
    uint32_t root, link;
    float probability; /* 0 if no light reaches the surface. */
    float u;           /* Serves again after each choice, and stays stratified while it has digits to spare. */
    float resolution;  /* The share of its range that those choices have left. */
    uint32_t spare_bits;
} LightPick;

KERNEL LightQuery light_query(Vec3 position, LightReceiver receiver, uint32_t root_count) {
    bool any_side = receiver.normal == RECEIVER_ANY_SIDE;
    LightQuery query = {position, any_side ? vec3_all(0.0f) : direction_unpack(receiver.normal), any_side ? 1.0f : 0.0f,
                        receiver.mask, root_count};
    return query;
}

/* The floor is for shading normals and coats, which may see a light from below this normal's horizon. */
KERNEL float receiver_cosine(const LightQuery *query, float cosine) {
    return float_clamp(cosine + query->cosine_bias, 0.01f, 1.0f);
}

/* About the irradiance that the cluster gives, if nothing is in the way. */
KERNEL float cluster_importance(LightCluster cluster, const LightQuery *query) {
    Vec3 offset = vec3_sub(cluster.centre, query->position);
    float inverse_distance =
        inverse_sqrt(vec3_dot(offset, offset) + fmaf(0.25f * cluster.radius, cluster.radius, 1e-30f));
    Vec3 facing = vec3(bits_to_float(cluster.facing_xy), bits_to_float(cluster.facing_xy << 16),
                       bits_to_float(cluster.facing_z_variance));
    float mean = -vec3_dot(facing, offset) * inverse_distance;
    float emitted = 0.5f * (mean + sqrtf(fmaf(mean, mean, bits_to_float(cluster.facing_z_variance << 16))));
    float received =
        receiver_cosine(query, (vec3_dot(query->normal, offset) + 0.5f * cluster.radius) * inverse_distance);
    return cluster.intensity * emitted * received * square(inverse_distance);
}

/* Roots differ most in how often they are hidden, which no estimate knows. The square root hedges against that. */
KERNEL float root_weight(const LightTree *tree, uint32_t index, const LightQuery *query) {
    LightRoot root = LOAD(&tree->roots[index]);
    if (!(query->mask >> root.group & 1))
        return 0.0f;
    if (root.kind == ROOT_NEARBY)
        return sqrtf(cluster_importance(root.cluster, query));
    float cosine = root.kind == ROOT_SKY ? 1.0f : receiver_cosine(query, vec3_dot(query->normal, root.cluster.centre));
    return sqrtf(root.cluster.intensity * cosine);
}

KERNEL float root_probability(const LightTree *tree, uint32_t root, const LightQuery *query) {
    if (query->root_count == 1)
        return root == 0 && (query->mask >> tree->roots[0].group & 1) ? 1.0f : 0.0f;
    float own = 0.0f, total = 0.0f;
    for (uint32_t i = 0; i < query->root_count; i++) {
        float weight = root_weight(tree, i, query);
        own = i == root ? weight : own;
        total += weight;
    }
    return own > 0.0f ? own / total : 0.0f;
}

/* In one pass: each root in turn takes the place of the choice so far by its share of the weight so far. */
KERNEL LightPick root_pick(const LightTree *tree, const LightQuery *query, Random2 random) {
    LightPick pick = {0, 0, 1.0f, unit_float(random.x), 1.0f, hash_pair(random.x, random.y)};
    if (query->root_count == 1) {
        pick.probability = root_probability(tree, 0, query);
    } else {
        float own = 0.0f, total = 0.0f;
        for (uint32_t i = 0; i < query->root_count; i++) {
            float weight = root_weight(tree, i, query);
            total += weight;
            if (weight > 0.0f && choose(weight / total, &pick.u)) {
                own = weight;
                pick.root = i;
            }
        }
        pick.probability = own > 0.0f ? own / total : 0.0f;
    }
    pick.link = tree->roots[pick.root].cluster.link;
    pick.resolution = pick.probability;
    return pick;
}

KERNEL Vec4 child_weights(const LightNode *node, const LightQuery *query) {
    return vec4(
        cluster_importance(LOAD(&node->children[0]), query), cluster_importance(LOAD(&node->children[1]), query),
        cluster_importance(LOAD(&node->children[2]), query), cluster_importance(LOAD(&node->children[3]), query));
}

/* Ends the pick, if its root is one that goes by power alone. */
KERNEL void light_pick_by_power(const LightTree *tree, LightPick *pick) {
    if (pick->root >= tree->power_root_count)
        return;
    Outcome outcome =
        distribution_sample(tree->powers, pick->root, (uint32_t)(pick->u * 0x1p32f) | pick->spare_bits >> 24);
    pick->link = LIGHT_LEAF | outcome.index;
    pick->probability *= outcome.probability;
    pick->u = outcome.remainder;
}

KERNEL bool light_pick_is_at_node(const LightPick *pick) {
    return !(pick->link & LIGHT_LEAF) && pick->probability > 0.0f;
}

/* Returns which child it goes on to. Its link is left to be read. */
KERNEL uint32_t light_pick_child(LightPick *pick, Vec4 weights) {
    float front = weights.x + weights.y, back = weights.z + weights.w, total = front + back;
    float target = pick->u * total;
    bool in_back = target >= front && back > 0.0f;
    target -= in_back ? front : 0.0f;
    float first = in_back ? weights.z : weights.x, second = in_back ? weights.w : weights.y;
    bool is_second = target >= first && second > 0.0f;
    float own = is_second ? second : first, share = own > 0.0f ? own / total : 0.0f;

    pick->probability *= share;
    pick->u = float_min((is_second ? target - first : target) / own, BELOW_ONE);
    pick->resolution *= share;
    if (pick->resolution < 0x1p-10f) {
        pick->spare_bits = hash_bits(pick->spare_bits + 1);
        pick->u = unit_float(pick->spare_bits);
        pick->resolution = 1.0f;
    }
    return (in_back ? 2u : 0u) + (is_second ? 1u : 0u);
}

KERNEL void light_tree_descend(const LightTree *tree, const LightQuery *query, LightPick *pick) {
    light_pick_by_power(tree, pick);
    while (light_pick_is_at_node(pick)) {
        const LightNode *node = &tree->nodes[pick->link];
        pick->link = node->children[light_pick_child(pick, child_weights(node, query))].link;
    }
}

/* The chance of picking `light`, which hangs at `parent`. */
KERNEL float light_tree_probability(const LightTree *tree, uint32_t light, uint32_t parent, const LightQuery *query) {
    float probability = 1.0f;
    while (!(parent & LIGHT_ROOT)) {
        Vec4 weights = child_weights(&tree->nodes[parent / LIGHT_TREE_WIDTH], query);
        float own = parent & 2 ? (parent & 1 ? weights.w : weights.z) : (parent & 1 ? weights.y : weights.x);
        probability *= own > 0.0f ? own / ((weights.x + weights.y) + (weights.z + weights.w)) : 0.0f;
        parent = tree->parents[parent / LIGHT_TREE_WIDTH];
    }
    uint32_t root = parent & ~LIGHT_ROOT;
    if (root < tree->power_root_count)
        probability = distribution_probability(tree->powers, root, light);
    return probability * root_probability(tree, root, query);
}
