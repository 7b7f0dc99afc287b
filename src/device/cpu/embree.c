#include "device/cpu/embree.h"

#include "device/cpu/target.h"
#include "device/library_tracer.h"
#include "kernel/shadow.h"

#include <float.h>
#include <stdio.h>

#if FLUENCE_EMBREE_VERSION >= 4
#include <embree4/rtcore.h>
typedef struct RTCRayQueryContext RayContext;
#define SCENE_FLAGS (RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS)
#else
#include <embree3/rtcore.h>
typedef struct RTCIntersectContext RayContext;
#define SCENE_FLAGS (RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION)
#endif

/* In the world scene, a geometry's id is the index of its instance. */
struct Embree {
    Arena arena;
    const KernelScene *scene;
    Report *report; /* While building. */
    bool failed;
    RTCDevice device;
    RTCScene world;
    RTCScene *shared_meshes;
    uint32_t shared_mesh_count; /* By the time they are released, `scene` may hold another pose. */
};

/* Embree hands the first member to callbacks. */
typedef struct Query {
    RayContext context;
    const KernelScene *scene;
    const Ray *ray;
    uint32_t culled; /* Backs are ignored on instances with any of these flags. */
    uint32_t clear;
} Query;

/* ---- Queries ---- */

static Hit to_hit(const KernelScene *scene, const struct RTCHit *hit) {
    if (hit->geomID == RTC_INVALID_GEOMETRY_ID)
        return hit_none();
    uint32_t instance = hit->instID[0] == RTC_INVALID_GEOMETRY_ID ? hit->geomID : hit->instID[0];
    return hit_at(instance, scene->geometry.instances[instance].first_triangle + hit->primID, vec2(hit->u, hit->v));
}

FOR_EACH_PROCESSOR static bool is_back(const Query *query, const struct RTCHit *hit) {
    Vec3 direction = query->ray->direction;
    if (hit->instID[0] != RTC_INVALID_GEOMETRY_ID)
        direction = affine_vector(query->scene->geometry.instances[hit->instID[0]].to_object, direction);
    return vec3_dot(direction, vec3(hit->Ng_x, hit->Ng_y, hit->Ng_z)) > 0;
}

static uint32_t flags_of(const KernelScene *scene, Hit hit) {
    return hit.instance == NO_INDEX ? 0 : scene->geometry.instances[hit.instance].flags;
}

/* Embree's plain cross product tilts the plane of a sliver by more than a surface's clearance, so it may report the
 * triangle that a ray has just left. The kernel's product tells. */
FOR_EACH_PROCESSOR static bool is_behind(const KernelScene *scene, const Ray *ray, Hit hit) {
    const Geometry *geometry = &scene->geometry;
    const Instance *instance = &geometry->instances[hit.instance];
    if (instance->flags & INSTANCE_SHAPE)
        return false;
    Vec3 origin = ray->origin, direction = ray->direction;
    if (instance->flags & INSTANCE_SHARED) {
        origin = affine_point(instance->to_object, origin);
        direction = affine_vector(instance->to_object, direction);
    }
    Triangle corners = geometry->triangles[hit.triangle];
    Vec3 a = geometry->vertices[corners.a].position;
    Vec3 normal = vec3_cross(vec3_sub(geometry->vertices[corners.b].position, a),
                             vec3_sub(geometry->vertices[corners.c].position, a));
    return !(vec3_dot(normal, vec3_sub(a, origin)) / vec3_dot(normal, direction) > 0);
}

FOR_EACH_PROCESSOR static void filter_alpha(const struct RTCFilterFunctionNArguments *arguments) {
    const Query *query = (const Query *)arguments->context;
    Hit hit = to_hit(query->scene, (const struct RTCHit *)arguments->hit);
    if ((flags_of(query->scene, hit) & INSTANCE_ALPHA) && !hit_passes_alpha(query->scene, hit, query->ray->alpha_seed))
        arguments->valid[0] = 0;
}

FOR_EACH_PROCESSOR static bool is_blocked_by(Query *query, Hit hit) {
    query->clear &= channels_passing(query->scene, query->ray, hit, flags_of(query->scene, hit), FEATURE_ALL);
    return !query->clear;
}

static void filter_shadow(const struct RTCFilterFunctionNArguments *arguments) {
    Query *query = (Query *)arguments->context;
    Hit hit = to_hit(query->scene, (const struct RTCHit *)arguments->hit);
    if (is_behind(query->scene, query->ray, hit) || !is_blocked_by(query, hit))
        arguments->valid[0] = 0;
}

static void filter_backs(const struct RTCFilterFunctionNArguments *arguments) {
    const Query *query = (const Query *)arguments->context;
    const struct RTCHit *hit = (const struct RTCHit *)arguments->hit;
    if ((flags_of(query->scene, to_hit(query->scene, hit)) & query->culled) && is_back(query, hit))
        arguments->valid[0] = 0;
}

