#include "inspect.h"

#include "support/test.h"

#include <stdlib.h>

enum {
    EDGE_SAMPLES = 7,
    MESH_SAMPLES = 64
};

/* Long doubles hold a plane of the grid exactly, at all but absurd ratios of position to size. */
typedef struct Region {
    long double low[3], high[3];
} Region;

typedef struct Leaf {
    Region region; /* What all boxes above it share. */
    uint32_t tree;
    const struct Leaf *next; /* Of the same triangle or instance. */
} Leaf;

typedef struct Inspection {
    const Geometry *geometry;
    const WideBvh *bvh;
    bool *nodes_seen;
    Leaf *leaves;
    const Leaf **first_leaves; /* Of triangles, then of instances. */
    uint32_t primitives_seen;
} Inspection;

static float component(Vec3 v, int axis) {
    return (const float[]){v.x, v.y, v.z}[axis];
}

static Region narrowed(Region region, const WideNode *node, uint32_t slot) {
    const WidePlanes *planes[3] = {&node->x, &node->y, &node->z};
    uint32_t steps[3] = {node->step_x_and_inner_mask, node->step_y_and_primitive_mask, node->step_z};
    for (int axis = 0; axis < 3; axis++) {
        assert_true(isnormal(bits_to_float(steps[axis])) && bits_to_float(steps[axis]) > 0);
        long double origin = component(node->origin, axis), step = bits_to_float(steps[axis]);
        uint32_t shift = slot % 4 * 8;
        region.low[axis] = fmaxl(region.low[axis], origin + step * (planes[axis]->low[slot / 4] >> shift & 255));
        region.high[axis] = fminl(region.high[axis], origin + step * (planes[axis]->high[slot / 4] >> shift & 255));
    }
    return region;
}

static void check_triangle_record(const Geometry *geometry, const WidePrimitive *primitive, uint32_t tree) {
    assert_true(primitive->index < geometry->triangle_count);
    Triangle triangle = geometry->triangles[primitive->index];
    assert_memory_equal(&primitive->a, &geometry->vertices[triangle.a].position, sizeof(Vec3));
    assert_memory_equal(&primitive->b, &geometry->vertices[triangle.b].position, sizeof(Vec3));
    assert_memory_equal(&primitive->c, &geometry->vertices[triangle.c].position, sizeof(Vec3));
    assert_int_equal(primitive->instance, triangle.instance);
    assert_int_equal(primitive->flags, tree == 0 ? geometry->instances[triangle.instance].flags : 0);
    TriangleRange range = tree ? geometry->shared_meshes[tree - 1] : (TriangleRange){0, geometry->baked_triangle_count};
    assert_true(primitive->index - range.first < range.count);
}

static void visit_primitive(Inspection *inspection, uint32_t index, Region region, uint32_t tree) {
    const Geometry *geometry = inspection->geometry;
    assert_true(index < inspection->bvh->primitive_count);
    const WidePrimitive *primitive = &inspection->bvh->primitives[index];
    const Leaf **first = NULL;
    if (primitive->flags & (INSTANCE_SHAPE | INSTANCE_SHARED)) {
        const Instance *instance = &geometry->instances[primitive->instance];
        assert_int_equal(tree, 0);
        assert_int_equal(primitive->flags, instance->flags);
        if (instance->flags & INSTANCE_SHARED)
            assert_int_equal(primitive->index, 1 + instance->shared_mesh);
        for (int axis = 0; axis < 3; axis++) {
            region.low[axis] = fmaxl(region.low[axis], component(primitive->a, axis));
            region.high[axis] = fminl(region.high[axis], component(primitive->b, axis));
        }
        first = &inspection->first_leaves[geometry->triangle_count + primitive->instance];
        assert_null(*first);
    } else {
        check_triangle_record(geometry, primitive, tree);
        first = &inspection->first_leaves[primitive->index];
    }
    assert_int_equal(inspection->leaves[index].tree, 0);
    inspection->leaves[index] = (Leaf){region, 1 + tree, *first};
    *first = &inspection->leaves[index];
    inspection->primitives_seen++;
}

static void visit_node(Inspection *inspection, uint32_t index, Region region, uint32_t depth, uint32_t tree) {
    assert_true(index < inspection->bvh->node_count && depth < WIDE_MAX_DEPTH);
    assert_false(inspection->nodes_seen[index]);
    inspection->nodes_seen[index] = true;
    const WideNode *node = &inspection->bvh->nodes[index];
    uint32_t inner = node->step_x_and_inner_mask & 0xff, primitives = node->step_y_and_primitive_mask & 0xffff;
    assert_int_equal(inner & primitives, 0);
    assert_int_equal(primitives >> WIDE_SLOTS & ~primitives, 0);
    for (uint32_t slot = 0, child = node->first_child; slot < WIDE_SLOTS; slot++)
        if (inner >> slot & 1)
            visit_node(inspection, child++, narrowed(region, node, slot), depth + 1, tree);
    for (uint32_t bit = 0, primitive = node->first_primitive; bit < 2 * WIDE_SLOTS; bit++)
        if (primitives >> bit & 1)
            visit_primitive(inspection, primitive++, narrowed(region, node, bit % WIDE_SLOTS), tree);
}

