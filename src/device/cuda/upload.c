#include "device/cuda/upload.h"

#include "base/threads.h"
#include "bvh/bvh.h"
#include "device/carver.h"

/* An array to copy, given by the pointer that will be redirected to the copy. */
typedef struct Array {
    void *pointer;
    size_t bytes;
} Array;

#define ARRAY(pointer, count) ((Array){(void *)&(pointer), (pointer) ? (count) * sizeof *(pointer) : 0})

typedef struct ArrayList {
    const Array *arrays;
    size_t count;
} ArrayList;

#define LIST(arrays) ((ArrayList){arrays, sizeof(arrays) / sizeof *(arrays)})

typedef struct BvhJob {
    const Geometry *geometry;
    uint32_t threads;
    Report *report;
    Arena arena;
    WideBvh bvh;
    bool built;
} BvhJob;

static size_t arrays_size(ArrayList list) {
    size_t bytes = 0;
    for (size_t i = 0; i < list.count; i++)
        bytes += carved_size(list.arrays[i].bytes);
    return bytes;
}

/* Redirects pointers within `kernel` to the copies that `before` has. */
static void keep_arrays(ArrayList list, const KernelScene *kernel, const KernelScene *before) {
    for (size_t i = 0; i < list.count; i++) {
        ptrdiff_t offset = (const char *)list.arrays[i].pointer - (const char *)kernel;
        memcpy(list.arrays[i].pointer, (const char *)before + offset, sizeof(void *));
    }
}

static bool upload_arrays(GpuArena *arena, ArrayList list, const char *what, Report *report) {
    const Array *arrays = list.arrays;
    char *memory = gpu_allocate(arena, arrays_size(list), what, report);
    for (size_t i = 0; memory && i < list.count; i++) {
        const void *source = NULL, *copy = arrays[i].bytes ? memory : NULL;
        memcpy(&source, arrays[i].pointer, sizeof source);
        if (!cuda_check(cudaMemcpy(memory, source, arrays[i].bytes, cudaMemcpyHostToDevice), "uploading", report))
            return false;
        memcpy(arrays[i].pointer, &copy, sizeof copy);
        memory += carved_size(arrays[i].bytes);
    }
    return memory != NULL;
}

static bool bind_materials(GpuScene *gpu, const PreparedScene *scene, Arena *scratch, Report *report) {
    Material *materials = ARENA_NEW(scratch, Material, scene->kernel.material_count, report);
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
    return upload_arrays(&gpu->memory[LAYER_GEOMETRY], LIST(arrays), "the scene's BVH", report);
}

bool gpu_scene_upload(GpuScene *gpu, const PreparedScene *scene, SceneLayer first, bool wide, uint32_t threads,
                      Report *report) {
    const KernelScene before = gpu->kernel;
    gpu->kernel = scene->kernel;
    gpu->textures.memory.budget = gpu->memory->budget;
    KernelScene *kernel = &gpu->kernel;
    Geometry *geometry = &kernel->geometry;
    LightTree *tree = &kernel->light_tree;
    Environment *sky = &kernel->environment;
    geometry->shared_meshes = NULL; /* Only builders read it. */
    Array look_arrays[] = {ARRAY(kernel->albedo, 1)};
    Array sky_arrays[] = {
        ARRAY(sky->texels, (size_t)sky->width * sky->height),
        ARRAY(sky->rows.starts, distribution_size(sky->height, 1)),
        ARRAY(sky->rows.guides, distribution_size(sky->height, 1)),
        ARRAY(sky->columns.starts, distribution_size(sky->width, sky->height)),
        ARRAY(sky->columns.guides, distribution_size(sky->width, sky->height)),
    };
    Array geometry_arrays[] = {
        ARRAY(geometry->vertices, geometry->vertex_count),    ARRAY(geometry->extras, geometry->vertex_count),
        ARRAY(geometry->triangles, geometry->triangle_count), ARRAY(geometry->instances, geometry->instance_count),
        ARRAY(kernel->materials, kernel->material_count), /* They record which solids overlap. */
    };
    Array light_arrays[] = {
        ARRAY(tree->lights, tree->light_count),
        ARRAY(tree->roots, tree->root_count),
        ARRAY(tree->nodes, tree->node_count),
        ARRAY(tree->parents, tree->node_count),
        ARRAY(tree->powers.starts, distribution_size(tree->light_count, tree->power_root_count)),
        ARRAY(tree->powers.guides, distribution_size(tree->light_count, tree->power_root_count)),
        ARRAY(kernel->lamps, kernel->lamp_count),
    };
    const ArrayList lists[LAYER_COUNT] = {LIST(look_arrays), LIST(geometry_arrays), LIST(light_arrays)};
    for (SceneLayer layer = 0; layer < first; layer++)
        keep_arrays(lists[layer], kernel, &before);
    bool keeps_sky = first > LAYER_LOOK || (scene->sky_id && scene->sky_id == gpu->sky_id);
    if (keeps_sky) {
        keep_arrays(LIST(sky_arrays), kernel, &before);
    } else {
        gpu_release(&gpu->sky_memory);
        gpu->sky_id = 0;
    }

    bool builds = wide && first <= LAYER_GEOMETRY;
    size_t bytes = (first == LAYER_LOOK ? gpu_textures_size(scene) : 0) +
                   (keeps_sky ? 0 : arrays_size(LIST(sky_arrays))) +
                   (builds ? geometry->triangle_count * sizeof(WidePrimitive) : 0);
    for (SceneLayer layer = first; layer < LAYER_COUNT; layer++)
        bytes += arrays_size(lists[layer]);
    if (!gpu_require(gpu->memory->budget, bytes, "the scene", report))
        return false;

    BvhJob job = {.geometry = &scene->kernel.geometry, .threads = threads, .report = report};
    BackgroundJob building = {0};
    if (builds)
        background_start(&building, build_bvh, &job);
    bool ok = keeps_sky || upload_arrays(&gpu->sky_memory, LIST(sky_arrays), "the sky", report);
    gpu->sky_id = ok ? scene->sky_id : 0;
    ok = ok && (first > LAYER_LOOK || gpu_textures_upload(&gpu->textures, scene, report)) &&
         (first > LAYER_GEOMETRY || bind_materials(gpu, scene, &job.arena, report));
    for (SceneLayer layer = first; ok && layer < LAYER_COUNT; layer++)
        ok = upload_arrays(&gpu->memory[layer], lists[layer], "the scene", report);
    background_wait(&building);
    ok = ok && (!builds || (job.built && upload_bvh(gpu, job.bvh, report)));
    arena_release(&job.arena);
    return ok;
}

void gpu_scene_release(GpuScene *gpu, SceneLayer first) {
    if (first == LAYER_LOOK)
        gpu_textures_release(&gpu->textures);
    for (SceneLayer layer = first; layer < LAYER_COUNT; layer++)
        gpu_release(&gpu->memory[layer]);
}
