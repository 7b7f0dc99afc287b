#include "scene/bounds.h"

#include "base/threads.h"

#include <float.h>

enum {
    VERTEX_GRAIN = 1 << 17,
    /* A mesh past both of these is heavily instanced. */
    MANY_USES = 16,
    MANY_PLACED_VERTICES = 1 << 20,
};

static const Bounds EMPTY = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static Point point_min(Point a, Point b) {
    return (Point){a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z};
}

static Point point_max(Point a, Point b) {
    return (Point){a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z};
}

static Bounds enclose(Bounds a, Bounds b) {
    return (Bounds){point_min(a.min, b.min), point_max(a.max, b.max)};
}

static bool holds(Bounds outer, Bounds inner) {
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.min.z <= inner.min.z &&
           outer.max.x >= inner.max.x && outer.max.y >= inner.max.y && outer.max.z >= inner.max.z;
}

/* A box that many threads grow. */
typedef struct SharedBounds {
    pthread_mutex_t lock;
    Bounds bounds;
} SharedBounds;

static Bounds grow_shared(SharedBounds *shared, Bounds part) {
    pthread_mutex_lock(&shared->lock);
    Bounds whole = shared->bounds = enclose(shared->bounds, part);
    pthread_mutex_unlock(&shared->lock);
    return whole;
}

/* ---- One shape ---- */

typedef struct VertexScan {
    const Vec3 *positions;
    const uint32_t *indices; /* NULL to take the positions in order. */
    Transform transform;
    SharedBounds result;
} VertexScan;

static bool scan_vertices(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    VertexScan *scan = context;
    Bounds bounds = EMPTY;
    for (size_t i = begin; i < end; i++) {
        Vec3 position = scan->positions[scan->indices ? scan->indices[i] : i];
        Point placed = transform_point(&scan->transform, (Point){position.x, position.y, position.z});
        bounds = enclose(bounds, (Bounds){placed, placed});
    }
    grow_shared(&scan->result, bounds);
    return true;
}

static Bounds mesh_bounds(const SceneMesh *mesh, Transform transform, uint32_t threads) {
    /* Some exporters give every primitive the whole model's vertices. */
    size_t corner_count = 3 * (size_t)mesh->triangle_count;
    bool by_index = corner_count < mesh->vertex_count;
    VertexScan scan = {mesh->positions, by_index ? mesh->indices : NULL, transform, {PTHREAD_MUTEX_INITIALIZER, EMPTY}};
    parallel_for(threads, by_index ? corner_count : mesh->vertex_count, VERTEX_GRAIN, scan_vertices, &scan);
    return scan.result.bounds;
}

static Bounds bounds_about(Point center, const double reach[3]) {
    return (Bounds){point_sub(center, point_from_array(reach)), point_add_scaled(center, point_from_array(reach), 1)};
}

static Bounds placed_box(const Transform *t, Bounds box) {
    Point size = point_sub(box.max, box.min);
    double reach[3];
    for (int row = 0; row < 3; row++)
        reach[row] = 0.5 * (fabs(t->m[row][0]) * size.x + fabs(t->m[row][1]) * size.y + fabs(t->m[row][2]) * size.z);
    return bounds_about(transform_point(t, bounds_center(box)), reach);
}

static Bounds placed_sphere(const Transform *t) {
    double reach[3];
    for (int row = 0; row < 3; row++)
        reach[row] = 0.5 * point_length(point_from_array(t->m[row]));
    return bounds_about(transform_column(t, 3), reach);
}

/* Whether a placed box is still tight round its contents. */
static bool keeps_axes(const Transform *t) {
    for (int row = 0; row < 3; row++)
        if ((t->m[row][0] != 0) + (t->m[row][1] != 0) + (t->m[row][2] != 0) > 1)
            return false;
    return true;
}

/* ---- The scene ---- */

typedef struct MeshSummary {
    Bounds box;
    uint64_t uses;
} MeshSummary;

typedef struct SceneScan {
    const Scene *scene;
    MeshSummary *meshes;
    uint32_t threads;
    SharedBounds result;
} SceneScan;

static bool scan_meshes(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    SceneScan *scan = context;
    for (size_t i = begin; i < end; i++)
        scan->meshes[i].box = mesh_bounds(&scan->scene->meshes[i], transform_identity(), scan->threads);
    return true;
}

/* An instance that cannot reach out of `so_far` is not worth a look at its vertices. */
static Bounds instance_bounds(const SceneScan *scan, const SceneInstance *instance, Bounds so_far) {
    const Transform *to_world = &instance->to_world;
    if (instance->shape == SHAPE_SPHERE)
        return placed_sphere(to_world);
    if (instance->shape == SHAPE_CUBE)
        return placed_box(to_world, (Bounds){{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}});

    const SceneMesh *mesh = &scan->scene->meshes[instance->mesh];
    const MeshSummary *summary = &scan->meshes[instance->mesh];
    Bounds loose = placed_box(to_world, summary->box);
    bool heavily_instanced = summary->uses > MANY_USES && summary->uses * mesh->vertex_count > MANY_PLACED_VERTICES;
    if (heavily_instanced || keeps_axes(to_world))
        return loose;
    return holds(so_far, loose) ? EMPTY : mesh_bounds(mesh, *to_world, scan->threads);
}

static bool scan_instances(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    SceneScan *scan = context;
    Bounds bounds = grow_shared(&scan->result, EMPTY);
    for (size_t i = begin; i < end; i++)
        bounds = enclose(bounds, instance_bounds(scan, &scan->scene->instances[i], bounds));
    grow_shared(&scan->result, bounds);
    return true;
}

static void scan_in_parallel(SceneScan *scan, size_t count, RangeTask *task) {
    parallel_for(scan->threads, count, count / (8 * scan->threads) + 1, task, scan);
}

bool scene_find_bounds(Scene *scene, uint32_t threads, Report *report) {
    Arena scratch = {0};
    MeshSummary *meshes = ARENA_NEW(&scratch, MeshSummary, scene->mesh_count, report);
    if (!meshes)
        return false;
    for (uint32_t i = 0; i < scene->instance_count; i++)
        if (scene->instances[i].shape == SHAPE_MESH)
            meshes[scene->instances[i].mesh].uses++;

    SceneScan scan = {scene, meshes, thread_count(threads), {PTHREAD_MUTEX_INITIALIZER, EMPTY}};
    scan_in_parallel(&scan, scene->mesh_count, scan_meshes);
    scan_in_parallel(&scan, scene->instance_count, scan_instances);
    scene->bounds = scene->instance_count ? scan.result.bounds : (Bounds){0};
    arena_release(&scratch);
    return true;
}

bool scene_check_extent(const Scene *scene, Report *report) {
    return point_length(scene->bounds.min) + point_length(scene->bounds.max) <= FLT_MAX ||
           report_fail(report, "%s: its transforms carry geometry past the range of a float", scene->path);
}
