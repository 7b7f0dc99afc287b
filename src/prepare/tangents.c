/* The tangent space of Mikkelsen 2008. Corners with equal position, normal and UV are welded into a point. The corners
 * of a point form fans, joined by edges and of one handedness, and each fan has one tangent. */
#include "prepare/tangents.h"

#include "base/threads.h"
#include "prepare/prepare.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    GRAIN = 16384
};

/* What must be equal to weld. */
typedef struct WeldKey {
    uint32_t bits[8];
} WeldKey;

typedef struct Corner {
    uint32_t index; /* Into SceneMesh.indices. */
    uint32_t key;   /* What it is being sorted by. */
    uint32_t fan;   /* A disjoint-set parent among its point's corners, and then the fan's name. */
    int32_t handedness;
} Corner;

typedef struct Output {
    uint32_t *indices;
    Vec3 *positions, *normals;
    Vec4 *tangents, *colors;
    Vec2 *uvs[SCENE_UV_SETS];
} Output;

/* A site is what has a normal: a vertex, or a corner of a flat mesh. A point is named by its lowest site. */
typedef struct Generator {
    const SceneMesh *mesh;
    const Vec2 *uvs;
    Vec3 *face_normals; /* NULL unless the mesh is flat. */
    uint32_t site_count;
    atomic_uint *table; /* An open hash table of 1 + site. */
    size_t table_size;
    uint32_t *points;         /* Of each site. */
    atomic_uint *corner_ends; /* Of each point's run in `corners`. */
    Corner *corners;
    uint32_t *first_outputs; /* Of each point. */
    Output output;
} Generator;

static uint32_t corner_after(uint32_t corner, uint32_t steps) {
    return corner - corner % 3 + (corner % 3 + steps) % 3;
}

/* From a corner to the one `steps` further round its triangle. */
static Point edge(const SceneMesh *mesh, uint32_t corner, uint32_t steps) {
    return point_sub(vec3_to_point(mesh->positions[mesh->indices[corner_after(corner, steps)]]),
                     vec3_to_point(mesh->positions[mesh->indices[corner]]));
}

static Point uv_edge(const Generator *g, uint32_t corner, uint32_t steps) {
    Vec2 from = g->uvs[g->mesh->indices[corner]], to = g->uvs[g->mesh->indices[corner_after(corner, steps)]];
    return (Point){(double)to.x - from.x, (double)to.y - from.y, 0};
}

static Point face_normal(const SceneMesh *mesh, uint32_t corner) {
    return point_normalize_or(point_cross(edge(mesh, corner, 1), edge(mesh, corner, 2)), (Point){0, 0, 1});
}

static Vec3 site_normal(const Generator *g, uint32_t site) {
    return g->face_normals ? g->face_normals[site / 3] : g->mesh->normals[site];
}

static uint32_t site_of(const Generator *g, uint32_t corner) {
    return g->face_normals ? corner : g->mesh->indices[corner];
}

static uint32_t point_of(const Generator *g, uint32_t corner) {
    return g->points[site_of(g, corner)];
}

/* ---- Welding ---- */

static bool find_face_normals(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Generator *g = context;
    for (size_t i = begin; i < end; i++)
        g->face_normals[i] = point_to_vec3(face_normal(g->mesh, 3 * (uint32_t)i));
    return true;
}

static WeldKey weld_key(const Generator *g, uint32_t site) {
    uint32_t vertex = g->face_normals ? g->mesh->indices[site] : site;
    Vec3 position = g->mesh->positions[vertex], normal = site_normal(g, site);
    Vec2 uv = g->uvs[vertex];
    float values[8] = {position.x, position.y, position.z, normal.x, normal.y, normal.z, uv.x, uv.y};
    WeldKey key;
    for (int i = 0; i < 8; i++)
        key.bits[i] = float_to_bits(values[i] + 0.0f); /* The sum makes -0 into 0. */
    return key;
}

