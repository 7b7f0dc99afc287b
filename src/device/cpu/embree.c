/* Building Embree's scenes. */
#include "device/cpu/embree_state.h"

#include <stdio.h>

#if FLUENCE_EMBREE_VERSION >= 4
#define SCENE_FLAGS (RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS)
#else
#define SCENE_FLAGS (RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION)
#endif

static void keep_error(void *user, enum RTCError code, const char *message) {
    Embree *embree = user;
    embree->failed = true;
    if (embree->report)
        report_set_error(embree->report, "Embree: %s (error %d)", message, code);
}

static RTCGeometry new_triangles(const Embree *embree, TriangleRange range, uint32_t flags) {
    const Geometry *geometry = &embree->scene->geometry;
    RTCGeometry triangles = rtcNewGeometry(embree->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    if (!triangles)
        return NULL;
    rtcSetSharedGeometryBuffer(triangles, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, geometry->vertices, 0,
                               sizeof(Vertex), geometry->vertex_count);
    rtcSetSharedGeometryBuffer(triangles, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, geometry->triangles + range.first,
                               0, sizeof(Triangle), range.count);
    if (flags & INSTANCE_ALPHA)
        rtcSetGeometryIntersectFilterFunction(triangles, embree_filter_alpha);
    rtcSetGeometryOccludedFilterFunction(triangles, embree_filter_shadow);
    return triangles;
}

static void bound_shape(const struct RTCBoundsFunctionArguments *arguments) {
    Vec3 low, high;
    shape_bounds(arguments->geometryUserPtr, &low, &high);
    *arguments->bounds_o = (struct RTCBounds){low.x, low.y, low.z, 0, high.x, high.y, high.z, 0};
}

static RTCGeometry new_shape(const Embree *embree, const Instance *instance) {
    RTCGeometry shape = rtcNewGeometry(embree->device, RTC_GEOMETRY_TYPE_USER);
    if (!shape)
        return NULL;
    rtcSetGeometryUserPrimitiveCount(shape, 1);
    rtcSetGeometryUserData(shape, (void *)instance);
    rtcSetGeometryBoundsFunction(shape, bound_shape, NULL);
    rtcSetGeometryIntersectFunction(shape, embree_intersect_shape);
    rtcSetGeometryOccludedFunction(shape, embree_occlude_by_shape);
    return shape;
}

static RTCGeometry new_instance(const Embree *embree, const Instance *instance) {
    RTCGeometry reference = rtcNewGeometry(embree->device, RTC_GEOMETRY_TYPE_INSTANCE);
    if (!reference)
        return NULL;
    rtcSetGeometryInstancedScene(reference, embree->shared_meshes[instance->shared_mesh]);
    rtcSetGeometryTransform(reference, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, &instance->to_world);
    return reference;
}

/* The default build quality gives the same tree on any number of threads, and so the same winner of a tie. */
static RTCScene new_scene(const Embree *embree) {
    RTCScene scene = rtcNewScene(embree->device);
    if (scene)
        rtcSetSceneFlags(scene, SCENE_FLAGS);
    return scene;
}

/* A handle is NULL only after keep_error has been called. */
static void attach(RTCScene scene, RTCGeometry geometry, uint32_t id) {
    if (!geometry)
        return;
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(scene, geometry, id);
    rtcReleaseGeometry(geometry);
}

static void build_scenes(Embree *embree) {
    const Geometry *geometry = &embree->scene->geometry;
    uint32_t any_flags = embree->scene->features & FEATURE_ALPHA ? INSTANCE_ALPHA : 0;
    for (uint32_t i = 0; i < geometry->shared_mesh_count && !embree->failed; i++) {
        embree->shared_meshes[i] = new_scene(embree);
        if (!embree->shared_meshes[i])
            return;
        attach(embree->shared_meshes[i], new_triangles(embree, geometry->shared_meshes[i], any_flags), 0);
        rtcCommitScene(embree->shared_meshes[i]);
    }
    embree->world = new_scene(embree);
    for (uint32_t i = 0; i < geometry->instance_count && !embree->failed; i++) {
        const Instance *instance = &geometry->instances[i];
        TriangleRange range = {instance->first_triangle, instance->triangle_count};
        if (instance->flags & INSTANCE_SHAPE)
            attach(embree->world, new_shape(embree, instance), i);
        else if (instance->flags & INSTANCE_SHARED)
            attach(embree->world, new_instance(embree, instance), i);
        else if ((instance->flags & INSTANCE_BAKED) && range.count)
            attach(embree->world, new_triangles(embree, range, instance->flags), i);
    }
    if (!embree->failed)
        rtcCommitScene(embree->world);
}

Embree *embree_create(const KernelScene *scene, uint32_t threads, Report *report) {
    Arena arena = {0};
    Embree *embree = ARENA_NEW(&arena, Embree, 1, report);
    if (!embree)
        return NULL;
    char configuration[32];
    snprintf(configuration, sizeof configuration, "threads=%u", threads);
    *embree = (Embree){.arena = arena, .scene = scene, .report = report, .device = rtcNewDevice(configuration)};
    embree->shared_mesh_count = scene->geometry.shared_mesh_count;
    embree->shared_meshes = ARENA_NEW(&embree->arena, RTCScene, embree->shared_mesh_count, report);
    if (!embree->device)
        keep_error(embree, rtcGetDeviceError(NULL), "cannot start");
    if (embree->device && embree->shared_meshes) {
        rtcSetDeviceErrorFunction(embree->device, keep_error, embree);
        build_scenes(embree);
    }
    embree->report = NULL;
    if (embree->world && !embree->failed)
        return embree;
    embree_destroy(embree);
    return NULL;
}

void embree_destroy(Embree *embree) {
    if (!embree)
        return;
    if (embree->world)
        rtcReleaseScene(embree->world);
    for (uint32_t i = 0; embree->shared_meshes && i < embree->shared_mesh_count; i++)
        if (embree->shared_meshes[i])
            rtcReleaseScene(embree->shared_meshes[i]);
    if (embree->device)
        rtcReleaseDevice(embree->device);
    Arena arena = embree->arena;
    arena_release(&arena);
}
