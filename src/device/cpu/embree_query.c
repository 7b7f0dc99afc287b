#include "device/cpu/embree_state.h"

#include "device/cpu/target.h"
#include "device/library_tracer.h"
#include "kernel/shadow.h"

#include <float.h>

#if FLUENCE_EMBREE_VERSION >= 4
typedef struct RTCRayQueryContext RayContext;
#else
typedef struct RTCIntersectContext RayContext;
#endif

/* Embree hands the first member to callbacks. An Embree ray's id is its index here. */
typedef struct Query {
    RayContext context;
    const KernelScene *scene;
    const Ray *rays;
    uint32_t *clear;
    uint32_t culled; /* Backs are ignored on instances with any of these flags. */
} Query;

/* ---- Lanes ---- */

KERNEL LaneMask valid_lanes(const int *valid, uint32_t count) {
    LaneMask lanes = 0;
    for (uint32_t lane = 0; lane < count; lane++)
        lanes |= (LaneMask)valid[lane] & 1u << lane;
    return lanes;
}

/* Embree 4 may pad a hit. */
#define HIT_SIZE (offsetof(struct RTCHit, instID) + sizeof(unsigned))

KERNEL struct RTCRay ray_in_lane(const void *rays, size_t count, size_t lane) {
    struct RTCRay ray;
    read_lane(&ray, sizeof ray, rays, count, lane);
    return ray;
}

KERNEL struct RTCHit hit_in_lane(const void *hits, size_t count, size_t lane) {
    struct RTCHit hit;
    read_lane(&hit, HIT_SIZE, hits, count, lane);
    return hit;
}

KERNEL void set_far_end(void *rays, size_t count, size_t lane, float t) {
    ((float *)rays)[offsetof(struct RTCRay, tfar) / sizeof t * count + lane] = t;
}

/* ---- Hits ---- */

KERNEL Hit to_hit(const KernelScene *scene, const struct RTCHit *hit) {
    if (hit->geomID == RTC_INVALID_GEOMETRY_ID)
        return hit_none();
    uint32_t instance = hit->instID[0] == RTC_INVALID_GEOMETRY_ID ? hit->geomID : hit->instID[0];
    return hit_at(instance, scene->geometry.instances[instance].first_triangle + hit->primID, vec2(hit->u, hit->v));
}

KERNEL bool is_back(const KernelScene *scene, const Ray *ray, const struct RTCHit *hit) {
    Vec3 direction = ray->direction;
    if (hit->instID[0] != RTC_INVALID_GEOMETRY_ID)
        direction = affine_vector(scene->geometry.instances[hit->instID[0]].to_object, direction);
    return vec3_dot(direction, vec3(hit->Ng_x, hit->Ng_y, hit->Ng_z)) > 0;
}

KERNEL uint32_t flags_of(const KernelScene *scene, Hit hit) {
    return hit.instance == NO_INDEX ? 0 : scene->geometry.instances[hit.instance].flags;
}

/* Embree's plain cross product tilts the plane of a sliver by more than a surface's clearance, so it may report the
 * triangle that a ray has just left. The kernel's product tells. */
KERNEL bool is_behind(const KernelScene *scene, const Ray *ray, Hit hit) {
    const Geometry *geometry = &scene->geometry;
    const Instance *instance = &geometry->instances[hit.instance];
    if (ray->from_camera || (instance->flags & INSTANCE_SHAPE))
        return false;
    Vec3 origin = ray->origin, direction = ray->direction;
    if (instance->flags & INSTANCE_SHARED) {
        origin = affine_point(instance->to_object, origin);
        direction = affine_vector(instance->to_object, direction);
    }
    HitTriangle triangle = hit_triangle(geometry, hit);
    Vec3 a = triangle.a.position;
    Vec3 normal = vec3_cross(vec3_sub(triangle.b.position, a), vec3_sub(triangle.c.position, a));
    return !(vec3_dot(normal, vec3_sub(a, origin)) / vec3_dot(normal, direction) > 0);
}

/* ---- Callbacks ---- */

