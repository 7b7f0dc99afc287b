/* What rounding must never do: leak through a closed mesh, hit the surface that a ray left, or prefer a hidden back. */
#include "device/rig.h"

/* Cases are numbered, and each draws its sizes and places from its number. */
typedef struct Setting {
    Rng rng;
    double size;
    Point centre;
} Setting;

/* Sizes run from 1e-4 to 1e4, at up to `farthest` times that from the origin. */
static Setting setting_for(uint32_t number, double farthest) {
    Setting setting = {{number}, .size = pow(10, 2.0 * (number % 5) - 4)};
    double distance = number % 3 ? setting.size * rng_magnitude(&setting.rng, 1, farthest) : 0;
    setting.centre = rng_point(&setting.rng, distance);
    return setting;
}

/* Every fourth keeps to the axes, where errors line up and boxes are flat. */
static Transform placement_for(Setting *setting, uint32_t number, double unevenness) {
    return number % 4 ? random_placement(&setting->rng, setting->centre, setting->size, unevenness)
                      : placed(setting->centre, setting->size);
}

/* A mesh is shared only if it is used twice. This adds a speck of a second use, well out of the way. */
static void add_second_use(Scene *scene, uint32_t mesh, const Setting *setting) {
    Point aside = point_add_scaled(setting->centre, (Point){31, 47, 59}, setting->size);
    add_instance(scene, mesh, 0, placed(aside, setting->size / 100));
}

static bool is_front(const Rig *rig, uint32_t ray) {
    return vec3_dot(rig_surface(rig, rig->hits[ray]).normal, rig->paths[ray].heading.direction) < 0;
}

/* ---- Closed meshes ---- */

/* At each corner, the middle of each edge and a random point of it. Embree's triangle test has no gap along an edge,
 * but from many edge lengths away it has one as wide as the rounding at a corner, so it is spared those rays. */
static void aim_at_seams(Rig *rig, Rng *rng, bool from_outside) {
    const Instance *instance = &rig->prepared.kernel.geometry.instances[0];
    const Transform *to_world = &rig->scene->instances[0].to_world;
    bool edges_only = from_outside && device_under_test().tracer == FLUENCE_TRACER_EMBREE;
    rig->count = 0;
    for (uint32_t triangle = 0; triangle < instance->triangle_count; triangle++)
        for (int k = edges_only ? 12 : 0; k < 18; k++) {
            Hit face = hit_at(0, instance->first_triangle + triangle, vec2(0, 0));
            Point a = rig_corner(rig, face, k % 3), b = rig_corner(rig, face, (k + 1) % 3);
            Point target = point_add_scaled(a, point_sub(b, a), k < 12 ? 0 : k < 15 ? 0.5 : rng_between(rng, 0, 1));
            Point origin = transform_point(to_world, rng_point(rng, k < 3 ? 0 : 0.15));
            if (from_outside)
                origin = point_add_scaled(target, point_sub(target, origin), rng_magnitude(rng, 0.1, 30));
            origin = vec3_to_point(point_to_vec3(origin));
            rig_add_ray(rig, origin, point_sub(target, origin), from_outside);
        }
}

static void check_closed_meshes(Rig *rig, bool flatten) {
    for (uint32_t number = 0; number < 30; number++) {
        Setting setting = setting_for(number, 100);
        Scene *scene = new_scene();
        SceneMaterial material = matte(1);
        material.double_sided = number % 2;
        uint32_t mesh = number % 7 ? add_sphere_mesh(scene, 7, 12) : add_box_mesh(scene);
        add_instance(scene, mesh, add_material(scene, material), placement_for(&setting, number, 4));
        add_second_use(scene, mesh, &setting);
        rig_load(rig, scene, flatten);
        for (int from_outside = 0; from_outside < 2; from_outside++) {
            aim_at_seams(rig, &setting.rng, from_outside);
            rig_trace(rig);
            for (uint32_t i = 0; i < rig->count; i++)
                if (rig->hits[i].instance != 0 || is_front(rig, i) != from_outside)
                    fail_msg("case %u: ray %u leaked %s", number, i, from_outside ? "in" : "out");
        }
    }
}

static void baked_meshes_do_not_leak(void **state) {
    check_closed_meshes(*state, true);
}

static void shared_meshes_do_not_leak(void **state) {
    check_closed_meshes(*state, false);
}

/* ---- Leaving a surface ---- */

enum {
    DEPARTURES = 1000
};

/* To either side. Half of the rays graze, down to the last angle that floats can hold. */
static void add_departure(Rig *rig, Rng *rng, SurfacePoint point) {
    Point normal = vec3_to_point(point.normal), direction = rng_direction(rng);
    if (rng_bits(rng) % 2)
        direction =
            point_add_scaled(direction, normal, (rng_magnitude(rng, 1e-8, 1) - 1) * point_dot(direction, normal));
    rig_add_ray(rig, (Point){0}, direction, false);
    Path *path = &rig->paths[rig->count - 1];
    path->start.origin = surface_departure(point, path->heading.direction);
}

/* The triangle may be a sliver, and may lie far from the origin of its own mesh. */
static uint32_t add_triangle(Scene *scene, Rng *rng, uint32_t number) {
    Point start = rng_point(rng, number % 7 < 2 ? rng_magnitude(rng, 1, 1e3) : 0.5), span = rng_direction(rng);
    Point beside = point_add_scaled(start, span, rng_between(rng, 0, 1)), aside = rng_direction(rng);
    Point tip = point_add_scaled(beside, aside, number % 11 < 5 ? rng_magnitude(rng, 1e-4, 1) : 1);
    Vec3 corners[] = {point_to_vec3(start), point_to_vec3(point_add_scaled(start, span, 1)), point_to_vec3(tip)};
    if (number % 13 < 4)
        corners[1].y = corners[2].y = corners[0].y;
    uint32_t first = rng_bits(rng) % 3;
    return add_mesh(scene, corners, 3, (const uint32_t[]){first, (first + 1) % 3, (first + 2) % 3}, 1);
}

