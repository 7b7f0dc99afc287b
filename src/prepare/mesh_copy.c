#include "prepare/mesh_copy.h"

#include "base/threads.h"

enum {
    ELEMENTS_A_TASK = 8192
};

typedef struct CopyWork {
    const Preparation *preparation;
    const MeshCopy *copies;
    size_t count;
    Vertex *vertices;
    VertexExtra *extras;
    Triangle *triangles;
} CopyWork;

Transform instance_to_world(const Preparation *preparation, uint32_t instance) {
    Transform to_world = preparation->scene->instances[instance].to_world;
    Point origin = preparation->result->origin;
    to_world.m[0][3] -= origin.x;
    to_world.m[1][3] -= origin.y;
    to_world.m[2][3] -= origin.z;
    return to_world;
}

static Transform copy_transform(const CopyWork *work, const MeshCopy *copy) {
    return copy->instance == NO_INDEX ? transform_identity() : instance_to_world(work->preparation, copy->instance);
}

/* The copy that holds a vertex, or else a triangle. */
static const MeshCopy *find_copy(const CopyWork *work, size_t index, bool vertex) {
    size_t low = 0, high = work->count - 1;
    while (low < high) {
        size_t middle = (low + high + 1) / 2;
        if ((vertex ? work->copies[middle].first_vertex : work->copies[middle].first_triangle) <= index)
            low = middle;
        else
            high = middle - 1;
    }
    return &work->copies[low];
}

static uint32_t pack_transformed(const Transform *transform, Vec3 direction) {
    Point moved = transform_vector(transform, vec3_to_point(direction));
    return direction_pack(point_to_vec3(point_normalize_or(moved, (Point){0, 0, 1})));
}

static uint16_t pack_channel(float value) {
    return (uint16_t)lrintf(saturate(value) * 65535);
}

/* The kernel takes their differences. */
static Vec2 bounded_uv(Vec2 uv) {
    return vec2(float_clamp(uv.x, -LARGEST_VALUE, LARGEST_VALUE), float_clamp(uv.y, -LARGEST_VALUE, LARGEST_VALUE));
}

static VertexExtra make_extra(const SceneMesh *mesh, size_t i) {
    Vec4 color = mesh->colors ? mesh->colors[i] : vec4(1, 1, 1, 1);
    return (VertexExtra){mesh->uvs[1] ? bounded_uv(mesh->uvs[1][i]) : vec2(0, 0),
                         {pack_channel(color.x), pack_channel(color.y), pack_channel(color.z), pack_channel(color.w)}};
}

static bool write_vertices(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const CopyWork *work = context;
    for (const MeshCopy *copy = find_copy(work, begin, true); begin < end; copy++) {
        const SceneMesh *mesh = copy->mesh;
        Transform to_world = copy_transform(work, copy), for_normals = transform_for_normals(&to_world);
        float handedness = transform_determinant(&to_world) < 0 ? -1 : 1;
        for (size_t i = begin - copy->first_vertex; i < mesh->vertex_count && begin < end; i++, begin++) {
            Vertex *vertex = &work->vertices[begin];
            vertex->position = point_to_vec3(transform_point(&to_world, vec3_to_point(mesh->positions[i])));
            if (mesh->normals)
                vertex->normal = pack_transformed(&for_normals, mesh->normals[i]);
            if (mesh->uvs[0])
                vertex->uv = bounded_uv(mesh->uvs[0][i]);
            if (mesh->tangents) {
                vertex->tangent = pack_transformed(&to_world, vec4_xyz(mesh->tangents[i]));
                vertex->bitangent_sign = mesh->tangents[i].w < 0 ? -handedness : handedness;
            }
            if (mesh_has_extras(mesh))
                work->extras[begin] = make_extra(mesh, i);
        }
    }
    return true;
}

static bool write_triangles(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const CopyWork *work = context;
    for (const MeshCopy *copy = find_copy(work, begin, false); begin < end; copy++) {
        Transform to_world = copy_transform(work, copy);
        bool mirrored = transform_determinant(&to_world) < 0;
        for (size_t i = begin - copy->first_triangle; i < copy->mesh->triangle_count && begin < end; i++, begin++) {
            const uint32_t *corners = copy->mesh->indices + 3 * i;
            work->triangles[begin] =
                (Triangle){copy->first_vertex + corners[0], copy->first_vertex + corners[mirrored ? 2 : 1],
                           copy->first_vertex + corners[mirrored ? 1 : 2], copy->instance};
        }
    }
    return true;
}

bool mesh_copies_write(Preparation *preparation, const MeshCopy *copies, size_t count) {
    KernelScene *kernel = &preparation->result->kernel;
    Geometry *geometry = &kernel->geometry;
    Arena *arena = &preparation->result->arena;
    bool extras = false;
    for (size_t i = 0; i < count; i++)
        extras |= mesh_has_extras(copies[i].mesh);

    CopyWork work = {preparation,
                     copies,
                     count,
                     ARENA_NEW(arena, Vertex, geometry->vertex_count, preparation->report),
                     extras ? ARENA_NEW(arena, VertexExtra, geometry->vertex_count, preparation->report) : NULL,
                     ARENA_NEW(arena, Triangle, geometry->triangle_count, preparation->report)};
    geometry->vertices = work.vertices;
    geometry->extras = work.extras;
    geometry->triangles = work.triangles;
    kernel->features |= extras ? FEATURE_RARE : 0;
    uint32_t threads = preparation->options->threads;
    return work.vertices && work.triangles && (work.extras || !extras) &&
           parallel_for(threads, geometry->vertex_count, ELEMENTS_A_TASK, write_vertices, &work) &&
           parallel_for(threads, geometry->triangle_count, ELEMENTS_A_TASK, write_triangles, &work);
}
