#include "import/gltf/demand/demand.h"

#include "base/memory.h"
#include "import/gltf/demand/survey.h"
#include "import/gltf/geometry.h"

static bool survey_lists(Survey *survey, Arena *arena) {
    Document *document = survey->outline.document;
    const uint32_t *counts = survey->outline.counts;
    Demand *demand = survey->demand = document->demand = CACHE_NEW(document, Demand, 1);
    if (!demand)
        return false;
    demand->meshes = CACHE_NEW(document, MeshDemand, counts[LIST_MESHES]);
    demand->node_copies = CACHE_NEW(document, uint32_t, counts[LIST_NODES]);
    survey->view_bytes = document_allocate(document, arena, counts[LIST_VIEWS], sizeof(uint32_t));
    survey->accessors = document_allocate(document, arena, counts[LIST_ACCESSORS], sizeof(AccessorDemand));
    survey->animates_weights = document_allocate(document, arena, counts[LIST_NODES], sizeof(bool));
    if (!document_ok(document) || !survey_views(survey) || !survey_accessors(survey) || !survey_animations(survey))
        return false;
    survey_meshes(survey);
    return survey_long_accessors(survey) && survey_nodes(survey);
}

bool demand_check_text(Document *document, Bytes text, Sweep sweep) {
    Survey survey = {0};
    Arena arena = {0};
    bool ok = outline_read(&survey.outline, document, text, sweep) && survey_images(&survey.outline) &&
              survey_lists(&survey, &arena);
    arena_release(&arena);
    return ok;
}

double demand_placed(const Document *document) {
    return document->demand->instances + document->demand->lights;
}

typedef struct Use {
    bool is_drawn, is_drawn_rigid;
} Use;

bool demand_check_memory(Document *document, const NodeTree *tree) {
    Json meshes = document_list(document, "meshes");
    Use *uses = SCRATCH_NEW(document, Use, json_count(meshes));
    double bytes = 0;
    for (uint32_t i = 0; i < tree->order_count && document_ok(document); i++) {
        Json node = json_item(tree->list, tree->order[i]), json = list_follow(meshes, json_member(node, "mesh"));
        if (!json_present(json) || !tree->nodes[tree->order[i]].visible)
            continue;
        const MeshDemand *mesh = &document->demand->meshes[item_index(json)];
        Use *use = &uses[item_index(json)];
        bool reshapes = node_reshapes_mesh(node);
        bytes +=
            (double)mesh->certain_instances * document->demand->node_copies[tree->order[i]] * sizeof(SceneInstance) +
            (use->is_drawn ? 0 : mesh->position_bytes) + (reshapes || !use->is_drawn_rigid ? mesh->index_bytes : 0);
        *use = (Use){true, use->is_drawn_rigid || !reshapes};
    }
    return document_ok(document) &&
           memory_check(bytes, memory_of_machine(), document->source.path, document->source.report);
}
