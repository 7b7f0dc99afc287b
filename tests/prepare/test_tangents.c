#include "prepare/tangents.h"

#include "support/test.h"

typedef struct Fixture {
    Arena arena;
    Report *report;
} Fixture;

static const Vec3 facing_z[] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
static const Vec3 square_positions[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
static const Vec2 upright_uvs[] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
static const uint32_t square_indices[] = {0, 1, 2, 0, 2, 3};
static const uint32_t unshared_indices[] = {0, 1, 2, 3, 4, 5};

static int set_up(void **state) {
    static Fixture fixture;
    fixture.report = fluence_report_create(false);
    *state = &fixture;
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    arena_release(&fixture->arena);
    fluence_report_destroy(fixture->report);
    return 0;
}

static SceneMesh square_mesh(const Vec2 *uvs) {
    return (SceneMesh){4, 2, square_indices, square_positions, facing_z, .uvs = {uvs}};
}

/* Also checks that each corner keeps its position and UV. */
static SceneMesh generate(void **state, SceneMesh mesh, uint32_t uv_set, uint32_t threads) {
    Fixture *fixture = *state;
    SceneMesh result;
    assert_true(tangents_generate(&mesh, uv_set, threads, &fixture->arena, &result, fixture->report));
    assert_int_equal(result.triangle_count, mesh.triangle_count);
    for (uint32_t i = 0; i < 3 * mesh.triangle_count; i++) {
        assert_true(result.indices[i] < result.vertex_count);
        assert_memory_equal(&result.positions[result.indices[i]], &mesh.positions[mesh.indices[i]], sizeof(Vec3));
        assert_memory_equal(&result.uvs[uv_set][result.indices[i]], &mesh.uvs[uv_set][mesh.indices[i]], sizeof(Vec2));
    }
    return result;
}

static void check_tangent(const SceneMesh *mesh, uint32_t corner, Vec3 direction, float w) {
    Vec4 found = mesh->tangents[mesh->indices[corner]];
    assert_near(vec3_length(vec3_sub(vec4_xyz(found), vec3_normalize(direction))), 0, 1e-6);
    assert_near(found.w, w, 0);
}

static void an_upright_image_is_right_handed(void **state) {
    SceneMesh result = generate(state, square_mesh(upright_uvs), 0, 1);
    assert_int_equal(result.vertex_count, 4);
    for (uint32_t corner = 0; corner < 6; corner++)
        check_tangent(&result, corner, vec3(1, 0, 0), 1);
}

static void the_named_uv_set_is_used(void **state) {
    SceneMesh mesh = square_mesh(upright_uvs);
    mesh.uvs[1] = (const Vec2[]){{0, 1}, {0, 0}, {1, 0}, {1, 1}};
    SceneMesh result = generate(state, mesh, 1, 1);
    check_tangent(&result, 0, vec3(0, 1, 0), -1);
    assert_memory_equal(result.uvs[0], upright_uvs, sizeof upright_uvs);
}

static void a_mirror_seam_splits_its_vertices(void **state) {
    SceneMesh result = generate(state, square_mesh((const Vec2[]){{0, 1}, {1, 1}, {1, 0}, {1, 1}}), 0, 1);
    assert_int_equal(result.vertex_count, 6);
    for (uint32_t corner = 0; corner < 3; corner++) {
        check_tangent(&result, corner, vec3(1, 0, 0), 1);
        check_tangent(&result, 3 + corner, vec3(0, 1, 0), -1);
    }
}

/* At the origin, a right angle with tangent (1, 0) and half a right angle with tangent (1, 1). */
static void equal_vertices_are_welded_and_weighted_by_angle(void **state) {
    const Vec3 positions[] = {{0, 0, 0}, {5, 0, 0}, {0, 1, 0}, {-0.0f, 0, 0}, {0, 1, 0}, {-1, 1, 0}};
    const Vec2 uvs[] = {{0, 0}, {1, 0}, {0, -1}, {0, 0}, {0, -1}, {-1, -2}};
    const Vec4 colors[6] = {{1, 0, 0, 1}, [3] = {0, 1, 0, 1}};
    SceneMesh result =
        generate(state, (SceneMesh){6, 2, unshared_indices, positions, facing_z, NULL, {uvs}, colors}, 0, 1);
    for (uint32_t corner = 0; corner < 6; corner += 3) {
        check_tangent(&result, corner, vec3(2 + sqrtf(0.5f), sqrtf(0.5f), 0), 1);
        assert_memory_equal(&result.colors[result.indices[corner]], &colors[corner], sizeof(Vec4));
    }
}

static void triangles_that_share_no_edge_stay_apart(void **state) {
    const Vec3 positions[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}};
    const Vec2 uvs[] = {{0, 0}, {1, 0}, {0, -1}, {1, 0}, {0, -1}};
    SceneMesh mesh = {5, 2, (const uint32_t[]){0, 1, 2, 0, 3, 4}, positions, facing_z, .uvs = {uvs}};
    SceneMesh result = generate(state, mesh, 0, 1);
    check_tangent(&result, 0, vec3(1, 0, 0), 1);
    check_tangent(&result, 3, vec3(-1, 0, 0), 1);
}

