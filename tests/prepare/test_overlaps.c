/* Solids that overlap or touch, in a crowd of others that each have a material of their own. The camera looks down -z
 * through a pair of slabs, at a glowing wall. */
#include "support/rendering.h"

enum {
    CROWD = 5000,
    ROW = 70
};

typedef struct Slab {
    double near, far; /* Its faces, in z. */
    double width;
    float absorption;
} Slab;

typedef Point Placement(int index);

static Point in_rows(int index) {
    int column = index % ROW, row = index / ROW;
    return (Point){10 + 2 * column, 0, 2 * row};
}

/* Every one is on the way up from the slabs' probes. */
static Point in_a_tower(int index) {
    return (Point){0, 10 + 2 * index, 0};
}

static Point in_a_heap(int index) {
    return (Point){10 + 1e-4 * index, 0, 0};
}

/* Without a specular layer, so that only absorption dims the view. */
static uint32_t add_medium(Scene *scene, float absorption) {
    SceneMaterial material = glass(1.5f, 0);
    material.absorption = vec3_all(absorption);
    material.specular = 0;
    return add_material(scene, material);
}

static void add_slab(Scene *scene, uint32_t box, Slab slab) {
    add_instance(scene, box, add_medium(scene, slab.absorption),
                 transform_from_columns((Point){slab.width, 0, 0}, (Point){0, slab.width, 0},
                                        (Point){0, 0, slab.near - slab.far},
                                        (Point){0, 0, (slab.near + slab.far) / 2}));
}

/* The pair comes at several places in the list, since no solid may be passed over. */
static void assert_optical_depth(Slab first, Slab second, Placement *place, double depth) {
    for (int before = CROWD - 3; before < CROWD; before++) {
        Scene *scene = new_scene();
        scene->width = scene->height = 4;
        scene->depth = 32;
        set_camera(scene, (Point){0, 0, 20}, (Point){0}, 0)->half_height = 0.1;
        add_instance(scene, add_quad_mesh(scene), add_material(scene, glowing(1, 0)), placed((Point){0, 0, -5}, 4));
        uint32_t box = add_box_mesh(scene);
        for (int i = 0; i < CROWD; i++) {
            if (i == before) {
                add_slab(scene, box, first);
                add_slab(scene, box, second);
            }
            add_shape(scene, SHAPE_CUBE, add_medium(scene, 1), placed(place(i), 1));
        }
        double mean = render_mean(scene, (fluence_frame_options){.samples = 4, .no_roulette = true});
        fluence_scene_destroy(scene);
        assert_near(mean, exp(-depth), 5e-3 * exp(-depth));
    }
}

static void a_nested_solid_is_found(void **state) {
    (void)state;
    Placement *const crowds[] = {in_rows, in_a_tower, in_a_heap};
    for (size_t i = 0; i < sizeof crowds / sizeof *crowds; i++)
        assert_optical_depth((Slab){2, -2, 4, 0.3f}, (Slab){0.3, -0.3, 0.6, 0.7f}, crowds[i], 3.4 * 0.3 + 0.6 * 0.7);
}

/* A plate cuts through a bar, so that most of either's surface is outside the other. */
static void crossing_solids_are_found(void **state) {
    (void)state;
    Slab bar = {2, -2, 2, 0.3f}, plate = {1, -1, 3, 0.7f};
    assert_optical_depth(bar, plate, in_rows, 2 * 0.3 + 2 * 0.7);
}

static void touching_solids_do_not_overlap(void **state) {
    (void)state;
    assert_optical_depth((Slab){3, 2, 6, 0.1f}, (Slab){2, 0, 4, 0.3f}, in_rows, 0.1 + 2 * 0.3);
}

int main(int argc, char **argv) {
    choose_device_under_test(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_nested_solid_is_found),
        cmocka_unit_test(crossing_solids_are_found),
        cmocka_unit_test(touching_solids_do_not_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
