/* Every light sampler draws from the density that MIS is told of. */
#include "kernel/brute.h"
#include "kernel/light.h"
#include "support/chi_square.h"
#include "support/scenes.h"

typedef struct Viewpoint {
    const KernelScene *scene;
    LightQuery query;
} Viewpoint;

static Viewpoint viewpoint(const PreparedScene *prepared, Point place, uint32_t mask) {
    LightReceiver receiver = {mask, direction_pack(vec3(0.3f, 0.2f, 1))};
    Vec3 position = point_to_vec3(point_sub(place, prepared->origin));
    return (Viewpoint){&prepared->kernel, light_query(position, receiver, prepared->kernel.light_tree.root_count)};
}

static bool sample_direction(const void *context, const Uniforms *random, Vec3 *direction) {
    const Viewpoint *view = context;
    LightSample sample =
        light_sample(view->scene, view->query, (Random2){random->bits[0], random->bits[1]}, FEATURE_ALL);
    *direction = sample.direction;
    return sample.pdf > 0;
}

/* As a scattered ray has it. The scenes keep their lights from hiding each other. */
static float direction_pdf(const void *context, Vec3 direction) {
    const Viewpoint *view = context;
    Ray ray = {view->query.position, direction, RAY_UNBOUNDED, .clear = ALL_CHANNELS};
    Hit hit = brute_trace(view->scene, &ray, false);
    if (hit.instance == NO_INDEX)
        return 0;
    Surface surface = surface_at(&view->scene->geometry, hit, FEATURE_ALL);
    return emitter_pdf(view->scene, view->query, surface.light, surface.point.position, FEATURE_ALL);
}

static void check_directions(Scene *scene, Point from, Vec3 axis, double half_angle, const char *name) {
    PreparedScene prepared = prepare_for_test(scene, false);
    Viewpoint view = viewpoint(&prepared, from, ~0u);
    DirectionSampling sampling = {sample_direction, direction_pdf, &view, axis, half_angle, 0};
    assert_chi_square(chi_square_directions(&sampling), "%s", name);

    for (uint32_t i = 0; i < 200; i++) {
        LightSample sample =
            light_sample(view.scene, view.query, (Random2){hash_pair(i, 1), hash_pair(i, 2)}, FEATURE_ALL);
        float stated = direction_pdf(&view, sample.direction);
        assert_near(sample.pdf, stated, 0.02 * stated);
    }
    prepared_release(&prepared);
    fluence_scene_destroy(scene);
}

static Scene *quad_light(double size) {
    Scene *scene = new_scene();
    add_instance(scene, add_quad_mesh(scene), add_material(scene, glowing(1, 0)),
                 facing((Point){0, 0, 1}, (Point){0.4, 0.2, -1}, size));
    return scene;
}

static void triangles_by_area(void **state) {
    (void)state;
    check_directions(quad_light(0.3), (Point){0}, vec3(0, 0, 1), 0.25, "a small quad");
}

static void triangles_by_solid_angle(void **state) {
    (void)state;
    check_directions(quad_light(1), (Point){0}, vec3(0, 0, 1), 0.8, "a near quad");
    check_directions(quad_light(8), (Point){0.3, 0.1, 0.5}, vec3(0, 0, 1), 0, "a quad that fills the view");
    check_directions(quad_light(2), (Point){0.3, 0.1, 2}, vec3(0, 0, -1), 0, "a two-sided quad from behind");
}

static void shapes(void **state) {
    (void)state;
    const double turn[4] = {0.3, 0.5, 0.1, 0.8};
    const Point scales[] = {{1, 1, 1}, {1.4, 0.5, 0.8}, {-1, 0.7, 0.05}};
    for (ShapeKind shape = SHAPE_SPHERE; shape <= SHAPE_CUBE; shape++)
        for (int i = 0; i < 3; i++) {
            Scene *scene = new_scene();
            add_shape(scene, shape, add_material(scene, glowing(1, 0)),
                      transform_from_trs((Point){0, 0, 1.5}, turn, scales[i]));
            check_directions(scene, (Point){0}, vec3(0, 0, 1), 0.7, shape == SHAPE_SPHERE ? "a sphere" : "a cube");
        }
}

static void mirrored_instances_of_a_one_sided_mesh(void **state) {
    (void)state;
    Scene *scene = new_scene();
    SceneMaterial material = glowing(1, 0);
    material.double_sided = false;
    uint32_t mesh = add_quad_mesh(scene), glow = add_material(scene, material);
    const double none[4] = {0, 0, 0, 1};
    add_instance(scene, mesh, glow, transform_from_trs((Point){-0.7, 0, 0}, none, (Point){-1, 1, 1}));
    add_instance(scene, mesh, glow, transform_from_trs((Point){0.7, 0, 0}, none, (Point){0.4, 1, 1}));
    check_directions(scene, (Point){0, 0, 1}, vec3(0, 0, -1), 1.1, "two instances");
}

static float random_in(uint32_t *counter, float low, float high) {
    return float_mix(low, high, unit_float(hash_bits(++*counter)));
}

