/* OptiX's acceleration structures: a compacted GAS for each mesh and one for all shapes, under one IAS. */
#include "device/optix/state.h"

/* Structures are built in groups of about this size, and each group is compacted after one wait for the GPU. */
#define GROUP_BYTES ((size_t)64 << 20)
#define WHAT "OptiX's acceleration structure"

typedef struct Structure {
    OptixBuildInput input;
    OptixAccelBufferSizes sizes;
    OptixTraversableHandle handle;
} Structure;

typedef struct Builder {
    OptixTracer *optix;
    const Geometry *geometry;
    GpuScene *scene;
    Report *report;
    Arena host;
    GpuArena inputs;
    CUdeviceptr vertices, boxes; /* Build inputs point at these. */
    Structure *structures;       /* Shared meshes, then baked instances in order, then the shapes. */
    uint32_t structure_count;
} Builder;

static const OptixAccelBuildOptions build_options = {.buildFlags = OPTIX_BUILD_FLAG_ALLOW_COMPACTION |
                                                                   OPTIX_BUILD_FLAG_PREFER_FAST_TRACE,
                                                     .operation = OPTIX_BUILD_OPERATION_BUILD};
/* Instances turn any-hit off where they need none. */
static const unsigned geometry_flags = OPTIX_GEOMETRY_FLAG_NONE;

static size_t aligned(size_t bytes) {
    return (bytes + OPTIX_ACCEL_BUFFER_BYTE_ALIGNMENT - 1) / OPTIX_ACCEL_BUFFER_BYTE_ALIGNMENT *
           OPTIX_ACCEL_BUFFER_BYTE_ALIGNMENT;
}

static bool compact_group(Builder *builder, Structure *group, size_t count, const uint64_t *sizes_on_gpu) {
    uint64_t *sizes = ARENA_NEW(&builder->host, uint64_t, count, builder->report);
    if (!sizes || !cuda_check(cudaMemcpy(sizes, sizes_on_gpu, count * sizeof *sizes, cudaMemcpyDeviceToHost),
                              "building " WHAT, builder->report))
        return false;
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += aligned(sizes[i]);

    char *memory = gpu_allocate(&builder->scene->memory[LAYER_GEOMETRY], total, WHAT, builder->report);
    bool ok = memory != NULL;
    for (size_t i = 0; ok && i < count; memory += aligned(sizes[i++]))
        ok = optix_check(builder->optix,
                         optixAccelCompact(builder->optix->context, NULL, group[i].handle, device_address(memory),
                                           sizes[i], &group[i].handle),
                         "compacting", builder->report);
    return ok && cuda_check(cudaStreamSynchronize(NULL), "compacting " WHAT, builder->report);
}

static bool build_group(Builder *builder, Structure *group, size_t count, size_t output_bytes, size_t scratch_bytes) {
    GpuArena loose = {.budget = builder->inputs.budget}, working = loose;
    char *output = gpu_allocate(&loose, output_bytes + count * sizeof(uint64_t), WHAT, builder->report);
    char *scratch = gpu_allocate(&working, scratch_bytes, WHAT, builder->report);
    bool ok = output && scratch;
    uint64_t *sizes = ok ? (uint64_t *)(output + output_bytes) : NULL;
    /* For compute-sanitizer, which does not see OptiX's builder write them. */
    ok = ok && cuda_check(cudaMemset(sizes, 0, count * sizeof *sizes), "building " WHAT, builder->report);
    for (size_t i = 0; ok && i < count; output += aligned(group[i++].sizes.outputSizeInBytes)) {
        OptixAccelEmitDesc size = {device_address(sizes + i), OPTIX_PROPERTY_TYPE_COMPACTED_SIZE};
        ok = optix_check(builder->optix,
                         optixAccelBuild(builder->optix->context, NULL, &build_options, &group[i].input, 1,
                                         device_address(scratch), scratch_bytes, device_address(output),
                                         group[i].sizes.outputSizeInBytes, &group[i].handle, &size, 1),
                         "building", builder->report);
    }
    ok = ok && cuda_check(cudaStreamSynchronize(NULL), "building " WHAT, builder->report);
    gpu_release(&working);
    ok = ok && compact_group(builder, group, count, sizes);
    gpu_release(&loose);
    return ok;
}

static bool build_structures(Builder *builder, Structure *structures, size_t count) {
    size_t first = 0, output_bytes = 0, scratch_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        OptixAccelBufferSizes *sizes = &structures[i].sizes;
        if (!optix_check(
                builder->optix,
                optixAccelComputeMemoryUsage(builder->optix->context, &build_options, &structures[i].input, 1, sizes),
                "planning a build", builder->report))
            return false;
        output_bytes += aligned(sizes->outputSizeInBytes);
        scratch_bytes = sizes->tempSizeInBytes > scratch_bytes ? sizes->tempSizeInBytes : scratch_bytes;
        if (output_bytes < GROUP_BYTES && i + 1 < count)
            continue;
        if (!build_group(builder, structures + first, i + 1 - first, output_bytes, scratch_bytes))
            return false;
        first = i + 1;
        output_bytes = scratch_bytes = 0;
    }
    return true;
}

