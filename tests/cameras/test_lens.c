/* Rays through real lenses, against closed forms. */
#include "import/lens_file.h"
#include "prepare/frame.h"
#include "prepare/lens.h"
#include "support/scenes.h"

typedef fluence_camera_options Options;

static const double FAR = 1e9;

typedef struct Bench {
    Prescription prescription;
    Lens lens;
    fluence_lens_info info;
    Camera camera;
} Bench;

static Prescription shipped(const char *name) {
    Report *report = fluence_report_create(true);
    Prescription prescription;
    assert_succeeds(lens_file_read(name, &prescription, report), report);
    fluence_report_destroy(report);
    return prescription;
}

/* At the origin, looking along +z, in millimetres, with ten pixels to each of the film's. Lasts until the next call. */
static const Bench *mount(Prescription prescription, double focus, Options options) {
    static Bench bench;
    bench.prescription = prescription;
    View view = {{.right = {1, 0, 0}, .up = {0, 1, 0}, .forward = {0, 0, 1}, .focus = focus, .units_per_meter = 1000},
                 .width = 360,
                 .height = 240};
    Report *report = fluence_report_create(true);
    assert_succeeds(prepare_lens(&bench.prescription, &options, 2, &view, &bench.lens, &bench.info, report), report);
    fluence_report_destroy(report);
    bench.camera = prepare_frame(&(PreparedScene){0}, &view, 1, &(fluence_frame_options){0}).camera;
    return &bench;
}

static Vec2 grid_point(int index, int side) {
    int row = index / side, column = index % side;
    return vec2(((float)column + 0.5f) / (float)side, ((float)row + 0.5f) / (float)side);
}

static double mean_weight(const Lens *lens, Vec2 film, int side) {
    double sum = 0;
    for (int i = 0; i < side * side; i++)
        sum += lens_sample(lens, film, grid_point(i, side), &(LensRay){0});
    return sum / side / side;
}

typedef struct Spot {
    double x, y, radius;
} Spot;

/* Where a pixel's rays cross the plane at `distance`: their mean, and their root-mean-square distance from it. */
static Spot spot_at(const Bench *bench, Vec2 place, double distance) {
    double count = 0, x = 0, y = 0, squares = 0;
    for (int i = 0; i < 32 * 32; i++) {
        Vec3 origin, direction;
        if (camera_lens_ray(&bench->camera, place, grid_point(i, 32), &origin, &direction) == 0)
            continue;
        double t = (distance - origin.z) / direction.z, px = origin.x + t * direction.x;
        double py = origin.y + t * direction.y;
        count++, x += px, y += py, squares += px * px + py * py;
    }
    x /= count, y /= count;
    return (Spot){x, y, sqrt(fmax(squares / count - x * x - y * y, 0))};
}

static const Vec2 CENTRE = {180, 120};

/* A stop, a plane, and the hyperboloid that brings parallel light to one point 50 mm behind it. */
static Prescription stigmatic_singlet(void) {
    return (Prescription){.surfaces = {{.thickness = 1, .ior = 1, .rim = 10},
                                       {.thickness = 5, .ior = 1.5, .rim = 12},
                                       {.curvature = -1 / 25.0, .thickness = 50, .ior = 1, .rim = 12, .conic = -2.25}},
                          .surface_count = 3,
                          .sensor_height = 24};
}

/* US 2,117,252 states a focal length of 1.0 and F/2; all three of its examples trace over half a percent longer.
 * US 3,451,745 states 100 mm and 1:1.2. Neither gives a back focus. */
static void first_order_matches_the_patents(void **state) {
    (void)state;
    const Bench *bench = mount(shipped("gauss.50mm"), FAR, (Options){0});
    assert_near(bench->info.focal_length / 50, 1.0, 0.01);
    assert_near(bench->info.f_number, 2, 0.005);
    bench = mount(shipped("portrait.85mm.json"), FAR, (Options){0});
    assert_near(bench->info.focal_length / 0.85, 100, 0.005);
    assert_near(bench->info.f_number, 1.2, 0.005);
}

/* US 3,451,745 also lists Seidel's coefficients for a focal length of 1, cut to three places. Those of spherical
 * aberration depend on every radius, thickness and index before them. */
