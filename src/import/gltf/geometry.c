#include "import/gltf/geometry.h"

#include "import/gltf/fixtures.h"

enum {
    INSTANCE_GRAIN = 1 << 14
};

/* EXT_mesh_gpu_instancing. Each attribute may be absent. */
typedef struct Copies {
    Json json;
    Elements translations, rotations, scales;
    uint32_t count;
} Copies;

typedef struct Placement {
    uint32_t node;
    const Transform *to_world;
    const Copies *copies; /* NULL for one, at the node. */
    uint32_t first_primitive, primitive_count;
    bool owns_primitives; /* Otherwise an earlier node draws the same ones. */
    uint32_t light_group, light_mask;
} Placement;

/* ---- Planning ---- */

static const Copies *read_copies(Document *document, Json node) {
    Json json = json_member(extension_of(node, "EXT_mesh_gpu_instancing"), "attributes");
    Copies *copies = json_present(json) ? SCRATCH_NEW(document, Copies, 1) : NULL;
    if (!copies)
        return NULL;
    const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    const Form forms[] = {FORM_VEC3, FORM_VEC4, FORM_VEC3};
    Elements *attributes[] = {&copies->translations, &copies->rotations, &copies->scales};
    bool counted = false;
    for (int i = 0; i < 3; i++) {
        Json reference = json_member(json, names[i]);
        if (!accessor_read(document, reference, forms[i], &document->scratch, attributes[i]) || !attributes[i]->floats)
            continue;
        if (attributes[i]->had_non_finite)
            json_set_error(reference, "a value is NaN or infinite");
        if (counted && attributes[i]->count != copies->count)
            json_set_error(reference, "it has %u elements, but others have %u", attributes[i]->count, copies->count);
        copies->count = attributes[i]->count;
        counted = true;
    }
    copies->json = json;
    return counted ? copies : NULL;
}

bool node_reshapes_mesh(Json node) {
    return json_present(json_member(node, "skin")) || json_present(json_member(node, "weights"));
}

static bool find_placements(Geometry *geometry, const NodeTree *tree) {
    Document *document = geometry->document;
    Json meshes = document_list(document, "meshes");
    const Placement **first_users = SCRATCH_NEW(document, const Placement *, json_count(meshes));
    geometry->placements = SCRATCH_NEW(document, Placement, tree->order_count);
    for (uint32_t i = 0; i < tree->order_count && document_ok(document); i++) {
        uint32_t index = tree->order[i];
        Json node = json_item(tree->list, index), mesh = list_follow(meshes, json_member(node, "mesh"));
        if (!json_present(mesh) || !tree->nodes[index].visible)
            continue;
        bool reshaped = node_reshapes_mesh(node);
        const Placement *owner = reshaped ? NULL : first_users[item_index(mesh)];
        Placement *placement = &geometry->placements[geometry->placement_count++];
        *placement = (Placement){.node = index,
                                 .to_world = &tree->nodes[index].to_world,
                                 .copies = read_copies(document, node),
                                 .first_primitive = owner ? owner->first_primitive : geometry->primitive_count,
                                 .primitive_count = json_count(json_required(json_member(mesh, "primitives"))),
                                 .owns_primitives = !owner,
                                 .light_group = read_light_group(node),
                                 .light_mask = read_light_mask(node)};
        if (!owner && !reshaped)
            first_users[item_index(mesh)] = placement;
        if (!owner)
            geometry->primitive_count += placement->primitive_count;
    }
    return document_ok(document);
}

static const Skin *use_skin(Document *document, const NodeTree *tree, Json reference, Skin *skins) {
    Json json = document_follow(document, reference, "skins");
    if (!json_present(json))
        return NULL;
    Skin *skin = &skins[item_index(json)];
    return skin->joints || skin_read(document, tree, json, skin) ? skin : NULL;
}

bool rigid_meshes_create(Document *document) {
    document->rigid_meshes = CACHE_NEW(document, RigidMesh *, json_count(document_list(document, "meshes")));
    return document_ok(document);
}

static RigidMesh *rigid_primitives(Document *document, Json mesh) {
    RigidMesh **primitives = &document->rigid_meshes[item_index(mesh)];
    if (!*primitives)
        *primitives = CACHE_NEW(document, RigidMesh, json_count(json_member(mesh, "primitives")));
    return *primitives;
}

static void plan_primitives(Json node, Json mesh, const Skin *skin, Materials *materials, Primitive *primitives) {
    Json list = json_member(mesh, "primitives"), weights = json_member(node, "weights");
    if (!json_present(weights))
        weights = json_member(mesh, "weights");
    RigidMesh *rigid =
        node_reshapes_mesh(node) || json_present(weights) ? NULL : rigid_primitives(materials->document, mesh);
    for (uint32_t i = 0; i < json_count(list); i++) {
        Json json = json_item(list, i);
        if (!primitive_is_surface(json))
            continue;
        bool has_joints = json_present(json_member(json_member(json, "attributes"), "JOINTS_0"));
        primitives[i] = (Primitive){.json = json,
                                    .morph_weights = weights,
                                    .skin = has_joints ? skin : NULL,
                                    .material = materials_use(materials, json),
                                    .rigid = rigid ? &rigid[i] : NULL};
    }
}