static size_t first_bucket(const Generator *g, const WeldKey *key) {
    uint64_t hash = 0;
    for (int i = 0; i < 8; i++) {
        hash = (hash ^ key->bits[i]) * 0x9e3779b97f4a7c15u;
        hash ^= hash >> 32;
    }
    return hash % g->table_size;
}

/* Enters a site, and returns the lowest equal one so far. */
static uint32_t weld(const Generator *g, uint32_t site) {
    WeldKey key = weld_key(g, site);
    for (size_t bucket = first_bucket(g, &key);;) {
        uint32_t held = atomic_load(&g->table[bucket]);
        WeldKey held_key = held && held != 1 + site ? weld_key(g, held - 1) : key;
        if (memcmp(&held_key, &key, sizeof key) != 0)
            bucket = bucket + 1 < g->table_size ? bucket + 1 : 0;
        else if (held && held <= 1 + site)
            return held - 1;
        else if (atomic_compare_exchange_weak(&g->table[bucket], &held, 1 + site))
            return site;
    }
}

static bool weld_sites(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Generator *g = context;
    for (size_t site = begin; site < end; site++)
        g->points[site] = weld(g, (uint32_t)site);
    return true;
}

/* Counts each point's corners, or once there is an array, fills it. */
static bool tally_corners(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Generator *g = context;
    for (uint32_t corner = (uint32_t)begin; corner < end; corner++) {
        uint32_t place = atomic_fetch_add(&g->corner_ends[point_of(g, corner)], 1);
        if (g->corners)
            g->corners[place].index = corner;
    }
    return true;
}

static bool gather_corners(Generator *g, uint32_t threads, Arena *scratch, Report *report) {
    size_t corner_count = 3 * (size_t)g->mesh->triangle_count;
    if (g->face_normals)
        parallel_for(threads, g->mesh->triangle_count, GRAIN, find_face_normals, g);
    /* Only when every site is in the table is the lowest sure to be found. */
    for (int pass = 0; pass < 2; pass++)
        parallel_for(threads, g->site_count, GRAIN, weld_sites, g);
    parallel_for(threads, corner_count, GRAIN, tally_corners, g);
    for (uint32_t point = 0, total = 0; point < g->site_count; point++) {
        uint32_t count = g->corner_ends[point];
        atomic_init(&g->corner_ends[point], total);
        total += count;
    }
    g->corners = ARENA_NEW(scratch, Corner, corner_count, report);
    return g->corners && parallel_for(threads, corner_count, GRAIN, tally_corners, g);
}

static Corner *corners_of(const Generator *g, size_t point, uint32_t *count) {
    uint32_t first = point ? g->corner_ends[point - 1] : 0;
    *count = g->corner_ends[point] - first;
    return g->corners + first;
}

/* ---- Fans ---- */

/* The w of the triangle's tangent, or 0 where its UVs are collapsed. glTF's v runs down the image. */
static int32_t handedness(const Generator *g, uint32_t corner) {
    uint32_t first = corner - corner % 3;
    double area = point_cross(uv_edge(g, first, 1), uv_edge(g, first, 2)).z;
    return (area < 0) - (area > 0);
}

