#include "import/gltf/demand/survey.h"

typedef struct NodeDemand {
    uint32_t mesh, copies;
    uint32_t active_weights; /* NO_INDEX if it has no weights of its own. */
    bool has_skin, has_light;
} NodeDemand;

typedef struct Totals {
    double primitives, parts, vertices, triangles, morphed_vertices;
} Totals;

static uint32_t read_instancing(Survey *survey) {
    Skim *skim = &survey->outline.skim;
    double count = 1;
    FOR_EACH_MEMBER(skim, attribute) {
        bool places = skim_key_is(skim, "TRANSLATION") || skim_key_is(skim, "ROTATION") || skim_key_is(skim, "SCALE");
        uint32_t accessor = places ? outline_index(&survey->outline, LIST_ACCESSORS) : NO_INDEX;
        count = fmax(count, element_count(survey, accessor));
    }
    return (uint32_t)count;
}

static void read_extensions(Survey *survey, NodeDemand *node) {
    Skim *skim = &survey->outline.skim;
    node->copies = 1;
    FOR_EACH_MEMBER(skim, extension) {
        node->has_light |= skim_key_is(skim, "KHR_lights_punctual");
        if (skim_key_is(skim, "EXT_mesh_gpu_instancing"))
            FOR_EACH_MEMBER(skim, member)
                if (skim_key_is(skim, "attributes"))
                    node->copies = read_instancing(survey);
    }
}

static NodeDemand read_node(Survey *survey) {
    Skim *skim = &survey->outline.skim;
    NodeDemand node = {NO_INDEX, 1, .active_weights = NO_INDEX};
    FOR_EACH_MEMBER(skim, member) {
        if (skim_key_is(skim, "mesh"))
            node.mesh = outline_index(&survey->outline, LIST_MESHES);
        else if (skim_key_is(skim, "skin"))
            node.has_skin = skim_is_present(skim);
        else if (skim_key_is(skim, "weights"))
            node.active_weights = count_active_weights(skim);
        else if (skim_key_is(skim, "extensions"))
            read_extensions(survey, &node);
    }
    return node;
}

/* As node_reshapes_mesh will have it, in any pose. */
static void add_node(const Survey *survey, NodeDemand node, bool is_animated, Totals *sum) {
    MeshDemand *mesh = &survey->demand->meshes[node.mesh];
    survey->demand->instances += (double)mesh->primitives * node.copies;
    bool reshapes = node.has_skin || node.active_weights != NO_INDEX || is_animated;
    if (!reshapes && mesh->is_drawn_rigid)
        return;
    mesh->is_drawn_rigid |= !reshapes;
    sum->primitives += mesh->primitives;
    sum->parts += mesh->parts;
    sum->vertices += mesh->vertices;
    sum->triangles += mesh->triangles;
    uint32_t active = node.active_weights == NO_INDEX ? mesh->active_weights : node.active_weights;
    sum->morphed_vertices +=
        mesh->morphing_vertices * (is_animated || survey->animates_mesh_weights ? mesh->targets : active);
}

bool survey_nodes(Survey *survey) {
    Skim *skim = outline_skim(&survey->outline, LIST_NODES);
    Totals sum = {0};
    FOR_EACH_ITEM(skim, item) {
        NodeDemand node = read_node(survey);
        survey->demand->node_copies[item.count - 1] = node.copies;
        survey->demand->lights += node.has_light;
        if (node.mesh != NO_INDEX)
            add_node(survey, node, survey->animates_weights[item.count - 1], &sum);
    }
    const Document *document = survey->outline.document;
    return list_within(document, "nodes", survey->demand->instances, MAX_INSTANCES, "instances") &&
           list_within(document, "meshes", sum.primitives, MAX_PRIMITIVES, "primitives") &&
           list_within(document, "meshes", sum.parts, MAX_PRIMITIVE_PARTS, "attributes and morph targets") &&
           list_within(document, "meshes", sum.triangles, MAX_TRIANGLES, "triangles") &&
           list_within(document, "meshes", sum.vertices, MAX_VERTICES, "vertices") &&
           list_within(document, "meshes", sum.morphed_vertices, MAX_MORPHED_VERTICES, "vertices times morph targets");
}
