#include "bvh/bvh.h"

#include "inspect.h"
#include "support/test.h"

#include <stdlib.h>

enum {
    MOST_TRIANGLES = 100000,
    MOST_INSTANCES = 20000
};

/* Instance 0 owns the baked triangles. */
typedef struct Fixture {
    Arena arena;
    Report *report;
    Geometry geometry;
    Vertex *vertices;
    Triangle *triangles;
    Instance *instances;
    TriangleRange *meshes;
    unsigned short seed[3];
} Fixture;

static int set_up(void **state) {
    Fixture *f = calloc(1, sizeof *f);
    f->report = fluence_report_create(false);
    f->geometry.vertices = f->vertices = ARENA_NEW(&f->arena, Vertex, (size_t)3 * MOST_TRIANGLES, f->report);
    f->geometry.triangles = f->triangles = ARENA_NEW(&f->arena, Triangle, MOST_TRIANGLES, f->report);
    f->geometry.instances = f->instances = ARENA_NEW(&f->arena, Instance, MOST_INSTANCES, f->report);
    f->geometry.shared_meshes = f->meshes = ARENA_NEW(&f->arena, TriangleRange, MOST_INSTANCES, f->report);
    f->instances[f->geometry.instance_count++].flags = INSTANCE_BAKED | INSTANCE_ALPHA;
    *state = f;
    return 0;
}

static int tear_down(void **state) {
    Fixture *f = *state;
    arena_release(&f->arena);
    fluence_report_destroy(f->report);
    free(f);
    return 0;
}

static float random_unit(Fixture *f) {
    return (float)erand48(f->seed);
}

static Vec3 random_near(Fixture *f, Vec3 center, float reach) {
    float x = random_unit(f), y = random_unit(f), z = random_unit(f);
    return vec3_add_scaled(center, vec3(2 * x - 1, 2 * y - 1, 2 * z - 1), reach);
}

/* To the latest shared mesh, or baked if there is none. */
static void add_triangle(Fixture *f, Vec3 a, Vec3 b, Vec3 c) {
    Geometry *geometry = &f->geometry;
    uint32_t first = geometry->vertex_count;
    f->vertices[first].position = a;
    f->vertices[first + 1].position = b;
    f->vertices[first + 2].position = c;
    geometry->vertex_count += 3;
    f->triangles[geometry->triangle_count++] =
        (Triangle){first, first + 1, first + 2, geometry->shared_mesh_count ? NO_INDEX : 0};
    if (geometry->shared_mesh_count)
        f->meshes[geometry->shared_mesh_count - 1].count++;
    else
        geometry->baked_triangle_count++;
}

/* Mostly small triangles, with a few as large as the cloud. */
static void add_cloud(Fixture *f, uint32_t count, Vec3 center, float reach) {
    for (uint32_t i = 0; i < count; i++) {
        Vec3 a = random_near(f, center, reach);
        float size = reach * (i % 200 ? 0.02f : 1);
        Vec3 b = random_near(f, a, size);
        add_triangle(f, a, b, random_near(f, a, size));
    }
}

static uint32_t add_mesh(Fixture *f, uint32_t triangle_count) {
    f->meshes[f->geometry.shared_mesh_count++].first = f->geometry.triangle_count;
    add_cloud(f, triangle_count, vec3(1, 2, 3), 1);
    return f->geometry.shared_mesh_count - 1;
}

static Vec4 random_row(Fixture *f) {
    Vec3 linear = random_near(f, vec3_all(0), 1);
    return vec4(linear.x, linear.y, linear.z, 100 * random_unit(f));
}

static Instance *add_instance(Fixture *f, uint32_t flags, uint32_t mesh) {
    Instance *instance = &f->instances[f->geometry.instance_count++];
    *instance = (Instance){.flags = flags, .shared_mesh = mesh};
    instance->to_world.x = random_row(f);
    instance->to_world.y = random_row(f);
    instance->to_world.z = random_row(f);
    return instance;
}

static WideBvh build_and_inspect(Fixture *f, uint32_t threads) {
    WideBvh bvh;
    assert_true(bvh_build(&f->geometry, threads, &f->arena, &bvh, f->report));
    inspect_bvh(&f->geometry, &bvh);
    return bvh;
}

static void an_empty_scene_has_an_empty_root(void **state) {
    WideBvh bvh = build_and_inspect(*state, 0);
    assert_int_equal(bvh.node_count, 1);
    assert_int_equal(bvh.primitive_count, 0);
}

static void every_small_count_is_covered(void **state) {
    for (int i = 0; i < 100; i++) {
        add_cloud(*state, 1, vec3_all(0), 1);
        build_and_inspect(*state, 1);
    }
}

static void threads_do_not_change_a_byte(void **state) {
    add_cloud(*state, 60000, vec3_all(0), 1);
    WideBvh alone = build_and_inspect(*state, 1), together = build_and_inspect(*state, 7);
    assert_int_equal(alone.node_count, together.node_count);
    assert_int_equal(alone.primitive_count, together.primitive_count);
    assert_memory_equal(alone.nodes, together.nodes, alone.node_count * sizeof(WideNode));
    assert_memory_equal(alone.primitives, together.primitives, alone.primitive_count * sizeof(WidePrimitive));
}