static void each_portrait_surface_has_the_aberration_that_its_patent_lists(void **state) {
    (void)state;
    const double spherical[] = {0.185, 0.068, 0.067,  0.279, -0.409, -0.674, -1.432,
                                0.053, 0.584, -0.065, 0.996, 0.000,  0.402};
    Prescription lens = shipped("portrait.85mm");
    assert_int_equal(lens.surface_count, 13 + 1);
    double height = 1, slope = 0, ior = 1;
    for (uint32_t i = 0, listed = 0; i < lens.surface_count; i++) {
        const LensSurface *surface = &lens.surfaces[i];
        double curvature = 85 * surface->curvature, invariant = ior * (height * curvature + slope);
        double bent = invariant / surface->ior - height * curvature;
        if (curvature != 0)
            assert_near(invariant * invariant * height * (slope / ior - bent / surface->ior), spherical[listed++],
                        0.001);
        slope = bent, ior = surface->ior;
        height += slope * surface->thickness / 85;
    }
}

/* In millimetres on the film. 0.03 across is the usual circle of confusion of the format. At f/1.2 the portrait lens
 * just misses it. */
static void shipped_lenses_are_sharp(void **state) {
    (void)state;
    assert_near(spot_at(mount(shipped("gauss.50mm"), FAR, (Options){0}), CENTRE, FAR).radius / FAR * 50, 0, 0.03 / 2);
    const Bench *bench = mount(shipped("portrait.85mm"), FAR, (Options){.f_stop = 2});
    assert_near(spot_at(bench, CENTRE, FAR).radius / FAR * 85, 0, 0.03 / 2);
}

/* A film 24 mm high and 16:9 has its corners 24.5 mm from the axis. */
static void shipped_lenses_light_the_corners_of_a_wide_picture(void **state) {
    (void)state;
    for (uint32_t i = 0; fluence_shipped_lens(i); i++) {
        Lens lens = mount(shipped(fluence_shipped_lens(i)), FAR, (Options){.f_stop = 8, .no_exit_pupil = true})->lens;
        assert_true(mean_weight(&lens, vec2(24.5f, 0), 300) > 0.5);
    }
}

static void a_hyperboloid_has_no_spherical_aberration(void **state) {
    (void)state;
    Prescription singlet = stigmatic_singlet();
    const Bench *bench = mount(singlet, FAR, (Options){0});
    assert_near(bench->info.focal_length, 50, 1e-9);
    assert_near(bench->info.f_number, 2.5, 1e-5);
    assert_near(spot_at(bench, CENTRE, 1e9).radius / 1e9, 0, 3e-7);
    singlet.surfaces[2].conic = 0;
    assert_true(spot_at(mount(singlet, FAR, (Options){0}), CENTRE, 1e9).radius / 1e9 > 1e-2);
}

static void a_polynomial_can_stand_for_the_hyperboloid(void **state) {
    (void)state;
    Prescription singlet = stigmatic_singlet();
    LensSurface *rear = &singlet.surfaces[2];
    /* The difference between the Taylor series of the two sags. */
    const double catalan[] = {1, 2, 5, 14, 42, 132, 429, 1430};
    for (int n = 1; n <= 8; n++)
        rear->aspheric[rear->term_count++] =
            catalan[n - 1] * pow(rear->curvature / 2, 2 * n + 1) * (pow(1 + rear->conic, n) - 1);
    rear->conic = 0;
    assert_near(spot_at(mount(singlet, FAR, (Options){0}), CENTRE, 1e9).radius / 1e9, 0, 3e-7);
}

static void assert_sharp_at(const Bench *bench, double distance) {
    double sharp = spot_at(bench, CENTRE, distance).radius;
    assert_true(sharp < 0.2 * spot_at(bench, CENTRE, 0.9 * distance).radius);
    assert_true(sharp < 0.2 * spot_at(bench, CENTRE, 1.1 * distance).radius);
}

static void the_focus_is_measured_from_the_entrance_pupil(void **state) {
    (void)state;
    const Bench *bench = mount(shipped("gauss.50mm"), 200, (Options){.f_stop = 16});
    assert_sharp_at(bench, 200);
    /* The subject is near the axis, where there is no distortion. */
    Spot at_pupil = spot_at(bench, vec2(230, 100), 0), subject = spot_at(bench, vec2(190, 116), 200);
    assert_near(hypot(at_pupil.x, at_pupil.y), 0, 0.05);
    assert_near(subject.x, 200 * 10 * bench->camera.pixel_size.x, 0.004);
    assert_near(subject.y, 200 * 4 * bench->camera.pixel_size.y, 0.004);
}

static void a_focusing_gap_moves_before_the_film(void **state) {
    (void)state;
    Prescription lens = shipped("gauss.50mm");
    lens.focusing_surface = 8;
    lens.closest_gap = 8;
    double film = lens.surfaces[10].thickness;
    const Bench *bench = mount(lens, 4000, (Options){.f_stop = 16});
    assert_near(bench->info.film_distance, film, 1e-9);
    assert_near(bench->prescription.surfaces[8].thickness, 4, 3.5);
    assert_sharp_at(bench, 4000);
    bench = mount(lens, 200, (Options){.f_stop = 16});
    assert_near(bench->prescription.surfaces[8].thickness, 8, 0);
    assert_true(bench->info.film_distance > film + 1);
    assert_sharp_at(bench, 200);
    assert_false(prescription_focus(&lens, 20));
}

