/* Starting OptiX, linking the programs and launching them. */
#include "device/optix/state.h"

#include <optix_function_table_definition.h>
#include <stdio.h>
#include <stdlib.h>

/* programs.cu as PTX, embedded by the build. */
extern const char optix_programs[];

enum {
    LOG_ERRORS = 2,
    LOG_WARNINGS = 3
};

typedef struct Record {
    alignas(OPTIX_SBT_RECORD_ALIGNMENT) char header[OPTIX_SBT_RECORD_HEADER_SIZE];
} Record;

bool optix_check(OptixTracer *optix, OptixResult result, const char *doing, Report *report) {
    bool ok = true;
    pthread_mutex_lock(&optix->lock);
    if (result != OPTIX_SUCCESS)
        ok = report_fail(report, "OptiX failed while %s: %s. %s", doing, optixGetErrorString(result), optix->complaint);
    else if (optix->validate && optix->complaint[0])
        ok = report_fail(report, "OptiX validation, while %s: %s", doing, optix->complaint);
    optix->complaint[0] = '\0';
    pthread_mutex_unlock(&optix->lock);
    return ok;
}

static void keep_complaint(unsigned level, const char *tag, const char *message, void *user) {
    (void)level;
    OptixTracer *optix = user;
    pthread_mutex_lock(&optix->lock);
    if (!optix->complaint[0])
        snprintf(optix->complaint, sizeof optix->complaint, "%s: %s", tag, message);
    pthread_mutex_unlock(&optix->lock);
}

static OptixResult library_result;

/* Once, since it rewrites the table of functions that every renderer calls through. */
static void load_library(void) {
    library_result = optixInit();
}

OptixTracer *optix_open(bool validate, char problem[DEVICE_PROBLEM_SIZE]) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_library);
    OptixResult result = library_result;
    if (result != OPTIX_SUCCESS) {
        snprintf(
            problem, DEVICE_PROBLEM_SIZE,
            result == OPTIX_ERROR_LIBRARY_NOT_FOUND
                ? "OptiX %d.%d needs the driver's libnvoptix.so.1; in a container, set NVIDIA_DRIVER_CAPABILITIES=all"
                : "the driver does not support OptiX %d.%d; update it, or build with older headers",
            OPTIX_VERSION / 10000, OPTIX_VERSION / 100 % 100);
        return NULL;
    }
    OptixTracer *optix = malloc(sizeof *optix);
    if (optix)
        *optix = (OptixTracer){.lock = PTHREAD_MUTEX_INITIALIZER};
    OptixDeviceContextOptions options = {.logCallbackFunction = keep_complaint,
                                         .logCallbackData = optix,
                                         .logCallbackLevel = validate ? LOG_WARNINGS : LOG_ERRORS,
                                         .validationMode = validate ? OPTIX_DEVICE_CONTEXT_VALIDATION_MODE_ALL
                                                                    : OPTIX_DEVICE_CONTEXT_VALIDATION_MODE_OFF};
    result = optix ? optixDeviceContextCreate(NULL, &options, &optix->context) : OPTIX_ERROR_HOST_OUT_OF_MEMORY;
    if (result != OPTIX_SUCCESS) {
        snprintf(problem, DEVICE_PROBLEM_SIZE, "OptiX did not start: %s", optixGetErrorString(result));
        free(optix);
        return NULL;
    }
    optix->validate = validate;
    optix->complaint[0] = '\0';
    return optix;
}

void optix_close(OptixTracer *optix) {
    if (!optix)
        return;
    optixDeviceContextDestroy(optix->context); /* And all that was made in it. */
    gpu_release(&optix->table_memory);
    free(optix);
}

bool optix_has_ray_tracing_cores(const OptixTracer *optix) {
    unsigned version = 0;
    optixDeviceContextGetProperty(optix->context, OPTIX_DEVICE_PROPERTY_RTCORE_VERSION, &version, sizeof version);
    return version > 0;
}