static int compare_keys(const void *first, const void *second) {
    const Corner *a = first, *b = second;
    if (a->fan != b->fan)
        return a->fan < b->fan ? -1 : 1;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* In corners sorted by key, the first whose key is not lower. */
static uint32_t find_key(const Corner *corners, uint32_t count, uint32_t key) {
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = low + (count - low) / 2;
        if (corners[middle].key < key)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static uint32_t find_fan(Corner *corners, uint32_t i) {
    while (corners[i].fan != i)
        i = corners[i].fan = corners[corners[i].fan].fan;
    return i;
}

static void join_fans(Corner *corners, uint32_t a, uint32_t b) {
    if (corners[a].handedness == corners[b].handedness) {
        uint32_t fan = find_fan(corners, a);
        corners[find_fan(corners, b)].fan = fan;
    }
}

/* Leaves the corners sorted by fan and then by vertex, which is their key. */
static void form_fans(const Generator *g, Corner *corners, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        corners[i].key = point_of(g, corner_after(corners[i].index, 1));
        corners[i].handedness = handedness(g, corners[i].index);
    }
    qsort(corners, count, sizeof *corners, compare_keys);

    int32_t borrowed = 1; /* Collapsed triangles go along with the others. */
    for (uint32_t i = 0; i < count; i++)
        borrowed = corners[i].handedness ? corners[i].handedness : borrowed;
    for (uint32_t i = 0; i < count; i++) {
        corners[i].fan = i;
        corners[i].handedness = corners[i].handedness ? corners[i].handedness : borrowed;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t before = point_of(g, corner_after(corners[i].index, 2));
        uint32_t neighbour = find_key(corners, count, before);
        if (neighbour < count && corners[neighbour].key == before)
            join_fans(corners, i, neighbour);
        if (i > 0 && corners[i - 1].key == corners[i].key)
            join_fans(corners, i, i - 1);
    }
    for (uint32_t i = 0; i < count; i++) {
        corners[i].fan = find_fan(corners, i);
        corners[i].key = g->mesh->indices[corners[i].index];
    }
    qsort(corners, count, sizeof *corners, compare_keys);
}

/* Welded vertices stay apart in the result, since their colours or other UVs may differ. */
static bool starts_vertex(const Corner *corners, uint32_t i) {
    return i == 0 || corners[i].fan != corners[i - 1].fan || corners[i].key != corners[i - 1].key;
}

static bool count_outputs(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Generator *g = context;
    for (size_t point = begin; point < end; point++) {
        uint32_t count = 0;
        Corner *corners = corners_of(g, point, &count);
        form_fans(g, corners, count);
        for (uint32_t i = 0; i < count; i++)
            g->first_outputs[point] += starts_vertex(corners, i);
    }
    return true;
}

/* ---- Tangents ---- */

/* Unit and perpendicular to `normal`, or zero. */
static Point flattened(Point v, Point normal) {
    return point_normalize_or(point_add_scaled(v, normal, -point_dot(v, normal)), (Point){0});
}

static Vec4 fan_tangent(const Generator *g, const Corner *corners, uint32_t count) {
    Point normal = point_normalize_or(vec3_to_point(site_normal(g, site_of(g, corners->index))), (Point){0, 0, 1});
    Point sum = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t corner = corners[i].index;
        Point first = edge(g->mesh, corner, 1), second = edge(g->mesh, corner, 2);
        Point along_u = point_add_scaled(point_add_scaled((Point){0}, second, uv_edge(g, corner, 1).y), first,
                                         -uv_edge(g, corner, 2).y);
        float cosine = (float)point_dot(flattened(first, normal), flattened(second, normal));
        double angle = acosf(float_clamp(cosine, -1, 1));
        sum = point_add_scaled(sum, flattened(along_u, normal), angle * handedness(g, corner));
    }
    if (point_dot(sum, sum) < 1e-20)
        sum = fabs(normal.x) < 0.9 ? (Point){1, 0, 0} : (Point){0, 1, 0};
    Vec3 tangent = point_to_vec3(flattened(sum, normal));
    return vec4(tangent.x, tangent.y, tangent.z, (float)corners->handedness);
}

static void write_vertex(const Generator *g, uint32_t index, uint32_t corner, Vec4 tangent) {
    const SceneMesh *mesh = g->mesh;
    uint32_t source = mesh->indices[corner];
    g->output.positions[index] = mesh->positions[source];
    g->output.normals[index] = site_normal(g, site_of(g, corner));
    g->output.tangents[index] = tangent;
    if (mesh->colors)
        g->output.colors[index] = mesh->colors[source];
    for (int set = 0; set < SCENE_UV_SETS; set++)
        if (mesh->uvs[set])
            g->output.uvs[set][index] = mesh->uvs[set][source];
}

