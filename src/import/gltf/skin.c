#include "import/gltf/skin.h"

#include <stdio.h>

enum {
    MAX_INFLUENCE_SETS = 8 /* Of four joints each. */
};

static Transform inverse_bind(const Elements *matrices, size_t joint) {
    if (!matrices->floats)
        return transform_identity();
    double matrix[16];
    for (size_t i = 0; i < 16; i++)
        matrix[i] = matrices->floats[16 * joint + i];
    return transform_from_matrix(matrix);
}

static void move_to_frame(Skin *skin, Point origin) {
    Point x = {transform_determinant(&skin->joints[0]) < 0 ? -1 : 1, 0, 0}, y = {0, 1, 0}, z = {0, 0, 1};
    skin->to_world = transform_from_columns(x, y, z, origin);
    Transform to_frame = transform_from_columns(x, y, z, (Point){-x.x * origin.x, -origin.y, -origin.z});
    for (uint32_t i = 0; i < skin->joint_count; i++)
        skin->joints[i] = transform_compose(&to_frame, &skin->joints[i]);
}

bool skin_read(Document *document, const NodeTree *tree, Json json, Skin *skin) {
    Json joints = json_member(json, "joints"), reference = json_member(json, "inverseBindMatrices");
    skin->joint_count = json_count(joints);
    if (skin->joint_count == 0)
        return json_fail(joints, "a skin needs at least one joint");
    Elements matrices;
    skin->joints = SCRATCH_NEW(document, Transform, skin->joint_count);
    if (!skin->joints || !accessor_read(document, reference, FORM_MAT4, &document->scratch, &matrices))
        return false;
    if (matrices.floats && (matrices.count < skin->joint_count || matrices.had_non_finite))
        return json_fail(reference, "expected a finite matrix for each of %u joints", skin->joint_count);
    Point origin = {0};
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        Json node = document_follow(document, json_required(json_item(joints, i)), "nodes");
        if (!json_present(node))
            return false;
        const Transform *to_world = &tree->nodes[item_index(node)].to_world;
        Transform from_bind = inverse_bind(&matrices, i);
        skin->joints[i] = transform_compose(to_world, &from_bind);
        if (i == 0)
            origin = transform_column(to_world, 3);
    }
    move_to_frame(skin, origin);
    return true;
}

typedef struct Skinning {
    const Skin *skin;
    const Vertices *vertices;
    Elements joints[MAX_INFLUENCE_SETS], weights[MAX_INFLUENCE_SETS];
    uint32_t set_count;
    Elements *positions, *normals, *tangents;
} Skinning;

static bool read_influences(Skinning *skinning) {
    const Vertices *vertices = skinning->vertices;
    Arena *scratch = &vertices->document->scratch;
    for (uint32_t set = 0; set < MAX_INFLUENCE_SETS; set++) {
        char joints[24], weights[24];
        snprintf(joints, sizeof joints, "JOINTS_%u", set);
        snprintf(weights, sizeof weights, "WEIGHTS_%u", set);
        if (!vertices_read(vertices, joints, FORM_VEC4, scratch, &skinning->joints[set]) ||
            !vertices_read(vertices, weights, FORM_VEC4, scratch, &skinning->weights[set]))
            return false;
        if (!skinning->joints[set].floats)
            break;
        if (!skinning->weights[set].floats)
            return json_fail(vertices->primitive, "it has %s but no %s", joints, weights);
        skinning->set_count++;
    }
    return true;
}

static void add_scaled(Transform *sum, const Transform *term, double factor) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            sum->m[row][column] += factor * term->m[row][column];
}

/* Quantized weights rarely sum to 1, so they are scaled to. A vertex with no weight follows the first joint. */
static bool blend_joints(const Skinning *skinning, size_t vertex, Transform *blend) {
    const Skin *skin = skinning->skin;
    Transform sum = {0};
    double total = 0;
    for (uint32_t set = 0; set < skinning->set_count; set++)
        for (size_t i = 4 * vertex; i < 4 * vertex + 4; i++) {
            double joint = skinning->joints[set].floats[i], weight = skinning->weights[set].floats[i];
            if (weight <= 0)
                continue;
            if (joint < 0 || joint >= skin->joint_count)
                return json_fail(skinning->vertices->primitive, "JOINTS_%u names joint %g, but the skin has %u", set,
                                 joint, skin->joint_count);
            add_scaled(&sum, &skin->joints[(uint32_t)joint], weight);
            total += weight;
        }
    *blend = (Transform){0};
    add_scaled(blend, total > 0 ? &sum : &skin->joints[0], total > 0 ? 1 / total : 1);
    return true;
}

static Point load(const Elements *elements, size_t vertex) {
    const float *xyz = elements->floats + vertex * elements->width;
    return (Point){xyz[0], xyz[1], xyz[2]};
}

static void store(const Elements *elements, size_t vertex, Point value) {
    float *xyz = elements->floats + vertex * elements->width;
    xyz[0] = (float)value.x;
    xyz[1] = (float)value.y;
    xyz[2] = (float)value.z;
}

static void turn(const Elements *directions, size_t vertex, Transform transform) {
    if (directions->floats)
        store(directions, vertex,
              point_normalize_or(transform_vector(&transform, load(directions, vertex)), (Point){0}));
}

static bool skin_range(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Skinning *skinning = context;
    for (size_t i = begin; i < end; i++) {
        Transform blend;
        if (!blend_joints(skinning, i, &blend))
            return false;
        store(skinning->positions, i, transform_point(&blend, load(skinning->positions, i)));
        turn(skinning->normals, i, transform_for_normals(&blend));
        turn(skinning->tangents, i, blend);
    }
    return true;
}

bool skin_apply(const Skin *skin, const Vertices *vertices, Elements *positions, Elements *normals,
                Elements *tangents) {
    Skinning skinning = {
        .skin = skin, .vertices = vertices, .positions = positions, .normals = normals, .tangents = tangents};
    if (!read_influences(&skinning) || !vertices_unshare(vertices, positions) ||
        (normals->floats && !vertices_unshare(vertices, normals)) ||
        (tangents->floats && !vertices_unshare(vertices, tangents)) ||
        !parallel_for(vertices->document->threads, vertices->count, ELEMENT_GRAIN / 4, skin_range, &skinning))
        return false;
    elements_tidy(vertices->document, positions);
    return true;
}
