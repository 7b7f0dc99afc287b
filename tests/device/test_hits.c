/* Every tracer finds the hits that testing each primitive finds, under the same rules for alpha and for backs. */
#include "device/rounding.h"
#include "kernel/brute.h"

enum {
    RAYS = 6000,
    SOUP_TRIANGLES = 200
};

/* ---- Against the brute tracer ---- */

/* On the CPU the kernel's own tracers share their arithmetic, so they have no excuse at all. */
static const char *fault_in(const Rig *rig, const Ray *ray, Hit found, Hit expected) {
    fluence_renderer_options device = device_under_test();
    bool exact = device.device == FLUENCE_DEVICE_CPU && device.tracer != FLUENCE_TRACER_EMBREE;
    if (exact && (found.instance != expected.instance || found.triangle != expected.triangle))
        return "the kernel's tracers differ";
    return beyond_rounding(rig, ray, found, expected);
}

static void assert_hits_match(Rig *rig) {
    rig_trace(rig);
    uint32_t hit_count = 0;
    for (uint32_t i = 0; i < rig->count; i++) {
        Ray ray = rig_ray(rig, i), shortened = ray;
        Hit found = rig->hits[i], expected = brute_trace(&rig->prepared.kernel, &shortened, false);
        const char *fault = fault_in(rig, &ray, found, expected);
        if (fault)
            fail_msg("ray %u hit face %u of instance %d, for face %u of %d: %s", i, found.triangle, (int)found.instance,
                     expected.triangle, (int)expected.instance, fault);
        hit_count += found.instance != NO_INDEX;
    }
    assert_in_range(hit_count, rig->count / 10, rig->count - 1);
}

/* Along an axis or a diagonal, with zeros of both signs. */
static Point lattice_direction(Rng *rng) {
    static const double steps[] = {-1, -0.0, 0, 1};
    double xyz[3];
    for (int i = 0; i < 3; i++)
        xyz[i] = steps[rng_bits(rng) % 4];
    xyz[rng_bits(rng) % 3] = rng_bits(rng) % 2 ? 1 : -1;
    return point_from_array(xyz);
}

/* Somewhere on a random triangle, so that slivers are hit too; or near a shape. */
static Point random_target(const Rig *rig, Rng *rng) {
    const Geometry *geometry = &rig->prepared.kernel.geometry;
    uint32_t index = rng_bits(rng) % geometry->instance_count;
    const Instance *instance = &geometry->instances[index];
    if (!instance->triangle_count)
        return transform_point(&rig->scene->instances[index].to_world, rng_point(rng, 0.6));
    uint32_t triangle = instance->first_triangle + rng_bits(rng) % instance->triangle_count;
    Vec2 uv = triangle_sample(rng_square(rng));
    return vec3_to_point(rig_surface(rig, hit_at(index, triangle, uv)).position);
}

/* Scenes lie within about 1 of the origin. Rays start inside them, outside and far off. */
static void compare_random_rays(Rig *rig, Scene *scene, bool flatten) {
    rig_load(rig, scene, flatten);
    Rng rng = {1};
    for (uint32_t i = 0; i < RAYS; i++) {
        Point origin = rng_point(&rng, i % 7 ? 1.5 : 100);
        Point direction = i % 3 == 0   ? point_sub(random_target(rig, &rng), origin)
                          : i % 3 == 1 ? rng_direction(&rng)
                                       : lattice_direction(&rng);
        rig_add_ray(rig, origin, direction, i % 2);
    }
    assert_hits_match(rig);
}

/* Triangles up to `thinness` times as long as they are wide. Alpha varies over each. */
static uint32_t add_soup(Scene *scene, Rng *rng, uint32_t count, double thinness) {
    static Vec4 colors[3 * SOUP_TRIANGLES];
    Vec3 positions[3 * SOUP_TRIANGLES];
    for (uint32_t i = 0; i < 3 * count; i += 3) {
        Point start = rng_point(rng, 0.7), span = rng_point(rng, 0.5);
        Point beside = point_add_scaled(start, span, rng_between(rng, 0, 1));
        Point aside = rng_direction(rng);
        positions[i] = point_to_vec3(start);
        positions[i + 1] = point_to_vec3(point_add_scaled(start, span, 1));
        positions[i + 2] = point_to_vec3(point_add_scaled(beside, aside, 0.4 / rng_magnitude(rng, 1, thinness)));
    }
    for (uint32_t i = 0; i < 3 * SOUP_TRIANGLES; i++)
        colors[i] = vec4(1, 1, 1, (float)(i % 5) / 4);
    uint32_t mesh = add_mesh(scene, positions, 3 * count, NULL, count);
    scene->meshes[mesh].colors = colors;
    return mesh;
}