static void add_mesh(Builder *builder, TriangleRange range) {
    builder->structures[builder->structure_count++].input = (OptixBuildInput){
        .type = OPTIX_BUILD_INPUT_TYPE_TRIANGLES,
        .triangleArray = {.vertexBuffers = &builder->vertices,
                          .numVertices = builder->geometry->vertex_count,
                          .vertexFormat = OPTIX_VERTEX_FORMAT_FLOAT3,
                          .vertexStrideInBytes = sizeof(Vertex),
                          .indexBuffer = device_address(builder->scene->kernel.geometry.triangles + range.first),
                          .numIndexTriplets = range.count,
                          .indexFormat = OPTIX_INDICES_FORMAT_UNSIGNED_INT3,
                          .indexStrideInBytes = sizeof(Triangle),
                          .flags = &geometry_flags,
                          .numSbtRecords = 1}};
}

static bool add_shapes(Builder *builder) {
    const Geometry *geometry = builder->geometry;
    OptixAabb *boxes = ARENA_NEW(&builder->host, OptixAabb, geometry->instance_count, builder->report);
    uint32_t *owners = ARENA_NEW(&builder->host, uint32_t, geometry->instance_count, builder->report);
    if (!boxes || !owners)
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < geometry->instance_count; i++) {
        if (!(geometry->instances[i].flags & INSTANCE_SHAPE))
            continue;
        Vec3 low, high;
        shape_bounds(&geometry->instances[i], &low, &high);
        boxes[count] = (OptixAabb){low.x, low.y, low.z, high.x, high.y, high.z};
        owners[count++] = i;
    }
    builder->boxes = device_address(gpu_upload(&builder->inputs, boxes, count * sizeof *boxes, WHAT, builder->report));
    builder->optix->shape_instances =
        gpu_upload(&builder->scene->memory[LAYER_GEOMETRY], owners, count * sizeof *owners, WHAT, builder->report);
    builder->structures[builder->structure_count++].input = (OptixBuildInput){
        .type = OPTIX_BUILD_INPUT_TYPE_CUSTOM_PRIMITIVES,
        .customPrimitiveArray = {
            .aabbBuffers = &builder->boxes, .numPrimitives = count, .flags = &geometry_flags, .numSbtRecords = 1}};
    return builder->boxes && builder->optix->shape_instances;
}

static bool has_own_structure(const Instance *instance) {
    return (instance->flags & INSTANCE_BAKED) && instance->triangle_count;
}

static OptixInstance make_instance(OptixTraversableHandle handle, uint32_t id, uint32_t hit_group, bool see_through) {
    return (OptixInstance){.transform = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0},
                           .instanceId = id,
                           .sbtOffset = hit_group,
                           .visibilityMask = 0xff,
                           .flags = see_through ? OPTIX_INSTANCE_FLAG_NONE : OPTIX_INSTANCE_FLAG_DISABLE_ANYHIT,
                           .traversableHandle = handle};
}

static bool build_world(Builder *builder) {
    const Geometry *geometry = builder->geometry;
    OptixInstance *instances = ARENA_NEW(&builder->host, OptixInstance, geometry->instance_count, builder->report);
    if (!instances)
        return false;
    uint32_t count = 0, next = geometry->shared_mesh_count;
    for (uint32_t i = 0; i < geometry->instance_count; i++) {
        const Instance *instance = &geometry->instances[i];
        if (!has_own_structure(instance) && !(instance->flags & INSTANCE_SHARED))
            continue;
        const Structure *mesh = &builder->structures[has_own_structure(instance) ? next++ : instance->shared_mesh];
        instances[count] = make_instance(mesh->handle, i, HIT_GROUP_TRIANGLES, instance->flags & INSTANCE_SEE_THROUGH);
        memcpy(instances[count++].transform, &instance->to_world, sizeof instance->to_world);
    }
    if (next < builder->structure_count)
        instances[count++] = make_instance(builder->structures[next].handle, 0, HIT_GROUP_SHAPES,
                                           builder->scene->kernel.features & FEATURE_PANES);

    /* Rays miss a null handle. */
    builder->optix->world = 0;
    if (count == 0)
        return true;
    const void *copy = gpu_upload(&builder->inputs, instances, count * sizeof *instances, WHAT, builder->report);
    Structure world = {.input = {.type = OPTIX_BUILD_INPUT_TYPE_INSTANCES,
                                 .instanceArray = {.instances = device_address(copy), .numInstances = count}}};
    bool ok = copy && build_structures(builder, &world, 1);
    builder->optix->world = world.handle;
    return ok;
}

bool optix_load(OptixTracer *optix, const Geometry *geometry, GpuScene *scene, Report *report) {
    Builder builder = {optix,
                       geometry,
                       scene,
                       report,
                       .inputs.budget = scene->memory->budget,
                       .vertices = device_address(scene->kernel.geometry.vertices)};
    size_t most = (size_t)geometry->shared_mesh_count + 1;
    for (uint32_t i = 0; i < geometry->instance_count; i++)
        most += has_own_structure(&geometry->instances[i]);
    builder.structures = ARENA_NEW(&builder.host, Structure, most, report);

    bool ok = builder.structures != NULL;
    for (uint32_t i = 0; ok && i < geometry->shared_mesh_count; i++)
        add_mesh(&builder, geometry->shared_meshes[i]);
    for (const Instance *instance = geometry->instances;
         ok && instance < geometry->instances + geometry->instance_count; instance++)
        if (has_own_structure(instance))
            add_mesh(&builder, (TriangleRange){instance->first_triangle, instance->triangle_count});
    ok = ok && (!(scene->kernel.features & FEATURE_SHAPES) || add_shapes(&builder)) &&
         build_structures(&builder, builder.structures, builder.structure_count) && build_world(&builder);
    gpu_release(&builder.inputs);
    arena_release(&builder.host);
    return ok;
}
