/* What is known while a glTF's lists are skimmed, and the readers of each.
 *
 * Amounts are doubles, so that no product overflows. Of a repeated key the last counts, as it does in the tree, so a
 * reader starts afresh at each, or else errs toward more. */
#pragma once

#include "import/gltf/demand/outline.h"
#include "import/limits.h"

typedef struct AccessorDemand {
    uint32_t count;
    uint8_t width;
    bool has_view;
    bool is_plausible; /* A count that is wrong by itself has a better message to come. */
    bool is_claimed;   /* By a mesh, as its positions. */
} AccessorDemand;

typedef struct MeshDemand {
    double parts, vertices, triangles, morphing_vertices;
    double index_bytes, position_bytes; /* What loading is certain to write: for each copy that is decoded, and once. */
    uint32_t primitives, certain_instances, targets, active_weights;
    bool is_drawn_rigid;
} MeshDemand;

/* What outlasts the survey. */
typedef struct Demand {
    MeshDemand *meshes;
    uint32_t *node_copies;
    double instances, lights;
} Demand;

typedef struct Survey {
    Outline outline;
    Demand *demand;
    uint32_t *view_bytes;
    AccessorDemand *accessors;
    bool *animates_weights; /* For each node. */
    bool animates_mesh_weights;
    double longest_in_draco; /* Of the accessors that Draco fills, which need no view. */
} Survey;

/* In the order that they need. Each holds its sums against their limits. */
bool survey_images(Outline *outline);
bool survey_views(Survey *survey);
bool survey_accessors(Survey *survey);
bool survey_animations(Survey *survey);
void survey_meshes(Survey *survey);
bool survey_long_accessors(const Survey *survey);
bool survey_nodes(Survey *survey);

/* Passes a list of morph weights. NO_INDEX for a null. */
uint32_t count_active_weights(Skim *skim);

static inline uint32_t saturated(double amount) {
    return amount < UINT32_MAX ? (uint32_t)amount : UINT32_MAX;
}

static inline double stated_count(const Survey *survey, uint32_t accessor) {
    return accessor == NO_INDEX ? 0 : survey->accessors[accessor].count;
}

static inline double element_count(const Survey *survey, uint32_t accessor) {
    return accessor != NO_INDEX && survey->accessors[accessor].is_plausible ? stated_count(survey, accessor) : 0;
}

static inline double number_count(const Survey *survey, uint32_t accessor) {
    return accessor == NO_INDEX ? 0 : element_count(survey, accessor) * survey->accessors[accessor].width;
}