/* A ray's own triangle would be its nearest hit, so the others of the scene hide nothing. */
static void check_triangle_departures(Rig *rig, bool flatten) {
    const uint32_t triangles = RIG_CAPACITY / DEPARTURES;
    for (uint32_t first = 0; first < 10 * triangles; first += triangles) {
        Scene *scene = new_scene();
        add_material(scene, matte(1));
        for (uint32_t number = first; number < first + triangles; number++) {
            Setting setting = setting_for(number, 1e4);
            uint32_t mesh = add_triangle(scene, &setting.rng, number);
            add_instance(scene, mesh, 0, placement_for(&setting, number, 100));
            add_second_use(scene, mesh, &setting);
        }
        rig_load(rig, scene, flatten);
        Rng rng = {first};
        for (uint32_t i = 0; i < triangles * DEPARTURES; i++) {
            uint32_t instance = i / DEPARTURES * 2;
            uint32_t triangle = rig->prepared.kernel.geometry.instances[instance].first_triangle;
            add_departure(rig, &rng, rig_surface(rig, hit_at(instance, triangle, triangle_sample(rng_square(&rng)))));
        }
        rig_trace(rig);
        for (uint32_t i = 0; i < rig->count; i++)
            if (rig->hits[i].instance == i / DEPARTURES * 2)
                fail_msg("case %u: ray %u hit the triangle that it left", first + i / DEPARTURES, i);
    }
}

static void rays_leave_baked_triangles(void **state) {
    check_triangle_departures(*state, true);
}

static void rays_leave_shared_triangles(void **state) {
    check_triangle_departures(*state, false);
}

/* Clear of a cube's edges, where a ray that starts just under one face may be outside the next. */
static Hit random_shape_hit(Rng *rng, ShapeKind shape) {
    Point p = rng_point(rng, 0.45);
    return shape == SHAPE_SPHERE ? hit_at(0, 0, octahedron_encode(point_to_vec3(p)))
                                 : hit_at(0, rng_bits(rng) % 6, vec2((float)p.x, (float)p.y));
}

/* Outward a ray meets nothing, and inward it meets the inside of the far wall. */
static void check_shape_departures(Rig *rig, ShapeKind shape) {
    for (uint32_t number = 0; number < 60; number++) {
        Setting setting = setting_for(number, 300);
        Scene *scene = new_scene();
        add_shape(scene, shape, add_material(scene, matte(1)), placement_for(&setting, number, 30));
        rig_load(rig, scene, true);
        bool inward[DEPARTURES];
        for (uint32_t i = 0; i < DEPARTURES; i++) {
            SurfacePoint point = rig_surface(rig, random_shape_hit(&setting.rng, shape));
            add_departure(rig, &setting.rng, point);
            inward[i] = signbit(vec3_dot(rig->paths[i].heading.direction, point.normal));
        }
        rig_trace(rig);
        for (uint32_t i = 0; i < DEPARTURES; i++)
            if (inward[i] ? rig->hits[i].instance != 0 || is_front(rig, i) : rig->hits[i].instance != NO_INDEX)
                fail_msg("case %u: ray %u did not get %s", number, i, inward[i] ? "in" : "away");
    }
}

static void rays_leave_spheres(void **state) {
    check_shape_departures(*state, SHAPE_SPHERE);
}

static void rays_leave_cubes(void **state) {
    check_shape_departures(*state, SHAPE_CUBE);
}

/* ---- Two faces in one place ---- */

/* The second is turned over so that its diagonal crosses the first's. */
static void back_to_back_faces_show_their_fronts(void **state) {
    Rig *rig = *state;
    for (uint32_t number = 0; number < 60; number++) {
        Setting setting = setting_for(number, 10);
        Scene *scene = new_scene();
        SceneMaterial material = number % 7 < 3 ? glass(1.5f, 0) : matte(1);
        material.double_sided = false;
        uint32_t quad = add_quad_mesh(scene);
        Transform placement = placement_for(&setting, number, 2), over = facing((Point){0}, (Point){0, 0, -1}, 1);
        add_instance(scene, quad, add_material(scene, material), placement);
        add_instance(scene, quad, 0, transform_compose(&placement, &over));
        rig_load(rig, scene, number / 4 % 2);
        for (uint32_t i = 0; i < 500; i++) {
            Point target = rng_point(&setting.rng, 0.45), origin = rng_point(&setting.rng, 2);
            target.z = 0;
            origin.z += copysign(0.5, origin.z);
            origin = transform_point(&placement, origin);
            rig_add_ray(rig, origin, point_sub(transform_point(&placement, target), origin), i % 2);
        }
        rig_trace(rig);
        for (uint32_t i = 0; i < rig->count; i++)
            if (rig->hits[i].instance == NO_INDEX || !is_front(rig, i))
                fail_msg("case %u: ray %u did not find the front", number, i);
    }
}

int main(int argc, char **argv) {
    choose_device_under_test(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(baked_meshes_do_not_leak),
        cmocka_unit_test(shared_meshes_do_not_leak),
        cmocka_unit_test(rays_leave_baked_triangles),
        cmocka_unit_test(rays_leave_shared_triangles),
        cmocka_unit_test(rays_leave_spheres),
        cmocka_unit_test(rays_leave_cubes),
        cmocka_unit_test(back_to_back_faces_show_their_fronts),
    };
    return cmocka_run_group_tests(tests, rig_open, rig_close);
}