typedef bool Acceptance(const Query *query, uint32_t ray, const struct RTCHit *hit);

KERNEL void filter(const struct RTCFilterFunctionNArguments *arguments, Acceptance *accepts) {
    FOR_EACH_LANE(lane, valid_lanes(arguments->valid, arguments->N)) {
        struct RTCHit hit = hit_in_lane(arguments->hit, arguments->N, lane);
        if (!accepts((const Query *)arguments->context, ray_in_lane(arguments->ray, arguments->N, lane).id, &hit))
            arguments->valid[lane] = 0;
    }
}

FOR_EACH_PROCESSOR static bool is_opaque(const Query *query, uint32_t ray, const struct RTCHit *found) {
    Hit hit = to_hit(query->scene, found);
    return !(flags_of(query->scene, hit) & INSTANCE_ALPHA) ||
           hit_passes_alpha(query->scene, hit, query->rays[ray].alpha_seed);
}

FOR_EACH_PROCESSOR static bool is_blocked_by(const Query *query, uint32_t ray, Hit hit) {
    if (is_behind(query->scene, &query->rays[ray], hit))
        return false;
    query->clear[ray] &=
        channels_passing(query->scene, &query->rays[ray], hit, flags_of(query->scene, hit), FEATURE_ALL);
    return !query->clear[ray];
}

static bool casts_shadow(const Query *query, uint32_t ray, const struct RTCHit *found) {
    return is_blocked_by(query, ray, to_hit(query->scene, found));
}

FOR_EACH_PROCESSOR static bool is_not_culled(const Query *query, uint32_t ray, const struct RTCHit *found) {
    return !(flags_of(query->scene, to_hit(query->scene, found)) & query->culled) ||
           !is_back(query->scene, &query->rays[ray], found);
}

FOR_EACH_PROCESSOR void embree_filter_alpha(const struct RTCFilterFunctionNArguments *arguments) {
    filter(arguments, is_opaque);
}

FOR_EACH_PROCESSOR void embree_filter_shadow(const struct RTCFilterFunctionNArguments *arguments) {
    filter(arguments, casts_shadow);
}

static void filter_backs(const struct RTCFilterFunctionNArguments *arguments) {
    filter(arguments, is_not_culled);
}

KERNEL bool cross_shape(const Query *query, const Instance *instance, const struct RTCRay *probe, Crossing *crossing) {
    const Ray *ray = &query->rays[probe->id];
    *crossing = shape_cross(instance, instance->flags, ray->origin, ray->direction);
    return crossing->t > probe->tnear && crossing->t < probe->tfar &&
           !(crossing->back && (instance->flags & query->culled));
}

FOR_EACH_PROCESSOR void embree_intersect_shape(const struct RTCIntersectFunctionNArguments *arguments) {
    const Query *query = (const Query *)arguments->context;
    char *rays = (char *)arguments->rayhit, *hits = rays + arguments->N * sizeof(struct RTCRay);
    FOR_EACH_LANE(lane, valid_lanes(arguments->valid, arguments->N)) {
        struct RTCRay probe = ray_in_lane(rays, arguments->N, lane);
        Crossing crossing;
        if (!cross_shape(query, arguments->geometryUserPtr, &probe, &crossing))
            continue;
        /* Only the side of the normal is ever read. */
        Vec3 normal = vec3_scale(query->rays[probe.id].direction, crossing.back ? 1 : -1);
        struct RTCHit hit = {.Ng_x = normal.x,
                             .Ng_y = normal.y,
                             .Ng_z = normal.z,
                             .u = crossing.uv.x,
                             .v = crossing.uv.y,
                             .primID = crossing.triangle,
                             .geomID = arguments->geomID,
                             .instID = {RTC_INVALID_GEOMETRY_ID}};
        set_far_end(rays, arguments->N, lane, crossing.t);
        write_lane(hits, arguments->N, lane, &hit, HIT_SIZE);
    }
}