/* No ray that gets through from anywhere on the rear element lies outside its ring's box. */
static void the_table_loses_no_light(void **state) {
    (void)state;
    const double f_stops[] = {0, 4, 22};
    for (uint32_t i = 0; i < 6; i++) {
        const Lens *lens = &mount(shipped(fluence_shipped_lens(i / 3)), 700, (Options){.f_stop = f_stops[i % 3]})->lens;
        for (int ring = 0; ring < LENS_PUPIL_RINGS; ring += 9) {
            PupilBox box = lens->pupils[ring];
            float film = ((float)ring + 0.4f) / lens->rings_per_mm;
            int passed = 0;
            for (int k = 0; k < 200 * 200; k++) {
                Vec2 u = grid_point(k, 200), rear = vec2(60 * u.x - 30, 60 * u.y - 30);
                LensRay ray = lens_aim(lens, vec2(film, 0), rear);
                if (!lens_trace(lens, &ray))
                    continue;
                passed++;
                assert_true(rear.x >= box.left && rear.x <= box.right && fabsf(rear.y) <= box.half_height);
            }
            assert_true(passed * 0.3f * 0.3f > 0.4f * (box.right - box.left) * 2 * box.half_height);
        }
    }
}

static void the_whole_rear_element_gives_the_same_light(void **state) {
    (void)state;
    Lens table = mount(shipped("gauss.50mm"), 700, (Options){0})->lens;
    const Lens *whole = &mount(shipped("gauss.50mm"), 700, (Options){.no_exit_pupil = true})->lens;
    for (int i = 0; i < 4; i++) {
        Vec2 film = vec2(-6 * (float)i, 4 * (float)i);
        assert_near(mean_weight(whole, film, 300) / mean_weight(&table, film, 300), 1, 0.005);
    }
}

/* The camera equation: radiance L gives an irradiance of pi L / (4 N^2), whatever the shape of the iris. */
static void an_f_stop_sets_the_irradiance(void **state) {
    (void)state;
    const uint32_t blades[] = {0, 3, 6, 9};
    for (int i = 0; i < 4; i++) {
        Options options = {.f_stop = 11, .has_blades = true, .blades = blades[i]};
        assert_near(mean_weight(&mount(shipped("gauss.50mm"), FAR, options)->lens, vec2(0, 0), 300), 1, 0.006);
        options.weight = FLUENCE_WEIGHT_PHYSICAL;
        double irradiance = mean_weight(&mount(shipped("gauss.50mm"), FAR, options)->lens, vec2(0, 0), 300);
        assert_near(irradiance / (M_PI / (4 * 11 * 11)), 1, 0.006);
    }
}

static void blades_make_a_polygon(void **state) {
    (void)state;
    const Lens *lens = &mount(stigmatic_singlet(), FAR, (Options){.f_stop = 5, .has_blades = true, .blades = 4})->lens;
    float half_side = 5 * sqrtf(PI) / 2; /* Of the square with the area of a circle of 50 mm / 5. */
    assert_true(iris_is_open_at(&lens->iris, vec2(0.999f * half_side, -0.999f * half_side)));
    assert_false(iris_is_open_at(&lens->iris, vec2(-1.001f * half_side, 0)));
    assert_false(iris_is_open_at(&lens->iris, vec2(0, 1.001f * half_side)));
    assert_near(lens->faces[lens->iris.face].rim_squared, 2 * half_side * half_side, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(first_order_matches_the_patents),
        cmocka_unit_test(each_portrait_surface_has_the_aberration_that_its_patent_lists),
        cmocka_unit_test(shipped_lenses_are_sharp),
        cmocka_unit_test(shipped_lenses_light_the_corners_of_a_wide_picture),
        cmocka_unit_test(a_hyperboloid_has_no_spherical_aberration),
        cmocka_unit_test(a_polynomial_can_stand_for_the_hyperboloid),
        cmocka_unit_test(the_focus_is_measured_from_the_entrance_pupil),
        cmocka_unit_test(a_focusing_gap_moves_before_the_film),
        cmocka_unit_test(the_table_loses_no_light),
        cmocka_unit_test(the_whole_rear_element_gives_the_same_light),
        cmocka_unit_test(an_f_stop_sets_the_irradiance),
        cmocka_unit_test(blades_make_a_polygon),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