static void long_slivers_are_cut_within_a_budget(void **state) {
    Fixture *f = *state;
    for (int i = 0; i < 3000; i++) {
        Vec3 a = random_near(f, vec3_all(0), 1), b = random_near(f, vec3_all(0), 1);
        add_triangle(f, a, b, random_near(f, b, 1e-3f));
    }
    assert_in_range(build_and_inspect(f, 0).primitive_count, 4000, 9001);
}

static void any_scale_and_distance_is_covered(void **state) {
    const float reaches[] = {1e-42f, 1e-30f, 1e-4f, 1, 1e4f, 1e25f, 1.5e38f};
    Fixture *f = *state;
    for (size_t i = 0; i < 2 * sizeof reaches / sizeof *reaches; i++) {
        f->geometry.vertex_count = f->geometry.triangle_count = f->geometry.baked_triangle_count = 0;
        add_cloud(f, 3000, i % 2 ? vec3(1e6f, -3e4f, 1) : vec3_all(0), reaches[i / 2]);
        build_and_inspect(f, 0);
    }
}

static void coincident_and_collapsed_triangles_fill_their_nodes(void **state) {
    for (int i = 0; i < 20000; i++) {
        add_triangle(*state, vec3(0, 0, 0), vec3(1, 0, 0), vec3(0, 1, 1));
        add_triangle(*state, vec3_all(5), vec3_all(5), vec3_all(5));
    }
    WideBvh bvh = build_and_inspect(*state, 0);
    assert_int_equal(bvh.primitive_count, 40000);
    assert_true(bvh.node_count < 40000 / 4);
}

static void exponential_sizes_keep_within_the_depth(void **state) {
    for (int exponent = -60; exponent < 60; exponent++)
        for (int axis = 0; axis < 3; axis++) {
            float size = ldexpf(1 + 0.3f * (float)axis, exponent);
            Vec3 corner = vec3(axis == 0 ? size : 0, axis == 1 ? size : 0, axis == 2 ? size : 0);
            add_cloud(*state, exponent == -60 ? 5000 : 1, corner, size * 0.01f);
        }
    build_and_inspect(*state, 0);
}

static void child_nodes_face_their_octants(void **state) {
    for (int i = 0; i < 8; i++) {
        int octant = i * 3 % 8;
        add_cloud(*state, 40, vec3((float)(octant & 1), (float)(octant >> 1 & 1), (float)(octant >> 2)), 0.05f);
    }
    const WideNode *nodes = build_and_inspect(*state, 0).nodes;
    assert_int_equal(nodes->step_x_and_inner_mask & 0xff, 0xff);
    for (uint32_t slot = 0; slot < 8; slot++) {
        Vec3 origin = nodes[nodes->first_child + slot].origin;
        assert_int_equal((origin.x > 0.5f) + 2 * (origin.y > 0.5f) + 4 * (origin.z > 0.5f), slot);
    }
}

static void the_grid_is_tight(void **state) {
    add_triangle(*state, vec3(0, 0, 0), vec3(3, 0, 5), vec3(0, 7, 0));
    const WideNode *root = build_and_inspect(*state, 0).nodes;
    assert_near(255 * bits_to_float(root->step_x_and_inner_mask), 3, 3 * 0x1p-14);
    assert_near(255 * bits_to_float(root->step_y_and_primitive_mask), 7, 7 * 0x1p-7);
    assert_near(255 * bits_to_float(root->step_z), 5, 5 * 0x1p-18);
}

static void an_ellipsoid_has_a_tight_box(void **state) {
    add_instance(*state, INSTANCE_SPHERE, 0)->to_world = (Affine){{6, 8, 0, 1}, {-4, 3, 0, 0}, {0, 0, 2, 0}};
    const WidePrimitive *sphere = build_and_inspect(*state, 0).primitives;
    assert_near(sphere->a.x, -4, 2e-5);
    assert_near(sphere->b.x, 6, 2e-5);
    assert_near(sphere->b.y, 2.5, 2e-5);
}

static void shapes_and_shared_meshes_mix_with_triangles(void **state) {
    Fixture *f = *state;
    add_cloud(f, 10000, vec3_all(50), 50);
    for (uint32_t i = 0; i < 2000; i++) {
        uint32_t mesh = add_mesh(f, i % 700 == 5 ? 9000 : i % 20);
        for (int copy = 0; copy < 3; copy++)
            add_instance(f, INSTANCE_SHARED | INSTANCE_ONE_SIDED, mesh);
        add_instance(f, i % 2 ? INSTANCE_SPHERE : INSTANCE_CUBE, 0);
    }
    build_and_inspect(f, 3);
}

static void too_many_triangles_are_refused(void **state) {
    Fixture *f = *state;
    f->geometry.triangle_count = f->geometry.baked_triangle_count = 4000000000u;
    WideBvh bvh;
    assert_false(bvh_build(&f->geometry, 0, &f->arena, &bvh, f->report));
    assert_contains(fluence_report_error(f->report), "4000000000 triangles");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_empty_scene_has_an_empty_root),
        TEST(every_small_count_is_covered),
        TEST(threads_do_not_change_a_byte),
        TEST(long_slivers_are_cut_within_a_budget),
        TEST(any_scale_and_distance_is_covered),
        TEST(coincident_and_collapsed_triangles_fill_their_nodes),
        TEST(exponential_sizes_keep_within_the_depth),
        TEST(child_nodes_face_their_octants),
        TEST(the_grid_is_tight),
        TEST(an_ellipsoid_has_a_tight_box),
        TEST(shapes_and_shared_meshes_mix_with_triangles),
        TEST(too_many_triangles_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