static void tangents_are_perpendicular_to_normals_of_any_length(void **state) {
    SceneMesh mesh = square_mesh(upright_uvs);
    mesh.normals = (const Vec3[]){{3e30f, 0, 4e30f}, {3e-30f, 0, 4e-30f}, {0, 0, 0}, {0, 0, 1}};
    SceneMesh result = generate(state, mesh, 0, 1);
    check_tangent(&result, 0, vec3(4, 0, -3), 1);
    check_tangent(&result, 1, vec3(4, 0, -3), 1);
    check_tangent(&result, 2, vec3(1, 0, 0), 1);
}

static void a_flat_mesh_gains_the_normals_of_its_faces(void **state) {
    SceneMesh mesh = square_mesh(upright_uvs);
    mesh.normals = NULL;
    assert_int_equal(generate(state, mesh, 0, 1).vertex_count, 4);
    mesh.positions = (const Vec3[]){{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 1}};
    SceneMesh result = generate(state, mesh, 0, 1);
    assert_int_equal(result.vertex_count, 6);
    assert_near(result.normals[result.indices[0]].z, 1, 1e-6);
    assert_near(result.normals[result.indices[3]].y, -sqrt(1.0 / 3), 1e-6);
    check_tangent(&result, 3, vec3(1, 0, -1), 1);
}

static void collapsed_uvs_borrow_from_neighbours_or_fall_back(void **state) {
    SceneMesh result = generate(state, square_mesh((const Vec2[]){{0, 1}, {0, 0}, {1, 0}, {1, 0}}), 0, 1);
    check_tangent(&result, 3, vec3(0, 1, 0), -1);
    check_tangent(&result, 4, vec3(0, 1, 0), -1);
    check_tangent(&result, 5, vec3(1, 0, 0), 1);

    SceneMesh point = {1, 1, (const uint32_t[3]){0}, square_positions, .uvs = {upright_uvs}};
    result = generate(state, point, 0, 1);
    check_tangent(&result, 0, vec3(1, 0, 0), 1);
}

/* A disc of separate triangles that all meet in the middle. */
static void a_huge_fan_is_the_same_on_any_threads(void **state) {
    enum {
        BLADES = 100000
    };
    Fixture *fixture = *state;
    Vec3 *positions = ARENA_NEW(&fixture->arena, Vec3, (size_t)3 * BLADES, fixture->report);
    Vec2 *uvs = ARENA_NEW(&fixture->arena, Vec2, (size_t)3 * BLADES, fixture->report);
    uint32_t *indices = ARENA_NEW(&fixture->arena, uint32_t, (size_t)3 * BLADES, fixture->report);
    for (uint32_t i = 0; i < 3 * BLADES; i++) {
        uint32_t spoke = (i / 3 + i % 3) % BLADES;
        float angle = 2 * PI * (float)spoke / BLADES;
        positions[i] = i % 3 ? vec3(cosf(angle), sinf(angle), 0) : vec3_all(0);
        uvs[i] = vec2(positions[i].x * 2, positions[i].y * -4);
        indices[i] = i;
    }
    SceneMesh mesh = {3 * BLADES, BLADES, indices, positions, .uvs = {uvs}};
    SceneMesh alone = generate(state, mesh, 0, 1), together = generate(state, mesh, 0, 5);
    check_tangent(&alone, 0, vec3(1, 0, 0), 1);
    assert_memory_equal(alone.indices, together.indices, sizeof(uint32_t[3]) * BLADES);
    assert_memory_equal(alone.tangents, together.tangents, sizeof(Vec4) * alone.vertex_count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_upright_image_is_right_handed),
        cmocka_unit_test(the_named_uv_set_is_used),
        cmocka_unit_test(a_mirror_seam_splits_its_vertices),
        cmocka_unit_test(equal_vertices_are_welded_and_weighted_by_angle),
        cmocka_unit_test(triangles_that_share_no_edge_stay_apart),
        cmocka_unit_test(tangents_are_perpendicular_to_normals_of_any_length),
        cmocka_unit_test(a_flat_mesh_gains_the_normals_of_its_faces),
        cmocka_unit_test(collapsed_uvs_borrow_from_neighbours_or_fall_back),
        cmocka_unit_test(a_huge_fan_is_the_same_on_any_threads),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
