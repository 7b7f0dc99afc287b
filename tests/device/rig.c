#include "device/rig.h"

#include <stdlib.h>

static Device *device;
static Report *report;

int rig_open(void **state) {
    fluence_renderer_options options = device_under_test();
    report = fluence_report_create(false);
    device = device_open(&options, report);
    assert_succeeds(device, report);
    *state = calloc(1, sizeof(Rig));
    return *state ? 0 : -1;
}

static void unload(Rig *rig) {
    device->methods->unload(device);
    prepared_release(&rig->prepared);
    fluence_scene_destroy(rig->scene);
}

int rig_close(void **state) {
    if (*state) {
        unload(*state);
        device->methods->close(device);
    }
    fluence_report_destroy(report);
    free(*state);
    return 0;
}

void rig_load(Rig *rig, Scene *scene, bool flatten) {
    unload(rig);
    rig->scene = scene;
    rig->count = 0;
    rig->frame = (Frame){.width = 128, .height = 128, .depth = 2, .film = {128, 128, .planes = 1}, .view_count = 1};
    /* Bounds about the origin keep the scene from being moved there. */
    finish_scene(scene);
    double reach = point_length(scene->bounds.min) + point_length(scene->bounds.max);
    scene->bounds = (Bounds){{-reach, -reach, -reach}, {reach, reach, reach}};
    PrepareOptions options = {.threads = 1, .flatten_budget = flatten ? UINT64_MAX : 0};
    assert_succeeds(prepare_scene(scene, &options, &rig->prepared, report), report);
    assert_succeeds(device->methods->load(device, &rig->prepared, LAYER_LOOK, report), report);
    assert_succeeds(device->methods->begin_frame(device, &rig->frame, (Schedule){.compact = true}, 1, report), report);
}

void rig_add_ray(Rig *rig, Point origin, Point direction, bool from_camera) {
    assert_true(rig->count < RIG_CAPACITY);
    rig->paths[rig->count] = (Path){.start = {point_to_vec3(origin), rig->count},
                                    .heading = {point_to_vec3(point_normalize_or(direction, direction)), !from_camera}};
    rig->count++;
}

void rig_trace(Rig *rig) {
    assert_true(rig->count > 0);
    memset(rig->hits, 0x7f, rig->count * sizeof(Hit));
    assert_succeeds(device->methods->intersect(device, rig->paths, rig->count, rig->hits, report), report);
    for (uint32_t i = 0; i < rig->count; i++)
        assert_true(rig->hits[i].instance == NO_INDEX || rig->hits[i].instance < rig->scene->instance_count);
}

Ray rig_ray(const Rig *rig, uint32_t index) {
    return path_ray(&rig->frame, rig->paths[index].start, rig->paths[index].heading);
}

SurfacePoint rig_surface(const Rig *rig, Hit hit) {
    return surface_at(&rig->prepared.kernel.geometry, hit, FEATURE_ALL).point;
}

Transform affine_to_transform(Affine affine) {
    Vec4 x = affine.x, y = affine.y, z = affine.z;
    return (Transform){{{x.x, x.y, x.z, x.w}, {y.x, y.y, y.z, y.w}, {z.x, z.y, z.z, z.w}}};
}

Point rig_corner(const Rig *rig, Hit hit, int corner) {
    const Geometry *geometry = &rig->prepared.kernel.geometry;
    Triangle triangle = geometry->triangles[hit.triangle];
    uint32_t corners[] = {triangle.a, triangle.b, triangle.c};
    Transform to_world = affine_to_transform(geometry->instances[hit.instance].to_world);
    return transform_point(&to_world, vec3_to_point(geometry->vertices[corners[corner]].position));
}

Transform random_placement(Rng *rng, Point centre, double size, double unevenness) {
    double rotation[4], scale[3];
    for (int i = 0; i < 4; i++)
        rotation[i] = rng_between(rng, -1, 1);
    for (int i = 0; i < 3; i++)
        scale[i] = size / rng_magnitude(rng, 1, unevenness);
    scale[0] *= rng_bits(rng) % 2 ? -1 : 1;
    return transform_from_trs(centre, rotation, point_from_array(scale));
}
