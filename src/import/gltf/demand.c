/* Amounts are doubles, so that no product overflows. */
#include "import/gltf/demand.h"

#include "base/memory.h"
#include "import/gltf/accessor.h"
#include "import/gltf/buffer.h"
#include "import/gltf/geometry.h"
#include "import/limits.h"

#include <inttypes.h>

bool demand_within(Json json, double amount, uint64_t limit, const char *what) {
    return amount <= (double)limit || json_fail(json, "%.0f %s are past the limit of %" PRIu64, amount, what, limit);
}

static const json_t *peek(const Document *document, const char *list, const json_t *reference) {
    return list_peek(json_object_get(document->root.value, list), reference);
}

static const json_t *peek_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

static double peek_amount(const json_t *object, const char *key) {
    double amount = json_number_value(json_object_get(object, key));
    return amount >= 0 && amount <= UINT32_MAX ? amount : 0;
}

/* ---- The file ---- */

static double decompressed_size(const json_t *view) {
    const json_t *meshopt = peek_extension(view, EXT_MESHOPT);
    meshopt = json_is_object(meshopt) ? meshopt : peek_extension(view, KHR_MESHOPT);
    return peek_amount(meshopt, "count") * peek_amount(meshopt, "byteStride");
}

/* 0 for a count that is wrong by itself, which has a better message to come. */
static double element_count(const Document *document, const json_t *accessor) {
    const json_t *view = peek(document, "bufferViews", json_object_get(accessor, "bufferView"));
    double most = view ? fmax(json_number_value(json_object_get(view, "byteLength")), decompressed_size(view))
                       : (double)MAX_IMPLICIT_COUNT;
    return peek_amount(accessor, "count") <= most ? peek_amount(accessor, "count") : 0;
}

static double number_count(const Document *document, const json_t *accessor) {
    const char *type = json_string_value(json_object_get(accessor, "type"));
    return type ? element_count(document, accessor) * accessor_type_width(type) : 0;
}

static double animated_numbers(const Document *document, const json_t *animation) {
    const json_t *channels = json_object_get(animation, "channels"), *samplers = json_object_get(animation, "samplers");
    double sum = 0;
    for (size_t i = 0; i < json_array_size(channels); i++) {
        const json_t *sampler = list_peek(samplers, json_object_get(json_array_get(channels, i), "sampler"));
        double keys = element_count(document, peek(document, "accessors", json_object_get(sampler, "input")));
        sum += number_count(document, peek(document, "accessors", json_object_get(sampler, "output"))) / fmax(keys, 1);
    }
    return sum;
}

static double view_bytes(const Document *document, const json_t *view) {
    (void)document;
    return decompressed_size(view);
}

typedef double Measure(const Document *document, const json_t *item);

static bool check_list(const Document *document, const char *name, Measure *measure, uint64_t limit, const char *what) {
    Json list = document_list(document, name);
    double sum = 0;
    for (size_t i = 0; i < json_array_size(list.value); i++)
        sum += measure(document, json_array_get(list.value, i));
    return demand_within(list, sum, limit, what);
}

bool demand_check_file(const Document *document) {
    bool plays = document->options->posed || document->options->animation;
    return check_list(document, "bufferViews", view_bytes, MAX_MESHOPT_BYTES, "decompressed bytes") &&
           check_list(document, "accessors", number_count, MAX_ACCESSOR_NUMBERS, "numbers") &&
           (!plays || check_list(document, "animations", animated_numbers, MAX_ANIMATED_NUMBERS, "animated numbers"));
}

/* ---- The nodes ---- */

typedef struct Demand {
    double instances, primitives, parts, vertices, triangles, morphed_vertices;
    double bytes; /* Only those that loading is certain to write. */
} Demand;

typedef struct MeshDemand {
    bool measured, is_drawn_rigid;
    double primitives, parts, vertices, triangles;
    double morphing_vertices, active_weights;
    double instance_bytes, index_bytes; /* For each copy that is placed, and for each that is decoded. */
} MeshDemand;

typedef struct Counts {
    double vertices, corners;
} Counts;

static const json_t *peek_position(const json_t *primitive) {
    return json_object_get(json_object_get(primitive, "attributes"), "POSITION");
}

static double peek_topology(const json_t *primitive) {
    const json_t *mode = json_object_get(primitive, "mode");
    return json_is_number(mode) ? json_number_value(mode) : MODE_TRIANGLES;
}

/* A Draco primitive's accessors have no views, and only state its size. */
static Counts primitive_counts(const Document *document, const json_t *primitive) {
    const json_t *positions = peek(document, "accessors", peek_position(primitive));
    const json_t *indices = peek(document, "accessors", json_object_get(primitive, "indices"));
    const json_t *corners = indices ? indices : positions;
    if (json_is_object(peek_extension(primitive, KHR_DRACO)))
        return (Counts){peek_amount(positions, "count"), peek_amount(corners, "count")};
    return (Counts){element_count(document, positions), element_count(document, corners)};
}

double demand_of_primitive(const Document *document, const json_t *primitive) {
    Counts counts = primitive_counts(document, primitive);
    return fmax(counts.vertices, counts.corners);
}

static double count_active(const json_t *weights) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(weights); i++)
        count += json_number_value(json_array_get(weights, i)) != 0;
    return (double)count;
}

/* The corners are written out, unless an accessor lists them as triangles. A Draco stream may be smaller than stated.
 */