/* Emitters, points, spots and suns in three groups, under a sky. */
static Scene *many_lights(void) {
    Scene *scene = new_scene();
    uint32_t mesh = add_quad_mesh(scene), counter = 0;
    for (uint32_t i = 0; i < 12; i++) {
        Point place = {random_in(&counter, -3, 3), random_in(&counter, -3, 3), random_in(&counter, 0.5f, 3)};
        Point heading =
            point_normalize_or((Point){random_in(&counter, -1, 1), random_in(&counter, -1, 1), -0.5}, place);
        SceneMaterial material = glowing(random_in(&counter, 1, 30), 0);
        material.double_sided = i % 2;
        add_instance(scene, mesh, add_material(scene, material), facing(place, heading, 0.5))->light_group = i % 3;
        add_light(scene, (SceneLight){(PunctualKind)(i / 2 % 3),
                                      point_add_scaled(place, heading, 1),
                                      heading,
                                      {1, 2, 3},
                                      .outer_angle = 0.5f,
                                      .light_group = i % 3});
    }
    set_sky_map(scene, 4, 4)[5] = vec3_all(10);
    return scene;
}

/* The sky is the outcome after the lights. */
static uint32_t pick_light(const void *context, const Uniforms *random) {
    const Viewpoint *view = context;
    const LightTree *tree = &view->scene->light_tree;
    LightPick pick = root_pick(tree, &view->query, (Random2){random->bits[0], random->bits[1]});
    if (tree->roots[pick.root].kind == ROOT_SKY)
        return tree->light_count;
    light_tree_descend(tree, &view->query, &pick);
    uint32_t light = pick.link & ~LIGHT_LEAF;
    assert_near(pick.probability, light_tree_probability(tree, light, tree->lights[light].parent, &view->query),
                1e-5 * pick.probability);
    return light;
}

static double pick_probability(const void *context, uint32_t light) {
    const Viewpoint *view = context;
    const LightTree *tree = &view->scene->light_tree;
    if (light == tree->light_count)
        return sky_probability(view->scene, view->query, FEATURE_ALL);
    return light_tree_probability(tree, light, tree->lights[light].parent, &view->query);
}

static void check_picks(const PreparedScene *prepared, const Scene *scene, uint32_t mask) {
    Viewpoint view = viewpoint(prepared, (Point){0.5, -1, 0}, mask);
    const LightTree *tree = &prepared->kernel.light_tree;
    OutcomeSampling sampling = {pick_light, pick_probability, &view, tree->light_count + 1, 0};
    assert_chi_square(chi_square_outcomes(&sampling), "mask %x", mask);

    double total = pick_probability(&view, tree->light_count);
    uint32_t emitters = tree->light_count - scene->light_count;
    for (uint32_t i = 0; i < tree->light_count; i++) {
        uint32_t group = i < emitters ? scene->instances[tree->lights[i].instance].light_group
                                      : scene->lights[i - emitters].light_group;
        assert_int_equal(pick_probability(&view, i) > 0, mask >> group & 1);
        total += pick_probability(&view, i);
    }
    assert_near(total, 1, 1e-5);
}

static void picks_go_to_linked_lights_alone(void **state) {
    (void)state;
    Scene *scene = many_lights();
    finish_scene(scene);
    for (int by_power = 0; by_power < 2; by_power++) {
        Report *report = fluence_report_create(true);
        PreparedScene prepared;
        PrepareOptions options = {.threads = 2, .pick_lights_by_power = by_power};
        assert_succeeds(prepare_scene(scene, &options, &prepared, report), report);
        check_picks(&prepared, scene, ~0u);
        check_picks(&prepared, scene, 5);
        check_picks(&prepared, scene, 1);
        prepared_release(&prepared);
        fluence_report_destroy(report);
    }
    fluence_scene_destroy(scene);
}

/* Deep enough for the descent to run out of digits and draw new ones. */
static void a_deep_tree(void **state) {
    (void)state;
    Scene *scene = new_scene();
    add_instance(scene, add_sphere_mesh(scene, 48, 64), add_material(scene, glowing(1, 0)),
                 placed((Point){0, 0, 2}, 2));
    PreparedScene prepared = prepare_for_test(scene, true);
    Viewpoint view = viewpoint(&prepared, (Point){0}, ~0u);
    OutcomeSampling sampling = {pick_light, pick_probability, &view, prepared.kernel.light_tree.light_count, 300000};
    assert_chi_square(chi_square_outcomes(&sampling), "a sphere of triangles");
    prepared_release(&prepared);
    fluence_scene_destroy(scene);
}

static void black_texels_draw_no_samples(void **state) {
    (void)state;
    Scene *scene = new_scene();
    SceneMaterial material = glowing(1, 0);
    uint8_t texels[4 * 4 * 4] = {0};
    memset(texels, 255, 4); /* The top left, which lies within one of the quad's triangles. */
    material.textures[SLOT_EMISSION] = new_texture(scene, 4, 4, texels);
    material.textures[SLOT_EMISSION].nearest = true;
    add_instance(scene, add_quad_mesh(scene), add_material(scene, material), placed((Point){0}, 1));
    PreparedScene prepared = prepare_for_test(scene, true);
    const LightTree *tree = &prepared.kernel.light_tree;
    assert_int_equal((tree->lights[0].parent == NO_INDEX) + (tree->lights[1].parent == NO_INDEX), 1);
    assert_near(tree->roots[0].cluster.intensity, 2.0 / 16, 1e-3);
    prepared_release(&prepared);
    fluence_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangles_by_area),
        cmocka_unit_test(triangles_by_solid_angle),
        cmocka_unit_test(shapes),
        cmocka_unit_test(mirrored_instances_of_a_one_sided_mesh),
        cmocka_unit_test(picks_go_to_linked_lights_alone),
        cmocka_unit_test(a_deep_tree),
        cmocka_unit_test(black_texels_draw_no_samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