FOR_EACH_PROCESSOR static bool cross_shape(const Query *query, const Instance *instance, const struct RTCRay *ray,
                                           Crossing *crossing) {
    *crossing = shape_cross(instance, instance->flags, query->ray->origin, query->ray->direction);
    return crossing->t > ray->tnear && crossing->t < ray->tfar &&
           !(crossing->back && (instance->flags & query->culled));
}

static void intersect_shape(const struct RTCIntersectFunctionNArguments *arguments) {
    const Query *query = (const Query *)arguments->context;
    struct RTCRayHit *found = (struct RTCRayHit *)arguments->rayhit;
    Crossing crossing;
    if (!cross_shape(query, arguments->geometryUserPtr, &found->ray, &crossing))
        return;
    /* Only the side of the normal is ever read. */
    Vec3 normal = crossing.back ? query->ray->direction : vec3_negate(query->ray->direction);
    found->ray.tfar = crossing.t;
    found->hit = (struct RTCHit){.Ng_x = normal.x,
                                 .Ng_y = normal.y,
                                 .Ng_z = normal.z,
                                 .u = crossing.uv.x,
                                 .v = crossing.uv.y,
                                 .primID = crossing.triangle,
                                 .geomID = arguments->geomID,
                                 .instID = {RTC_INVALID_GEOMETRY_ID}};
}

static void occlude_by_shape(const struct RTCOccludedFunctionNArguments *arguments) {
    struct RTCRay *ray = (struct RTCRay *)arguments->ray;
    Crossing crossing;
    Query *query = (Query *)arguments->context;
    if (cross_shape(query, arguments->geometryUserPtr, ray, &crossing) &&
        is_blocked_by(query, hit_at(arguments->geomID, crossing.triangle, crossing.uv)))
        ray->tfar = -INFINITY;
}

static struct RTCRay to_embree_ray(const Ray *ray, float from, float to) {
    return (struct RTCRay){
        ray->origin.x, ray->origin.y, ray->origin.z, from, ray->direction.x, ray->direction.y, ray->direction.z, 0, to,
        .mask = ~0u};
}

static Query begin_query(const Embree *embree, const Ray *ray, uint32_t culled) {
    Query query = {.scene = embree->scene, .ray = ray, .culled = culled, .clear = ALL_CHANNELS};
#if FLUENCE_EMBREE_VERSION >= 4
    rtcInitRayQueryContext(&query.context);
#else
    rtcInitIntersectContext(&query.context);
    query.context.filter = culled ? filter_backs : NULL;
#endif
    return query;
}

static LibraryHit nearest_face(const Embree *embree, const Ray *ray, float from, float to, uint32_t culled) {
    Query query = begin_query(embree, ray, culled);
    struct RTCRayHit found = {to_embree_ray(ray, from, to),
                              {.geomID = RTC_INVALID_GEOMETRY_ID, .instID = {RTC_INVALID_GEOMETRY_ID}}};
#if FLUENCE_EMBREE_VERSION >= 4
    struct RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.context = &query.context;
    arguments.filter = culled ? filter_backs : NULL;
    arguments.flags = culled ? RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER : RTC_RAY_QUERY_FLAG_NONE;
    rtcIntersect1(embree->world, &found, &arguments);
#else
    rtcIntersect1(embree->world, &query.context, &found);
#endif
    Hit hit = to_hit(embree->scene, &found.hit);
    uint32_t flags = flags_of(embree->scene, hit);
    return (LibraryHit){hit, found.ray.tfar, flags && is_back(&query, &found.hit) ? flags : 0};
}

static LibraryHit nearest_face_ahead(const Embree *embree, const Ray *ray, LibrarySearch search) {
    LibraryHit found = nearest_face(embree, ray, search.from, search.to, search.culled);
    while (found.hit.instance != NO_INDEX && is_behind(embree->scene, ray, found.hit)) {
        search.from = float_max(nextafterf(float_max(found.t, search.from), INFINITY), FLT_MIN);
        found = nearest_face(embree, ray, search.from, search.to, search.culled);
    }
    return found;
}

Hit embree_closest(const Embree *embree, const Ray *ray) {
    LibrarySearch search = library_search_begin(ray);
    bool again = true;
    while (again)
        again = library_search_accept(&search, ray, nearest_face_ahead(embree, ray, search));
    return search.hit;
}

uint32_t embree_shadow(const Embree *embree, const Ray *ray) {
    Query query = begin_query(embree, ray, 0);
    struct RTCRay probe = to_embree_ray(ray, 0, ray->t_max);
#if FLUENCE_EMBREE_VERSION >= 4
    struct RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.context = &query.context;
    rtcOccluded1(embree->world, &probe, &arguments);
#else
    rtcOccluded1(embree->world, &query.context, &probe);
#endif
    return probe.tfar < 0 ? 0 : query.clear;
}

/* ---- Building ---- */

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
        rtcSetGeometryIntersectFilterFunction(triangles, filter_alpha);
    rtcSetGeometryOccludedFilterFunction(triangles, filter_shadow);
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
    rtcSetGeometryIntersectFunction(shape, intersect_shape);
    rtcSetGeometryOccludedFunction(shape, occlude_by_shape);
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