static void compare_soup(Rig *rig, double thinness) {
    Scene *scene = new_scene();
    uint32_t soup = add_soup(scene, &(Rng){2}, SOUP_TRIANGLES, thinness);
    add_instance(scene, soup, add_material(scene, matte(1)), transform_identity());
    compare_random_rays(rig, scene, true);
}

static void triangle_soup(void **state) {
    compare_soup(*state, 1);
}

static void slivers(void **state) {
    compare_soup(*state, 1e7);
}

/* Meshes and shapes that overlap, mirrored and unevenly scaled. Every other one is of `material`. */
static Scene *jumble(SceneMaterial material) {
    Scene *scene = new_scene();
    Rng rng = {3};
    add_material(scene, matte(1));
    add_material(scene, material);
    uint32_t meshes[] = {add_soup(scene, &rng, 12, 10), add_box_mesh(scene), add_sphere_mesh(scene, 3, 5)};
    for (uint32_t i = 0; i < 20; i++) {
        Transform placement = random_placement(&rng, rng_point(&rng, 0.7), 1.5, i < 15 ? 3 : 100);
        if (i % 5 < 3)
            add_instance(scene, meshes[i % 5], i % 2, placement);
        else
            add_shape(scene, i % 5 == 3 ? SHAPE_SPHERE : SHAPE_CUBE, i % 2, placement);
    }
    add_instance(scene, add_soup(scene, &rng, 30, 1), 1, transform_identity());
    return scene;
}

static void compare_jumbles(Rig *rig, SceneMaterial material) {
    compare_random_rays(rig, jumble(material), true);
    assert_int_equal(rig->prepared.kernel.geometry.shared_mesh_count, 0);
    compare_random_rays(rig, jumble(material), false);
    assert_int_equal(rig->prepared.kernel.geometry.shared_mesh_count, 3);
}

static SceneMaterial one_sided(AlphaMode mode) {
    SceneMaterial material = matte(1);
    material.double_sided = false;
    material.alpha_mode = mode;
    return material;
}

static void instances_and_shapes(void **state) {
    compare_jumbles(*state, matte(1));
}

static void solids(void **state) {
    compare_jumbles(*state, glass(1.5f, 0));
}

static void one_sided_faces(void **state) {
    compare_jumbles(*state, one_sided(ALPHA_OPAQUE));
}

static void masked_faces(void **state) {
    compare_jumbles(*state, one_sided(ALPHA_MASK));
}

static void blended_faces(void **state) {
    compare_jumbles(*state, one_sided(ALPHA_BLEND));
}

static void thin_cubes(void **state) {
    Scene *scene = new_scene();
    Rng rng = {4};
    add_material(scene, matte(1));
    for (int i = 0; i < 16; i++) {
        Transform flatten = transform_identity();
        flatten.m[i % 3][i % 3] = i < 4 ? 0 : rng_magnitude(&rng, 1e-7, 1e-2);
        Point centre = rng_point(&rng, 0.7);
        Transform placement = i % 2 ? placed(centre, 1) : random_placement(&rng, centre, 1, 2);
        add_shape(scene, SHAPE_CUBE, 0, transform_compose(&placement, &flatten));
    }
    compare_random_rays(*state, scene, true);
}

/* Rays run in the very planes of faces and of their boxes. */
static void rays_along_a_lattice(void **state) {
    for (int flatten = 0; flatten < 2; flatten++) {
        Scene *scene = new_scene();
        Rng rng = {5};
        uint32_t material = add_material(scene, matte(1)), box = add_box_mesh(scene);
        for (int i = 0; i < 27; i += 2) {
            int x = i % 3, y = i / 3 % 3, z = i / 9;
            add_instance(scene, box, material, placed((Point){x, y, z}, 0.5));
        }
        rig_load(*state, scene, flatten);
        for (int i = 0; i < RAYS; i++) {
            Point p = rng_point(&rng, 10);
            Point origin = {1 + round(p.x) / 8, 1 + round(p.y) / 8, 1 + round(p.z) / 8};
            rig_add_ray(*state, origin, lattice_direction(&rng), false);
        }
        assert_hits_match(*state);
    }
}