FOR_EACH_PROCESSOR void embree_occlude_by_shape(const struct RTCOccludedFunctionNArguments *arguments) {
    const Query *query = (const Query *)arguments->context;
    FOR_EACH_LANE(lane, valid_lanes(arguments->valid, arguments->N)) {
        struct RTCRay probe = ray_in_lane(arguments->ray, arguments->N, lane);
        Crossing crossing;
        if (cross_shape(query, arguments->geometryUserPtr, &probe, &crossing) &&
            is_blocked_by(query, probe.id, hit_at(arguments->geomID, crossing.triangle, crossing.uv)))
            set_far_end(arguments->ray, arguments->N, lane, -INFINITY);
    }
}

/* ---- Calls ---- */

#if FLUENCE_EMBREE_VERSION >= 4
static struct RTCIntersectArguments intersect_arguments(Query *query, bool is_coherent) {
    struct RTCIntersectArguments arguments;
    rtcInitRayQueryContext(&query->context);
    rtcInitIntersectArguments(&arguments);
    arguments.context = &query->context;
    arguments.filter = query->culled ? filter_backs : NULL;
    arguments.flags = (query->culled ? RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER : 0) |
                      (is_coherent ? RTC_RAY_QUERY_FLAG_COHERENT : 0);
    return arguments;
}

static void intersect_one(RTCScene scene, Query *query, struct RTCRayHit *found) {
    struct RTCIntersectArguments arguments = intersect_arguments(query, false);
    rtcIntersect1(scene, found, &arguments);
}

static void intersect_many(RTCScene scene, Query *query, const int *valid, bool is_coherent,
                           struct RTCRayHit16 *found) {
    struct RTCIntersectArguments arguments = intersect_arguments(query, is_coherent);
    rtcIntersect16(valid, scene, found, &arguments);
}

static void occlude_many(RTCScene scene, Query *query, const int *valid, struct RTCRay16 *probes) {
    struct RTCOccludedArguments arguments;
    rtcInitRayQueryContext(&query->context);
    rtcInitOccludedArguments(&arguments);
    arguments.context = &query->context;
    rtcOccluded16(valid, scene, probes, &arguments);
}
#else
static RayContext *context_of(Query *query, bool is_coherent) {
    rtcInitIntersectContext(&query->context);
    query->context.filter = query->culled ? filter_backs : NULL;
    query->context.flags = is_coherent ? RTC_INTERSECT_CONTEXT_FLAG_COHERENT : RTC_INTERSECT_CONTEXT_FLAG_NONE;
    return &query->context;
}

static void intersect_one(RTCScene scene, Query *query, struct RTCRayHit *found) {
    rtcIntersect1(scene, context_of(query, false), found);
}

static void intersect_many(RTCScene scene, Query *query, const int *valid, bool is_coherent,
                           struct RTCRayHit16 *found) {
    rtcIntersect16(valid, scene, context_of(query, is_coherent), found);
}

static void occlude_many(RTCScene scene, Query *query, const int *valid, struct RTCRay16 *probes) {
    rtcOccluded16(valid, scene, context_of(query, false), probes);
}
#endif

/* ---- Queries ---- */

KERNEL struct RTCRay to_probe(const Ray *ray, uint32_t id, float from, float to) {
    return (struct RTCRay){
        ray->origin.x, ray->origin.y, ray->origin.z, from, ray->direction.x, ray->direction.y, ray->direction.z, 0, to,
        .mask = ~0u,   .id = id};
}

KERNEL LibraryHit to_library_hit(const KernelScene *scene, const Ray *ray, struct RTCHit found, float t) {
    Hit hit = to_hit(scene, &found);
    uint32_t flags = flags_of(scene, hit);
    return (LibraryHit){hit, t, flags && is_back(scene, ray, &found) ? flags : 0};
}

FOR_EACH_PROCESSOR static LibraryHit nearest_face(const Embree *embree, const Ray *ray, const LibrarySearch *search) {
    Query query = {.scene = embree->scene, .rays = ray, .culled = search->culled};
    struct RTCRayHit found = {to_probe(ray, 0, search->from, search->to),
                              {.geomID = RTC_INVALID_GEOMETRY_ID, .instID = {RTC_INVALID_GEOMETRY_ID}}};
    intersect_one(embree->world, &query, &found);
    return to_library_hit(embree->scene, ray, found.hit, found.ray.tfar);
}

