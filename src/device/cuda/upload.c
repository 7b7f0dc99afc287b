#include "device/cuda/upload.h"

#include "base/threads.h"
#include "bvh/bvh.h"

enum {
    ARRAY_ALIGNMENT = 256
};

/* An array to copy, given by the pointer that will be redirected to the copy. */
typedef struct Array {
    void *pointer;
    size_t bytes;
} Array;

#define ARRAY(pointer, count) ((Array){(void *)&(pointer), (pointer) ? (count) * sizeof *(pointer) : 0})

typedef struct BvhJob {
    const Geometry *geometry;
    uint32_t threads;
    Report *report;
    Arena arena;
    WideBvh bvh;
    bool built;
} BvhJob;

static size_t padded(size_t bytes) {
    return (bytes + ARRAY_ALIGNMENT - 1) / ARRAY_ALIGNMENT * ARRAY_ALIGNMENT;
}

static size_t arrays_size(const Array *arrays, size_t count) {
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += padded(arrays[i].bytes);
    return bytes;
}

static bool upload_arrays(GpuScene *gpu, const Array *arrays, size_t count, const char *what, Report *report) {
    char *memory = gpu_allocate(&gpu->memory, arrays_size(arrays, count), what, report);
    for (size_t i = 0; memory && i < count; i++) {
        const void *source = NULL, *copy = arrays[i].bytes ? memory : NULL;
        memcpy(&source, arrays[i].pointer, sizeof source);
        if (!cuda_check(cudaMemcpy(memory, source, arrays[i].bytes, cudaMemcpyHostToDevice), "uploading", report))
            return false;
        memcpy(arrays[i].pointer, &copy, sizeof copy);
        memory += padded(arrays[i].bytes);
    }
    return memory != NULL;
}

static bool bind_materials(GpuScene *gpu, const PreparedScene *scene, Report *report) {
    Material *materials = ARENA_NEW(&gpu->host, Material, scene->kernel.material_count, report);
    for (uint32_t i = 0; materials && i < scene->kernel.material_count; i++) {
        materials[i] = scene->kernel.materials[i];
        for (TextureHandle *handle = materials[i].textures; handle < materials[i].textures + SLOT_COUNT; handle++)
            if (handle->texture)
                *handle = gpu->textures.handles[handle->texture - scene->textures];
    }
    gpu->kernel.materials = materials;
    return materials != NULL;
}

static void *build_bvh(void *context) {
    BvhJob *job = context;
    job->built = bvh_build(job->geometry, job->threads, &job->arena, &job->bvh, job->report);
    return NULL;
}

static bool upload_bvh(GpuScene *gpu, WideBvh bvh, Report *report) {
    gpu->bvh = bvh;
    Array arrays[] = {ARRAY(gpu->bvh.nodes, bvh.node_count), ARRAY(gpu->bvh.primitives, bvh.primitive_count)};
    return upload_arrays(gpu, arrays, 2, "the scene's BVH", report);
}

bool gpu_scene_upload(GpuScene *gpu, const PreparedScene *scene, bool wide, uint32_t threads, Report *report) {
    gpu->kernel = scene->kernel;
    gpu->textures.memory.budget = gpu->memory.budget;
    KernelScene *kernel = &gpu->kernel;
    Geometry *geometry = &kernel->geometry;
    LightTree *tree = &kernel->light_tree;
    Environment *sky = &kernel->environment;
    geometry->shared_meshes = NULL; /* Only builders read it. */
    Array arrays[] = {
        ARRAY(geometry->vertices, geometry->vertex_count),
        ARRAY(geometry->extras, geometry->vertex_count),
        ARRAY(geometry->triangles, geometry->triangle_count),
        ARRAY(geometry->instances, geometry->instance_count),
        ARRAY(kernel->materials, kernel->material_count),
        ARRAY(kernel->albedo, 1),
        ARRAY(tree->lights, tree->light_count),
        ARRAY(tree->roots, tree->root_count),
        ARRAY(tree->nodes, tree->node_count),
        ARRAY(tree->parents, tree->node_count),
        ARRAY(tree->powers.starts, distribution_size(tree->light_count, tree->power_root_count)),
        ARRAY(tree->powers.guides, distribution_size(tree->light_count, tree->power_root_count)),
        ARRAY(kernel->lamps, kernel->lamp_count),
        ARRAY(sky->texels, (size_t)sky->width * sky->height),
        ARRAY(sky->rows.starts, distribution_size(sky->height, 1)),
        ARRAY(sky->rows.guides, distribution_size(sky->height, 1)),
        ARRAY(sky->columns.starts, distribution_size(sky->width, sky->height)),
        ARRAY(sky->columns.guides, distribution_size(sky->width, sky->height)),
    };
    size_t count = sizeof arrays / sizeof *arrays;
    size_t least_bvh = wide ? geometry->triangle_count * sizeof(WidePrimitive) : 0;
    if (!gpu_require(gpu->memory.budget, arrays_size(arrays, count) + gpu_textures_size(scene) + least_bvh, "the scene",
                     report))
        return false;

    BvhJob job = {.geometry = &scene->kernel.geometry, .threads = threads, .report = report};
    BackgroundJob building = {0};
    if (wide)
        background_start(&building, build_bvh, &job);
    bool ok = gpu_textures_upload(&gpu->textures, scene, report) && bind_materials(gpu, scene, report) &&
              upload_arrays(gpu, arrays, count, "the scene", report);
    background_wait(&building);
    ok = ok && (!wide || (job.built && upload_bvh(gpu, job.bvh, report)));
    arena_release(&job.arena);
    return ok;
}

void gpu_scene_release(GpuScene *gpu) {
    gpu_textures_release(&gpu->textures);
    gpu_release(&gpu->memory);
    arena_release(&gpu->host);
    *gpu = (GpuScene){.memory.budget = gpu->memory.budget};
}
