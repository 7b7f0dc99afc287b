#include "import/gltf/demand/survey.h"

#include "import/gltf/primitive.h"
#include "import/gltf/vertices.h"

typedef struct PrimitiveDemand {
    uint32_t positions, indices, attributes, targets;
    double topology;
    bool is_draco;
} PrimitiveDemand;

static void read_attributes(Outline *outline, PrimitiveDemand *primitive) {
    primitive->positions = NO_INDEX;
    primitive->attributes = 0;
    FOR_EACH_MEMBER(&outline->skim, attribute) {
        primitive->attributes++;
        if (skim_key_is(&outline->skim, "POSITION"))
            primitive->positions = outline_index(outline, LIST_ACCESSORS);
    }
}

static bool has_draco(Skim *skim) {
    bool found = false;
    FOR_EACH_MEMBER(skim, extension)
        if (skim_key_is(skim, KHR_DRACO))
            found = skim_is_present(skim);
    return found;
}

static PrimitiveDemand read_primitive(Outline *outline) {
    Skim *skim = &outline->skim;
    PrimitiveDemand primitive = {NO_INDEX, NO_INDEX, .topology = MODE_TRIANGLES};
    FOR_EACH_MEMBER(skim, member) {
        if (skim_key_is(skim, "attributes"))
            read_attributes(outline, &primitive);
        else if (skim_key_is(skim, "indices"))
            primitive.indices = outline_index(outline, LIST_ACCESSORS);
        else if (skim_key_is(skim, "mode"))
            primitive.topology = skim_number(skim, MODE_TRIANGLES);
        else if (skim_key_is(skim, "targets"))
            primitive.targets = skim_item_count(skim);
        else if (skim_key_is(skim, "extensions"))
            primitive.is_draco = has_draco(skim);
    }
    return primitive;
}

/* Each accessor of positions is decoded once, however many primitives share it. The corners are written out, unless an
 * accessor lists them as triangles. */
static void add_certain_bytes(Survey *survey, const PrimitiveDemand *primitive, double corners, MeshDemand *mesh) {
    double positions = element_count(survey, primitive->positions);
    if (positions == 0)
        return;
    AccessorDemand *accessor = &survey->accessors[primitive->positions];
    mesh->position_bytes += accessor->is_claimed ? 0 : positions * sizeof(Vec3);
    accessor->is_claimed = true;
    if (corners < 3)
        return;
    mesh->certain_instances++;
    if (primitive->topology != MODE_TRIANGLES)
        mesh->index_bytes += (corners - 2) * sizeof(uint32_t[3]);
    else if (primitive->indices == NO_INDEX)
        mesh->index_bytes += floor(corners / 3) * sizeof(uint32_t[3]);
}

static void add_primitive(Survey *survey, PrimitiveDemand primitive, MeshDemand *mesh) {
    mesh->primitives++;
    mesh->parts += primitive.attributes + primitive.targets;
    if (primitive.is_draco)
        survey->longest_in_draco = fmax(survey->longest_in_draco, fmax(stated_count(survey, primitive.indices),
                                                                       stated_count(survey, primitive.positions)));
    if (primitive.topology < MODE_TRIANGLES)
        return;
    /* A Draco primitive's accessors have no views, and its stream may be smaller than they state. */
    double (*count)(const Survey *, uint32_t) = primitive.is_draco ? stated_count : element_count;
    double corners = count(survey, primitive.indices == NO_INDEX ? primitive.positions : primitive.indices);
    double triangles = primitive.topology == MODE_TRIANGLES ? floor(corners / 3) : corners;
    double vertices = fmin(count(survey, primitive.positions), 3 * triangles);
    mesh->triangles += triangles;
    mesh->vertices += vertices;
    mesh->morphing_vertices += primitive.targets ? vertices : 0;
    mesh->targets = uint_max(mesh->targets, primitive.targets);
    if (!primitive.is_draco)
        add_certain_bytes(survey, &primitive, corners, mesh);
}

uint32_t count_active_weights(Skim *skim) {
    uint32_t count = skim->token && *skim->token == 'n' ? NO_INDEX : 0;
    FOR_EACH_ITEM(skim, weight)
        count += skim_is_nonzero(skim);
    return count;
}

void survey_meshes(Survey *survey) {
    Skim *skim = outline_skim(&survey->outline, LIST_MESHES);
    FOR_EACH_ITEM(skim, item) {
        MeshDemand *mesh = &survey->demand->meshes[item.count - 1];
        FOR_EACH_MEMBER(skim, member) {
            if (skim_key_is(skim, "primitives")) {
                *mesh = (MeshDemand){.active_weights = mesh->active_weights};
                FOR_EACH_ITEM(skim, primitive)
                    add_primitive(survey, read_primitive(&survey->outline), mesh);
            } else if (skim_key_is(skim, "weights")) {
                uint32_t active = count_active_weights(skim);
                mesh->active_weights = active == NO_INDEX ? 0 : active;
            }
        }
    }
}