/* `found` is the nearest face of the whole ray, which is nearly always the answer. */
KERNEL Hit finish_search(const Embree *embree, const Ray *ray, LibraryHit found) {
    for (LibrarySearch search = library_search_begin(ray);; found = nearest_face(embree, ray, &search)) {
        if (found.hit.instance != NO_INDEX && is_behind(embree->scene, ray, found.hit))
            search.from = float_max(nextafterf(float_max(found.t, search.from), INFINITY), FLT_MIN);
        else if (!library_search_accept(&search, ray, found))
            return search.hit;
    }
}

FOR_EACH_PROCESSOR Hit embree_closest(const Embree *embree, const Ray *ray) {
    LibrarySearch whole = library_search_begin(ray);
    return finish_search(embree, ray, nearest_face(embree, ray, &whole));
}

KERNEL void fill_probes(const Packet *packet, struct RTCRay16 *probes, int valid[PACKET_SIZE]) {
    *probes = (struct RTCRay16){0};
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++)
        valid[lane] = -(int)(packet->lanes >> lane & 1);
    FOR_EACH_LANE(lane, packet->lanes) {
        struct RTCRay probe = to_probe(&packet->rays[lane], lane, 0, packet->rays[lane].t_max);
        write_lane(probes, PACKET_SIZE, lane, &probe, sizeof probe);
    }
}

/* Embree has read only its own copy of them. Asked for together, a packet's misses of the cache overlap. */
KERNEL void prefetch_corners(const KernelScene *scene, Hit hit) {
    if (hit.instance == NO_INDEX || (flags_of(scene, hit) & INSTANCE_SHAPE))
        return;
    Triangle corners = scene->geometry.triangles[hit.triangle];
    __builtin_prefetch(&scene->geometry.vertices[corners.a]);
    __builtin_prefetch(&scene->geometry.vertices[corners.b]);
    __builtin_prefetch(&scene->geometry.vertices[corners.c]);
}

FOR_EACH_PROCESSOR void embree_closest_of_packet(const Embree *embree, const Packet *packet, Hit hits[PACKET_SIZE]) {
    bool from_camera = packet->rays[highest_bit(packet->lanes)].from_camera;
    Query query = {.scene = embree->scene, .rays = packet->rays};
    alignas(64) int valid[PACKET_SIZE];
    struct RTCRayHit16 found;
    fill_probes(packet, &found.ray, valid);
    memset(&found.hit, UINT8_MAX, sizeof found.hit); /* No geometry, and no instance. */
    intersect_many(embree->world, &query, valid, from_camera, &found);
    LibraryHit nearest[PACKET_SIZE];
    FOR_EACH_LANE(lane, packet->lanes) {
        nearest[lane] = to_library_hit(embree->scene, &packet->rays[lane], hit_in_lane(&found.hit, PACKET_SIZE, lane),
                                       found.ray.tfar[lane]);
        prefetch_corners(embree->scene, nearest[lane].hit);
    }
    FOR_EACH_LANE(lane, packet->lanes)
        hits[lane] = finish_search(embree, &packet->rays[lane], nearest[lane]);
}

FOR_EACH_PROCESSOR void embree_shadows_of_packet(const Embree *embree, const Packet *packet,
                                                 uint32_t clear[PACKET_SIZE]) {
    Query query = {.scene = embree->scene, .rays = packet->rays, .clear = clear};
    alignas(64) int valid[PACKET_SIZE];
    struct RTCRay16 probes;
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++)
        clear[lane] = ALL_CHANNELS;
    fill_probes(packet, &probes, valid);
    occlude_many(embree->world, &query, valid, &probes);
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++)
        clear[lane] = probes.tfar[lane] < 0 ? 0 : clear[lane];
}