static bool write_points(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Generator *g = context;
    for (size_t point = begin; point < end; point++) {
        uint32_t count = 0, next = g->first_outputs[point];
        const Corner *corners = corners_of(g, point, &count);
        for (uint32_t i = 0, fan_end = 0; i < count;) {
            while (fan_end < count && corners[fan_end].fan == corners[i].fan)
                fan_end++;
            for (Vec4 tangent = fan_tangent(g, corners + i, fan_end - i); i < fan_end; i++) {
                if (starts_vertex(corners, i))
                    write_vertex(g, next++, corners[i].index, tangent);
                g->output.indices[corners[i].index] = next - 1;
            }
        }
    }
    return true;
}

static bool allocate_output(const SceneMesh *mesh, uint32_t count, Arena *arena, Output *output, Report *report) {
    output->indices = ARENA_NEW(arena, uint32_t, 3 * (size_t)mesh->triangle_count, report);
    output->positions = ARENA_NEW(arena, Vec3, count, report);
    output->normals = ARENA_NEW(arena, Vec3, count, report);
    output->tangents = ARENA_NEW(arena, Vec4, count, report);
    output->colors = mesh->colors ? ARENA_NEW(arena, Vec4, count, report) : NULL;
    bool complete = output->indices && output->positions && output->normals && output->tangents &&
                    (output->colors || !mesh->colors);
    for (int set = 0; set < SCENE_UV_SETS; set++) {
        output->uvs[set] = mesh->uvs[set] ? ARENA_NEW(arena, Vec2, count, report) : NULL;
        complete &= output->uvs[set] || !mesh->uvs[set];
    }
    return complete;
}

static bool write_mesh(Generator *g, uint32_t threads, Arena *arena, SceneMesh *result, Report *report) {
    parallel_for(threads, g->site_count, GRAIN, count_outputs, g);
    uint32_t total = 0;
    for (uint32_t point = 0; point < g->site_count; point++) {
        uint32_t count = g->first_outputs[point];
        g->first_outputs[point] = total;
        total += count;
    }
    const Output *out = &g->output;
    if (!allocate_output(g->mesh, total, arena, &g->output, report))
        return false;
    parallel_for(threads, g->site_count, GRAIN, write_points, g);
    *result = (SceneMesh){.vertex_count = total,
                          .triangle_count = g->mesh->triangle_count,
                          .indices = out->indices,
                          .positions = out->positions,
                          .normals = out->normals,
                          .tangents = out->tangents,
                          .uvs = {out->uvs[0], out->uvs[1]},
                          .colors = out->colors};
    return true;
}

bool tangents_generate(const SceneMesh *mesh, uint32_t uv_set, uint32_t threads, Arena *arena, SceneMesh *result,
                       Report *report) {
    if (mesh->triangle_count > UINT32_MAX / 3)
        return report_fail(report, "a mesh of %u triangles is too large to make tangents for", mesh->triangle_count);
    Arena scratch = {0};
    Generator g = {.mesh = mesh, .uvs = mesh->uvs[uv_set]};
    g.site_count = mesh->normals ? mesh->vertex_count : 3 * mesh->triangle_count;
    g.face_normals = mesh->normals ? NULL : ARENA_NEW(&scratch, Vec3, mesh->triangle_count, report);
    g.table_size = 2 * (size_t)g.site_count;
    g.table = ARENA_NEW(&scratch, atomic_uint, g.table_size, report);
    g.points = ARENA_NEW(&scratch, uint32_t, g.site_count, report);
    g.corner_ends = ARENA_NEW(&scratch, atomic_uint, g.site_count, report);
    g.first_outputs = ARENA_NEW(&scratch, uint32_t, g.site_count, report);
    bool done = (mesh->normals || g.face_normals) && g.table && g.points && g.corner_ends && g.first_outputs &&
                gather_corners(&g, threads, &scratch, report) && write_mesh(&g, threads, arena, result, report);
    arena_release(&scratch);
    return done;
}