static OptixResult create_groups(OptixTracer *optix) {
    OptixModule module = optix->module;
    OptixProgramGroupDesc meshes = {.kind = OPTIX_PROGRAM_GROUP_KIND_HITGROUP,
                                    .hitgroup = {module, "__closesthit__record", module, "__anyhit__filter"}};
    OptixProgramGroupDesc groups[GROUP_COUNT] = {
        [HIT_GROUP_TRIANGLES] = meshes,
        [HIT_GROUP_SHAPES] = meshes,
        [GROUP_RAY_GENERATION] = {.kind = OPTIX_PROGRAM_GROUP_KIND_RAYGEN, .raygen = {module, "__raygen__trace"}},
        [GROUP_MISS] = {.kind = OPTIX_PROGRAM_GROUP_KIND_MISS, .miss = {module, "__miss__nothing"}},
    };
    groups[HIT_GROUP_SHAPES].hitgroup.moduleIS = module;
    groups[HIT_GROUP_SHAPES].hitgroup.entryFunctionNameIS = "__intersection__shape";
    return optixProgramGroupCreate(optix->context, groups, GROUP_COUNT, &(OptixProgramGroupOptions){0}, NULL, NULL,
                                   optix->groups);
}

static bool create_table(OptixTracer *optix, Report *report) {
    Record records[GROUP_COUNT];
    for (int i = 0; i < GROUP_COUNT; i++)
        if (!optix_check(optix, optixSbtRecordPackHeader(optix->groups[i], &records[i]), "packing a record", report))
            return false;
    const Record *table = gpu_upload(&optix->table_memory, records, sizeof records, "OptiX's table", report);
    if (!table)
        return false;
    optix->table = (OptixShaderBindingTable){.raygenRecord = device_address(table + GROUP_RAY_GENERATION),
                                             .missRecordBase = device_address(table + GROUP_MISS),
                                             .missRecordStrideInBytes = sizeof(Record),
                                             .missRecordCount = 1,
                                             .hitgroupRecordBase = device_address(table),
                                             .hitgroupRecordStrideInBytes = sizeof(Record),
                                             .hitgroupRecordCount = HIT_GROUP_COUNT};
    return true;
}

bool optix_build_pipeline(OptixTracer *optix, GpuBudget *budget, Report *report) {
    optix->table_memory.budget = budget;
    OptixPipelineCompileOptions options = {
        .traversableGraphFlags = OPTIX_TRAVERSABLE_GRAPH_FLAG_ALLOW_SINGLE_LEVEL_INSTANCING,
        .numPayloadValues = PAYLOAD_WORDS,
        .numAttributeValues = ATTRIBUTE_WORDS,
        .pipelineLaunchParamsVariableName = "parameters",
        .usesPrimitiveTypeFlags = (unsigned)(OPTIX_PRIMITIVE_TYPE_FLAGS_TRIANGLE | OPTIX_PRIMITIVE_TYPE_FLAGS_CUSTOM)};
    OptixPipelineLinkOptions linking = {.maxTraceDepth = 1};
    return optix_check(optix,
                       optixModuleCreate(optix->context, &(OptixModuleCompileOptions){0}, &options, optix_programs,
                                         strlen(optix_programs), NULL, NULL, &optix->module),
                       "compiling", report) &&
           optix_check(optix, create_groups(optix), "grouping programs", report) &&
           optix_check(optix,
                       optixPipelineCreate(optix->context, &options, &linking, optix->groups, GROUP_COUNT, NULL, NULL,
                                           &optix->pipeline),
                       "linking", report) &&
           create_table(optix, report);
}

void optix_begin_frame(OptixTracer *optix, const Wavefront wavefronts[2], OptixParameters *room, cudaStream_t stream) {
    OptixParameters parameters[2] = {{wavefronts[0], optix->world, optix->shape_instances},
                                     {wavefronts[1], optix->world, optix->shape_instances}};
    cudaMemcpyAsync(room, parameters, sizeof parameters, cudaMemcpyHostToDevice, stream);
    optix->parameters = room;
}

bool optix_launch(OptixTracer *optix, uint32_t parity, uint32_t most_rays, cudaStream_t stream, Report *report) {
    return optix_check(optix,
                       optixLaunch(optix->pipeline, stream, device_address(optix->parameters + parity),
                                   sizeof(OptixParameters), &optix->table, most_rays, 1, 1),
                       "tracing", report);
}
