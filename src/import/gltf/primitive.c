#include "import/gltf/primitive.h"

#include <stdio.h>

static Mode read_mode(Json primitive) {
    return (Mode)json_read_integer(json_member(primitive, "mode"), MODE_POINTS, MODE_FAN, MODE_TRIANGLES);
}

bool primitive_is_surface(Json json) {
    bool has_triangles = read_mode(json) >= MODE_TRIANGLES;
    bool has_positions = json_present(json_member(json_required(json_member(json, "attributes")), "POSITION"));
    if (!has_triangles)
        json_warn(json, "points-or-lines", "points and lines are not drawn");
    else if (!has_positions)
        json_warn(json, "empty-primitive", "it has no POSITION and is not drawn");
    return has_triangles && has_positions;
}

/* Which of the primitive's listed vertices is that corner, as the specification's section on topology has it. */
static uint32_t listed_corner(Mode mode, uint32_t triangle, uint32_t corner) {
    if (mode == MODE_STRIP)
        return triangle + (triangle % 2 && corner ? 3 - corner : corner);
    if (mode == MODE_FAN)
        return corner == 2 ? 0 : triangle + 1 + corner;
    return 3 * triangle + corner;
}

typedef struct Assembly {
    Mode mode;
    const uint32_t *listed; /* NULL for 0, 1, 2, ... */
    uint32_t *corners;
} Assembly;

static bool assemble_range(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    Assembly assembly = *(const Assembly *)context;
    for (size_t triangle = begin; triangle < end; triangle++)
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t place = listed_corner(assembly.mode, (uint32_t)triangle, corner);
            assembly.corners[3 * triangle + corner] = assembly.listed ? assembly.listed[place] : place;
        }
    return true;
}

static bool assemble(const Vertices *vertices, Mode mode, const uint32_t *listed, SceneMesh *mesh) {
    if (mode == MODE_TRIANGLES && listed) {
        mesh->indices = listed;
        return true;
    }
    Document *document = vertices->document;
    Assembly assembly = {mode, listed,
                         document_allocate(document, vertices->arena, mesh->triangle_count, sizeof(uint32_t[3]))};
    mesh->indices = assembly.corners;
    return mesh->indices &&
           parallel_for(document->threads, mesh->triangle_count, ELEMENT_GRAIN, assemble_range, &assembly);
}

static bool read_triangles(Vertices *vertices, SceneMesh *mesh) {
    Elements listed;
    if (!vertices_read_indices(vertices, &listed))
        return false;
    Mode mode = vertices->draco ? MODE_TRIANGLES : read_mode(vertices->primitive);
    uint32_t count = listed.indices ? listed.count : vertices->count;
    if (count < 3)
        return json_warn(vertices->primitive, "empty-primitive", "%u vertices make no triangle", count);
    if (mode == MODE_TRIANGLES && count % 3 &&
        !json_warn(vertices->primitive, "incomplete-triangle", "the last %u of %u vertices are left over", count % 3,
                   count))
        return false;
    mesh->triangle_count = mode == MODE_TRIANGLES ? count / 3 : count - 2;
    if (!assemble(vertices, mode, listed.indices, mesh))
        return false;
    /* Many small primitives may index one large accessor. Giving each only its own corners keeps all later work in
     * proportion to the triangles. */
    if (vertices->count <= 3 * (size_t)mesh->triangle_count)
        return true;
    vertices->picks = mesh->indices;
    vertices->count = 3 * mesh->triangle_count;
    return assemble(vertices, MODE_TRIANGLES, NULL, mesh);
}

/* A bad number here spoils only the shading of a few triangles. */
static bool read_shading(const Vertices *vertices, const char *name, Form form, Elements *elements) {
    return vertices_read(vertices, name, form, vertices->arena, elements) &&
           (!elements->had_non_finite ||
            json_warn(vertices_attribute(vertices, name), "non-finite-attribute", "NaN or infinity is read as 0"));
}

static bool read_shape(const Vertices *vertices, const Primitive *primitive, SceneMesh *mesh) {
    Elements positions, normals, tangents = {0};
    if (!vertices_read(vertices, "POSITION", FORM_VEC3, vertices->arena, &positions) ||
        !read_shading(vertices, "NORMAL", FORM_VEC3, &normals))
        return false;
    if (normals.floats && primitive->material->needs_tangents &&
        !read_shading(vertices, "TANGENT", FORM_TANGENT, &tangents))
        return false;
    if (primitive->skin && !skin_apply(primitive->skin, vertices, &positions, &normals, &tangents))
        return false;
    if (positions.had_non_finite)
        return json_fail(vertices_attribute(vertices, "POSITION"), "a position is NaN or infinite");
    mesh->vertex_count = vertices->count;
    mesh->positions = (const Vec3 *)positions.floats;
    mesh->normals = (const Vec3 *)normals.floats;
    mesh->tangents = (const Vec4 *)tangents.floats;
    return true;
}

static bool read_paint(const Vertices *vertices, const MaterialUse *material, SceneMesh *mesh) {
    Elements elements;
    for (uint32_t i = 0; i < material->uv_set_count; i++) {
        char name[24];
        snprintf(name, sizeof name, "TEXCOORD_%u", material->uv_sets[i]);
        if (!read_shading(vertices, name, FORM_VEC2, &elements))
            return false;
        mesh->uvs[i] = (const Vec2 *)elements.floats;
        if (!mesh->uvs[i] && !json_warn(vertices->primitive, "missing-uv-set",
                                        "it lacks the %s that its material reads, so (0, 0) is used", name))
            return false;
    }
    if (!material->uv_set_count && vertices->document->options->keep_uvs) {
        if (!read_shading(vertices, "TEXCOORD_0", FORM_VEC2, &elements))
            return false;
        mesh->uvs[0] = (const Vec2 *)elements.floats;
    }
    if (vertices->document->options->skip_materials)
        return true;
    if (!read_shading(vertices, "COLOR_0", FORM_COLOR, &elements))
        return false;
    mesh->colors = (const Vec4 *)elements.floats;
    return true;
}

static bool decode(Document *document, const Primitive *primitive, Arena *arena, SceneMesh *mesh) {
    Vertices vertices;
    bool ok = vertices_open(&vertices, document, arena, primitive->json, primitive->morph_weights) &&
              read_triangles(&vertices, mesh);
    if (ok && mesh->triangle_count)
        ok = read_shape(&vertices, primitive, mesh) && read_paint(&vertices, primitive->material, mesh);
    vertices_close(&vertices);
    return ok;
}

/* An animated material may come to read other attributes. */
static bool reads_same_attributes(const MaterialUse *a, const MaterialUse *b) {
    return a->needs_tangents == b->needs_tangents && a->uv_set_count == b->uv_set_count &&
           memcmp(a->uv_sets, b->uv_sets, sizeof a->uv_sets) == 0;
}

bool primitive_decode(Document *document, const Primitive *primitive, SceneMesh *mesh) {
    RigidMesh *rigid = primitive->rigid;
    if (!primitive->material)
        return true;
    if (rigid && !rigid->material.read) {
        rigid->material = *primitive->material;
        if (!decode(document, primitive, document->lasting, &rigid->mesh))
            return false;
    }
    if (!rigid || !reads_same_attributes(&rigid->material, primitive->material))
        return decode(document, primitive, &document->scene->arena, mesh);
    *mesh = rigid->mesh;
    return true;
}
