// The OptiX programs: a shim between OptiX's queries and the kernel's rules for rays.
#include "device/cuda/queue.cuh"
#include "device/library_tracer.h"
#include "device/optix/parameters.h"
#include "kernel/shadow.h"

#include <optix.h>

extern "C" __constant__ OptixParameters parameters;
__constant__ OptixParameters parameters;

// The payload's words:
// - For any-hit: 0 the alpha seed, 1 the culled flags, 2 a shadow ray's clear channels and CROSSES_PANES.
// - From a closest hit: 0 u, 1 v, 2 the triangle, 3 the instance, 4 t, 5 the flags if it is a back.
// A miss writes nothing, so word 3 goes in as NO_INDEX.

constexpr uint32_t CROSSES_PANES = ALL_CHANNELS + 1;

static __device__ float3 to_float3(Vec3 v) {
    return make_float3(v.x, v.y, v.z);
}

static __device__ Vec3 to_vec3(float3 v) {
    return vec3(v.x, v.y, v.z);
}

static __device__ const Instance &instance_at(uint32_t index) {
    return parameters.wavefront.scene.geometry.instances[index];
}

static __device__ Hit current_hit() {
    if (!optixIsTriangleHit())
        return hit_at(parameters.shape_instances[optixGetPrimitiveIndex()], optixGetAttribute_2(),
                      vec2(__uint_as_float(optixGetAttribute_0()), __uint_as_float(optixGetAttribute_1())));
    float2 uv = optixGetTriangleBarycentrics();
    uint32_t instance = optixGetInstanceId();
    return hit_at(instance, instance_at(instance).first_triangle + optixGetPrimitiveIndex(), vec2(uv.x, uv.y));
}

// A shape's hit kind says whether it is a back.
static __device__ bool current_is_back() {
    return optixIsTriangleHit() ? optixIsTriangleBackFaceHit() : optixGetHitKind() != 0;
}

static __device__ LibraryHit nearest_face(const Ray &ray, const LibrarySearch &search) {
    uint32_t u = ray.alpha_seed, v = search.culled, triangle = 0, instance = NO_INDEX, t = 0, back_flags = 0;
    optixTrace(parameters.world, to_float3(ray.origin), to_float3(ray.direction), search.from, search.to, 0.0f, 0xff,
               search.culled ? OPTIX_RAY_FLAG_ENFORCE_ANYHIT : OPTIX_RAY_FLAG_NONE, 0, 1, 0, u, v, triangle, instance,
               t, back_flags);
    return LibraryHit{hit_at(instance, triangle, vec2(__uint_as_float(u), __uint_as_float(v))), __uint_as_float(t),
                      back_flags};
}

static __device__ Hit closest_hit(const Ray &ray) {
    LibrarySearch search = library_search_begin(&ray);
    while (library_search_accept(&search, &ray, nearest_face(ray, search))) {
    }
    return search.hit;
}

static __device__ uint32_t clear_channels(const Ray &ray) {
    uint32_t seed = ray.alpha_seed, culled = 0, state = ALL_CHANNELS | (ray.crosses_panes ? CROSSES_PANES : 0);
    optixTraverse(parameters.world, to_float3(ray.origin), to_float3(ray.direction), 0.0f, ray.t_max, 0.0f, 0xff,
                  OPTIX_RAY_FLAG_TERMINATE_ON_FIRST_HIT, 0, 1, 0, seed, culled, state);
    return optixHitObjectIsHit() ? 0 : state & ALL_CHANNELS;
}

extern "C" __global__ void __raygen__trace() {
    trace_one(parameters.wavefront, optixGetLaunchIndex().x, [](Ray *ray, bool shadow) {
        if (!shadow)
            return closest_hit(*ray);
        ray->clear = clear_channels(*ray);
        return hit_none();
    });
}

extern "C" __global__ void __miss__nothing() {
}

extern "C" __global__ void __closesthit__record() {
    Hit hit = current_hit();
    optixSetPayload_0(__float_as_uint(hit.u));
    optixSetPayload_1(__float_as_uint(hit.v));
    optixSetPayload_2(hit.triangle);
    optixSetPayload_3(hit.instance);
    optixSetPayload_4(__float_as_uint(optixGetRayTmax()));
    optixSetPayload_5(current_is_back() ? instance_at(hit.instance).flags : 0);
}

static __device__ bool stops_shadow_ray(Hit hit, uint32_t flags) {
    uint32_t state = optixGetPayload_2();
    Ray ray = {};
    ray.direction = to_vec3(optixGetWorldRayDirection());
    ray.alpha_seed = optixGetPayload_0();
    ray.crosses_panes = state & CROSSES_PANES;
    state &= CROSSES_PANES | channels_passing(&parameters.wavefront.scene, &ray, hit, flags, FEATURE_ALL);
    optixSetPayload_2(state);
    return !(state & ALL_CHANNELS);
}

static __device__ bool stops_path(Hit hit, uint32_t flags) {
    return !((flags & optixGetPayload_1()) && current_is_back()) &&
           (!(flags & INSTANCE_ALPHA) || hit_passes_alpha(&parameters.wavefront.scene, hit, optixGetPayload_0()));
}

extern "C" __global__ void __anyhit__filter() {
    Hit hit = current_hit();
    uint32_t flags = instance_at(hit.instance).flags;
    bool shadow = optixGetRayFlags() & OPTIX_RAY_FLAG_TERMINATE_ON_FIRST_HIT;
    if (!(shadow ? stops_shadow_ray(hit, flags) : stops_path(hit, flags)))
        optixIgnoreIntersection();
}

extern "C" __global__ void __intersection__shape() {
    const Instance &instance = instance_at(parameters.shape_instances[optixGetPrimitiveIndex()]);
    Crossing crossing =
        shape_cross(&instance, instance.flags, to_vec3(optixGetWorldRayOrigin()), to_vec3(optixGetWorldRayDirection()));
    if (crossing.t > 0.0f)
        optixReportIntersection(crossing.t, crossing.back, __float_as_uint(crossing.uv.x),
                                __float_as_uint(crossing.uv.y), crossing.triangle);
}