bool geometry_plan(Geometry *geometry, Document *document, const NodeTree *tree, Materials *materials) {
    *geometry = (Geometry){.document = document};
    if (!find_placements(geometry, tree))
        return false;
    Skin *skins = SCRATCH_NEW(document, Skin, json_count(document_list(document, "skins")));
    geometry->primitives = SCRATCH_NEW(document, Primitive, geometry->primitive_count);
    document->scene->meshes = SCENE_NEW(document, SceneMesh, geometry->primitive_count);
    for (uint32_t i = 0; i < geometry->placement_count && document_ok(document); i++) {
        const Placement *placement = &geometry->placements[i];
        if (!placement->owns_primitives)
            continue;
        Json node = json_item(tree->list, placement->node);
        plan_primitives(node, document_follow(document, json_member(node, "mesh"), "meshes"),
                        use_skin(document, tree, json_member(node, "skin"), skins), materials,
                        &geometry->primitives[placement->first_primitive]);
    }
    return document_ok(document);
}

bool geometry_decode(Geometry *geometry, uint32_t job) {
    return primitive_decode(geometry->document, &geometry->primitives[job], &geometry->document->scene->meshes[job]);
}

/* ---- Placing ---- */

typedef struct Scattering {
    const Copies *copies;
    SceneInstance original;
    SceneInstance *instances;
} Scattering;

static Point point_at(const Elements *elements, size_t index, Point fallback) {
    if (!elements->floats)
        return fallback;
    const float *xyz = elements->floats + 3 * index;
    return (Point){xyz[0], xyz[1], xyz[2]};
}

static bool scatter_range(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Scattering *scattering = context;
    const Copies *copies = scattering->copies;
    for (size_t i = begin; i < end; i++) {
        double rotation[4] = {0, 0, 0, 1};
        for (size_t k = 0; copies->rotations.floats && k < 4; k++)
            rotation[k] = copies->rotations.floats[4 * i + k];
        Transform local = transform_from_trs(point_at(&copies->translations, i, (Point){0}), rotation,
                                             point_at(&copies->scales, i, (Point){1, 1, 1}));
        SceneInstance *instance = &scattering->instances[i];
        *instance = scattering->original;
        instance->to_world = transform_compose(&scattering->original.to_world, &local);
        if (!transform_is_representable(&instance->to_world))
            return json_fail(copies->json, "the transform of instance %zu is too large", i);
    }
    return true;
}

static bool add_instances(const Geometry *geometry, const Placement *placement, const Primitive *primitive,
                          uint32_t mesh) {
    Scene *scene = geometry->document->scene;
    SceneInstance instance = {.to_world = primitive->skin ? primitive->skin->to_world : *placement->to_world,
                              .shape = SHAPE_MESH,
                              .mesh = mesh,
                              .material = primitive->material->index,
                              .node_id = placement->node + 1,
                              .light_group = placement->light_group,
                              .light_mask = placement->light_mask};
    if (!placement->copies) {
        scene->instances[scene->instance_count++] = instance;
        return true;
    }
    Scattering scattering = {placement->copies, instance, scene->instances + scene->instance_count};
    scene->instance_count += placement->copies->count;
    return parallel_for(geometry->document->threads, placement->copies->count, INSTANCE_GRAIN, scatter_range,
                        &scattering);
}

/* Returns where each primitive's mesh went, or NO_INDEX. */
static const uint32_t *drop_empty_meshes(const Geometry *geometry) {
    Scene *scene = geometry->document->scene;
    uint32_t *mesh_of = SCRATCH_NEW(geometry->document, uint32_t, geometry->primitive_count);
    for (uint32_t i = 0; mesh_of && i < geometry->primitive_count; i++) {
        mesh_of[i] = scene->meshes[i].triangle_count ? scene->mesh_count++ : NO_INDEX;
        if (mesh_of[i] != NO_INDEX)
            scene->meshes[mesh_of[i]] = scene->meshes[i];
    }
    return mesh_of;
}

static bool allocate_instances(const Geometry *geometry) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < geometry->placement_count; i++) {
        const Placement *placement = &geometry->placements[i];
        count += (uint64_t)placement->primitive_count * (placement->copies ? placement->copies->count : 1);
    }
    geometry->document->scene->instances = SCENE_NEW(geometry->document, SceneInstance, count);
    return document_ok(geometry->document);
}

bool geometry_place(Geometry *geometry) {
    const uint32_t *mesh_of = drop_empty_meshes(geometry);
    if (!mesh_of || !allocate_instances(geometry))
        return false;
    for (uint32_t i = 0; i < geometry->placement_count; i++) {
        const Placement *placement = &geometry->placements[i];
        for (uint32_t k = placement->first_primitive; k < placement->first_primitive + placement->primitive_count; k++)
            if (mesh_of[k] != NO_INDEX && !add_instances(geometry, placement, &geometry->primitives[k], mesh_of[k]))
                return false;
    }
    return true;
}
