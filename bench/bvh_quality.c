/* Prints the build time of each scene's wide BVH, and the work that diffuse rays from its camera do in it. */
#include "base/clock.h"
#include "base/threads.h"
#include "bvh/bvh.h"
#include "bvh/collapse.h"
#include "kernel/traverse.h"
#include "prepare/frame.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    PATHS = 50000,
    BOUNCES = 3,
    FLATTEN_BUDGET = 4 << 20,
};

typedef struct Work {
    double rays, nodes, primitives;
} Work;

static Hit counted_trace(const KernelScene *scene, const WideBvh *bvh, Ray ray, Work *work) {
    WideGroup entries[WIDE_STACK_SIZE];
    WideStack stack = {entries, 1, entries + WIDE_FAST_STACK_SIZE};
    WideWalk walk;
    wide_begin(&walk, ray);
    work->rays++;
    while (wide_continue(&walk, stack, FEATURE_ALL))
        if (wide_has_primitives(&walk)) {
            wide_test_primitive(scene, bvh, &walk, stack, false, FEATURE_ALL);
            work->primitives++;
        } else {
            wide_visit_node(bvh, &walk, stack, false);
            work->nodes++;
        }
    return walk.hit;
}

static Vec2 random_square(unsigned short seed[3]) {
    float x = (float)erand48(seed) * BELOW_ONE;
    return vec2(x, (float)erand48(seed) * BELOW_ONE);
}

static Work diffuse_work(const KernelScene *scene, const WideBvh *bvh, const Camera *camera) {
    unsigned short seed[3] = {0};
    Work from_camera = {0}, diffuse = {0};
    for (int path = 0; path < PATHS; path++) {
        Ray ray = {.t_max = RAY_UNBOUNDED, .from_camera = true};
        Vec2 film = random_square(seed), place = vec2(2 * camera->centre.x * film.x, 2 * camera->centre.y * film.y);
        camera_ray(camera, place, random_square(seed), &ray.origin, &ray.direction);
        Hit hit = counted_trace(scene, bvh, ray, &from_camera);
        for (int bounce = 0; bounce < BOUNCES && hit.instance != NO_INDEX; bounce++) {
            SurfacePoint point = surface_at(&scene->geometry, hit, FEATURE_ALL).point;
            Basis basis = basis_about(vec3_facing(point.normal, vec3_negate(ray.direction)));
            Vec3 direction = basis_to_world(basis, cosine_sample(random_square(seed)));
            ray = (Ray){.origin = surface_departure(point, direction), .direction = direction, .t_max = RAY_UNBOUNDED};
            hit = counted_trace(scene, bvh, ray, &diffuse);
        }
    }
    return diffuse;
}

static bool measure(PreparedScene *prepared, const Camera *camera, const char *name, Report *report) {
    WideBvh bvh;
    double start = clock_seconds();
    if (!bvh_build(&prepared->kernel.geometry, 0, &prepared->arena, &bvh, report))
        return false;
    double seconds = clock_seconds() - start;
    Work work = diffuse_work(&prepared->kernel, &bvh, camera);
    printf("%-16s %10u %10u %10u %8.3f %7.2f %7.2f %7.2f\n", name, prepared->kernel.geometry.triangle_count,
           bvh.primitive_count, bvh.node_count, seconds, work.nodes / work.rays, work.primitives / work.rays,
           (work.nodes + PRIMITIVE_COST * work.primitives) / work.rays);
    return true;
}

static bool measure_file(const char *path, Report *report) {
    Scene *scene = fluence_scene_load(path, NULL, report);
    fluence_frame_options options = {0};
    PrepareOptions preparing = {.threads = thread_count(0), .flatten_budget = FLATTEN_BUDGET};
    PreparedScene prepared = {0};
    View view;
    bool measured = scene && view_resolve(scene, &options.camera, 0, 0, &view, report) &&
                    prepare_scene(scene, &preparing, &prepared, report);
    if (measured) {
        Frame frame = prepare_frame(&prepared, &view, 1, &options);
        measured = measure(&prepared, &frame.camera, scene->name, report);
    }
    prepared_release(&prepared);
    fluence_scene_destroy(scene);
    return measured;
}

int main(int argc, char **argv) {
    Report *report = fluence_report_create(false);
    if (argc < 2 || !report) {
        fputs("usage: bvh_quality SCENE...\n", stderr);
        fluence_report_destroy(report);
        return 1;
    }
    printf("%-16s %10s %10s %10s %8s %7s %7s %7s\n", "scene", "triangles", "primitives", "nodes", "seconds", "visits",
           "tests", "cost");
    bool measured = true;
    for (int i = 1; i < argc && measured; i++)
        measured = measure_file(argv[i], report);
    if (!measured)
        fprintf(stderr, "error: %s\n", fluence_report_error(report));
    fluence_report_destroy(report);
    return !measured;
}