static void add_certain_bytes(const json_t *primitive, double topology, Counts counts, MeshDemand *demand) {
    if (counts.vertices < 1 || counts.corners < 3 || peek_extension(primitive, KHR_DRACO))
        return;
    demand->instance_bytes += sizeof(SceneInstance);
    if (topology != MODE_TRIANGLES)
        demand->index_bytes += (counts.corners - 2) * sizeof(uint32_t[3]);
    else if (!json_object_get(primitive, "indices"))
        demand->index_bytes += floor(counts.corners / 3) * sizeof(uint32_t[3]);
}

/* Each accessor of positions is decoded once, however many primitives share it. */
static double position_bytes(const Document *document, const json_t *mesh, bool *is_counted) {
    const json_t *primitives = json_object_get(mesh, "primitives");
    double bytes = 0;
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *primitive = json_array_get(primitives, i), *position = peek_position(primitive);
        double count = element_count(document, peek(document, "accessors", position));
        if (count == 0 || peek_topology(primitive) < MODE_TRIANGLES || peek_extension(primitive, KHR_DRACO))
            continue;
        bool *counted = &is_counted[(size_t)json_number_value(position)];
        bytes += *counted ? 0 : count * sizeof(Vec3);
        *counted = true;
    }
    return bytes;
}

static MeshDemand measure_mesh(const Document *document, const json_t *mesh) {
    const json_t *primitives = json_object_get(mesh, "primitives");
    MeshDemand demand = {.measured = true,
                         .primitives = (double)json_array_size(primitives),
                         .active_weights = count_active(json_object_get(mesh, "weights"))};
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *primitive = json_array_get(primitives, i);
        size_t targets = json_array_size(json_object_get(primitive, "targets"));
        demand.parts += (double)(targets + json_object_size(json_object_get(primitive, "attributes")));
        double topology = peek_topology(primitive);
        if (topology < MODE_TRIANGLES)
            continue;
        Counts counts = primitive_counts(document, primitive);
        double triangles = topology == MODE_TRIANGLES ? floor(counts.corners / 3) : counts.corners;
        double vertices = fmin(counts.vertices, 3 * triangles);
        demand.triangles += triangles;
        demand.vertices += vertices;
        demand.morphing_vertices += targets ? vertices : 0;
        add_certain_bytes(primitive, topology, counts, &demand);
    }
    return demand;
}

static double copy_count(const Document *document, const json_t *node) {
    static const char *const NAMES[] = {"TRANSLATION", "ROTATION", "SCALE"};
    const json_t *attributes = json_object_get(peek_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    double count = -1;
    for (int i = 0; attributes && i < 3; i++) {
        const json_t *accessor = peek(document, "accessors", json_object_get(attributes, NAMES[i]));
        count = accessor ? fmax(count, element_count(document, accessor)) : count;
    }
    return count < 0 ? 1 : count;
}

static void add_node(const Document *document, Json node, MeshDemand *mesh, Demand *sum) {
    double copies = copy_count(document, node.value);
    sum->instances += mesh->primitives * copies;
    sum->bytes += mesh->instance_bytes * copies;
    bool reshaped = node_reshapes_mesh(node);
    if (!reshaped && mesh->is_drawn_rigid)
        return;
    mesh->is_drawn_rigid |= !reshaped;
    sum->primitives += mesh->primitives;
    sum->parts += mesh->parts;
    sum->bytes += mesh->index_bytes;
    sum->vertices += mesh->vertices;
    sum->triangles += mesh->triangles;
    Json weights = json_member(node, "weights");
    sum->morphed_vertices +=
        mesh->morphing_vertices * (json_present(weights) ? count_active(weights.value) : mesh->active_weights);
}

bool demand_check_nodes(Document *document, const NodeTree *tree) {
    Json meshes = document_list(document, "meshes");
    MeshDemand *known = SCRATCH_NEW(document, MeshDemand, json_count(meshes));
    bool *counted_accessors = SCRATCH_NEW(document, bool, json_count(document_list(document, "accessors")));
    Demand sum = {0};
    for (uint32_t i = 0; i < tree->order_count && document_ok(document); i++) {
        Json node = json_item(tree->list, tree->order[i]), mesh = list_follow(meshes, json_member(node, "mesh"));
        if (!json_present(mesh) || !tree->nodes[tree->order[i]].visible)
            continue;
        MeshDemand *demand = &known[item_index(mesh)];
        if (!demand->measured) {
            *demand = measure_mesh(document, mesh.value);
            sum.bytes += position_bytes(document, mesh.value, counted_accessors);
        }
        add_node(document, node, demand, &sum);
    }
    return document_ok(document) && demand_within(tree->list, sum.instances, MAX_INSTANCES, "instances") &&
           demand_within(meshes, sum.primitives, MAX_PRIMITIVES, "primitives") &&
           demand_within(meshes, sum.parts, MAX_PRIMITIVE_PARTS, "attributes and morph targets") &&
           demand_within(meshes, sum.triangles, MAX_TRIANGLES, "triangles") &&
           demand_within(meshes, sum.vertices, MAX_VERTICES, "vertices") &&
           demand_within(meshes, sum.morphed_vertices, MAX_MORPHED_VERTICES, "vertices times morph targets") &&
           memory_check(sum.bytes, memory_of_machine(), document->source.path, document->source.report);
}