/* ---- Against known answers ---- */

static const Point BACKWARD = {0, 0, -1}, FORWARD = {0, 0, 1};

static void an_empty_scene_is_missed(void **state) {
    Rig *rig = *state;
    Rng rng = {6};
    rig_load(rig, new_scene(), true);
    for (int i = 0; i < 100; i++)
        rig_add_ray(rig, (Point){0}, i % 2 ? rng_direction(&rng) : lattice_direction(&rng), false);
    rig_trace(rig);
    for (uint32_t i = 0; i < rig->count; i++)
        assert_int_equal(rig->hits[i].instance, NO_INDEX);
}

/* A quad at the origin that faces +z. A second, far to one side, lets it be shared. */
static void load_quad(Rig *rig, Scene *scene, SceneMaterial material, bool mirrored, bool flatten) {
    uint32_t quad = add_quad_mesh(scene);
    add_instance(scene, quad, add_material(scene, material), transform_identity())->to_world.m[0][0] =
        mirrored ? -1 : 1;
    add_instance(scene, quad, 0, placed((Point){9, 0, 0}, 1));
    rig_load(rig, scene, flatten);
}

static void only_camera_rays_pass_through_backs(void **state) {
    Rig *rig = *state;
    for (int variant = 0; variant < 4; variant++) {
        load_quad(rig, new_scene(), one_sided(ALPHA_OPAQUE), variant & 1, variant & 2);
        rig_add_ray(rig, (Point){0.1, 0.2, 1}, BACKWARD, true);
        rig_add_ray(rig, (Point){0.1, 0.2, -1}, FORWARD, false);
        rig_add_ray(rig, (Point){0.1, 0.2, -1}, FORWARD, true);
        rig_trace(rig);
        assert_int_equal(rig->hits[0].instance, 0);
        assert_int_equal(rig->hits[1].instance, 0);
        assert_int_equal(rig->hits[2].instance, NO_INDEX);
    }
}

/* Of the rays that reach the middle of a quarter of the quad. */
static double share_stopped(Rig *rig, int quarter) {
    rig->count = 0;
    for (int i = 0; i < RAYS; i++)
        rig_add_ray(rig, (Point){(quarter - 1.5) / 4, 0.01, 1}, BACKWARD, false);
    rig_trace(rig);
    double stopped = 0;
    for (int i = 0; i < RAYS; i++)
        stopped += rig->hits[i].instance == 0;
    return stopped / RAYS;
}

static void a_textures_alpha_decides(void **state) {
    static const uint8_t texels[4][4] = {{[3] = 0}, {[3] = 102}, {[3] = 153}, {[3] = 255}};
    for (int variant = 0; variant < 4; variant++) {
        Scene *scene = new_scene();
        SceneMaterial material = one_sided(variant & 1 ? ALPHA_BLEND : ALPHA_MASK);
        material.textures[SLOT_BASE_COLOR] = new_texture(scene, 4, 1, texels[0]);
        load_quad(*state, scene, material, false, variant & 2);
        for (int quarter = 0; quarter < 4; quarter++) {
            double alpha = texels[quarter][3] / 255.0, chance = variant & 1 ? alpha : round(alpha);
            assert_near(share_stopped(*state, quarter), chance, 5 * sqrt(chance * (1 - chance) / RAYS));
        }
    }
}

int main(int argc, char **argv) {
    choose_device_under_test(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangle_soup),
        cmocka_unit_test(slivers),
        cmocka_unit_test(instances_and_shapes),
        cmocka_unit_test(solids),
        cmocka_unit_test(one_sided_faces),
        cmocka_unit_test(masked_faces),
        cmocka_unit_test(blended_faces),
        cmocka_unit_test(thin_cubes),
        cmocka_unit_test(rays_along_a_lattice),
        cmocka_unit_test(an_empty_scene_is_missed),
        cmocka_unit_test(only_camera_rays_pass_through_backs),
        cmocka_unit_test(a_textures_alpha_decides),
    };
    return cmocka_run_group_tests(tests, rig_open, rig_close);
}