static bool is_covered(const Leaf *leaf, const long double point[3], long double margin) {
    for (; leaf; leaf = leaf->next) {
        bool inside = true;
        for (int axis = 0; axis < 3; axis++)
            inside &= leaf->region.low[axis] <= point[axis] - margin && point[axis] + margin <= leaf->region.high[axis];
        if (inside)
            return true;
    }
    return false;
}

static void check_triangle_cover(const Inspection *inspection, uint32_t index) {
    const Vertex *vertices = inspection->geometry->vertices;
    Triangle triangle = inspection->geometry->triangles[index];
    Vec3 a = vertices[triangle.a].position, b = vertices[triangle.b].position, c = vertices[triangle.c].position;
    Vec3 low = vec3_min(a, vec3_min(b, c)), high = vec3_max(a, vec3_max(b, c));
    long double size = 0;
    for (int axis = 0; axis < 3; axis++)
        size = fmaxl(size, (long double)component(high, axis) - component(low, axis));
    const Leaf *leaf = inspection->first_leaves[index];
    int steps = leaf && leaf->next ? EDGE_SAMPLES : 1;
    for (int i = 0; i <= steps; i++)
        for (int j = 0; i + j <= steps; j++) {
            long double point[3];
            for (int axis = 0; axis < 3; axis++)
                point[axis] = ((long double)component(a, axis) * i + (long double)component(b, axis) * j +
                               (long double)component(c, axis) * (steps - i - j)) /
                              steps;
            if (!is_covered(leaf, point, size * 0x1p-21L))
                fail_msg("no leaf covers point %d, %d of triangle %u", i, j, index);
        }
}

static void check_instance_point(const Inspection *inspection, uint32_t index, long double x, long double y,
                                 long double z) {
    const Affine *m = &inspection->geometry->instances[index].to_world;
    Vec4 rows[3] = {m->x, m->y, m->z};
    long double point[3];
    for (int axis = 0; axis < 3; axis++)
        point[axis] = rows[axis].x * x + rows[axis].y * y + rows[axis].z * z + rows[axis].w;
    if (!is_covered(inspection->first_leaves[inspection->geometry->triangle_count + index], point, 0))
        fail_msg("instance %u reaches beyond its box", index);
}

static void check_instance_cover(const Inspection *inspection, uint32_t index) {
    const Geometry *geometry = inspection->geometry;
    const Instance *instance = &geometry->instances[index];
    Vec4 rows[3] = {instance->to_world.x, instance->to_world.y, instance->to_world.z};
    for (int i = 0; i < 8 && instance->flags & INSTANCE_CUBE; i++)
        check_instance_point(inspection, index, (i & 1) - 0.5L, (i >> 1 & 1) - 0.5L, (i >> 2) - 0.5L);
    for (int i = 0; i < 6 && instance->flags & INSTANCE_SPHERE; i++) {
        Vec4 row = rows[i / 2]; /* The point of the sphere that goes furthest along an axis. */
        long double scale = (i % 2 - 0.5L) / hypotl(hypotl(row.x, row.y), row.z);
        check_instance_point(inspection, index, row.x * scale, row.y * scale, row.z * scale);
    }
    if (!(instance->flags & INSTANCE_SHARED))
        return;
    TriangleRange mesh = geometry->shared_meshes[instance->shared_mesh];
    for (uint32_t i = 0; i < mesh.count; i += 1 + mesh.count / MESH_SAMPLES) {
        Vec3 corner = geometry->vertices[geometry->triangles[mesh.first + i].a].position;
        check_instance_point(inspection, index, corner.x, corner.y, corner.z);
    }
}

void inspect_bvh(const Geometry *geometry, const WideBvh *bvh) {
    Inspection inspection = {
        .geometry = geometry,
        .bvh = bvh,
        .nodes_seen = calloc(bvh->node_count, sizeof(bool)),
        .leaves = calloc(bvh->primitive_count + 1, sizeof(Leaf)),
        .first_leaves = (const Leaf **)calloc(geometry->triangle_count + geometry->instance_count + 1, sizeof(Leaf *))};
    Region everywhere = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    for (uint32_t tree = 0; tree <= geometry->shared_mesh_count; tree++)
        visit_node(&inspection, tree, everywhere, 0, tree);
    assert_null(memchr(inspection.nodes_seen, false, bvh->node_count));
    assert_int_equal(inspection.primitives_seen, bvh->primitive_count);
    for (uint32_t i = 0; i < geometry->triangle_count; i++)
        check_triangle_cover(&inspection, i);
    for (uint32_t i = 0; i < geometry->instance_count; i++)
        check_instance_cover(&inspection, i);
    free(inspection.nodes_seen);
    free(inspection.leaves);
    free((void *)inspection.first_leaves);
}
