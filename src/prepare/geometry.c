/* Decides how each instance is stored: baked into the world, through a shared mesh, or as an analytic shape. */
#include "prepare/mesh_copy.h"

#include "base/threads.h"
#include "prepare/tangents.h"

enum {
    LARGE_MESH = 50000,      /* Triangles from which one mesh's tangents are worth all threads. */
    MOST_ELEMENTS = 1 << 30, /* Of vertices and of triangles, which leaves the BVH room for its references. */
};

typedef struct MeshPlan {
    SceneMesh mesh; /* With the tangents that it needs. */
    uint32_t uses;
    bool needs_tangents;
    uint32_t tangent_uv_set;
    uint32_t shared_mesh; /* NO_INDEX until an instance shares it. */
} MeshPlan;

typedef struct Layout {
    Preparation *preparation;
    Arena scratch;
    MeshPlan *plans;
    MeshCopy *copies;
    TriangleRange *shared_meshes;
    size_t copy_count;
    uint64_t vertex_count, triangle_count;
    bool flatten;
} Layout;

static void plan_meshes(Layout *layout) {
    const Scene *scene = layout->preparation->scene;
    for (uint32_t i = 0; i < scene->mesh_count; i++)
        layout->plans[i] = (MeshPlan){.mesh = scene->meshes[i], .shared_mesh = NO_INDEX};

    uint64_t repeated = 0;
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        const SceneInstance *instance = &scene->instances[i];
        if (instance->shape != SHAPE_MESH || instance->light_only)
            continue;
        MeshPlan *plan = &layout->plans[instance->mesh];
        repeated += plan->uses++ ? plan->mesh.triangle_count : 0;
        const SceneTexture *map = scene_tangent_slot(&scene->materials[instance->material]);
        if (map && !plan->mesh.tangents && plan->mesh.uvs[map->uv_set]) {
            plan->needs_tangents = true;
            plan->tangent_uv_set = map->uv_set;
        }
    }
    layout->flatten = repeated <= layout->preparation->options->flatten_budget;
}

static bool add_tangents(Layout *layout, size_t index, uint32_t threads) {
    MeshPlan *plan = &layout->plans[index];
    return !plan->needs_tangents ||
           tangents_generate(&layout->preparation->scene->meshes[index], plan->tangent_uv_set, threads,
                             &layout->scratch, &plan->mesh, layout->preparation->report);
}

static bool add_small_tangents(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker, (void)end;
    Layout *layout = context;
    return layout->plans[begin].mesh.triangle_count >= LARGE_MESH || add_tangents(layout, begin, 1);
}

static bool add_all_tangents(Layout *layout) {
    uint32_t threads = layout->preparation->options->threads, count = layout->preparation->scene->mesh_count;
    for (uint32_t i = 0; i < count; i++)
        if (layout->plans[i].mesh.triangle_count >= LARGE_MESH && !add_tangents(layout, i, threads))
            return false;
    return parallel_for(threads, count, 1, add_small_tangents, layout);
}

static uint32_t add_copy(Layout *layout, const SceneMesh *mesh, uint32_t instance) {
    MeshCopy copy = {mesh, instance, (uint32_t)layout->vertex_count, (uint32_t)layout->triangle_count};
    layout->copies[layout->copy_count++] = copy;
    layout->vertex_count += mesh->vertex_count;
    layout->triangle_count += mesh->triangle_count;
    return copy.first_triangle;
}

static Affine to_affine(const Transform *transform) {
    Vec4 rows[3];
    for (int i = 0; i < 3; i++) {
        const double *row = transform->m[i];
        rows[i] = vec4((float)row[0], (float)row[1], (float)row[2], (float)row[3]);
    }
    return (Affine){rows[0], rows[1], rows[2]};
}

static double magnification(const Transform *to_object) {
    double most = 0;
    for (int column = 0; column < 3; column++)
        most = fmax(most, point_length(transform_column(to_object, column)));
    return most;
}

/* False for a map that flattens, or so nearly that floats cannot undo it. */
static bool set_transforms(Instance *instance, const Transform *to_world) {
    Transform to_object;
    if (!transform_invert(to_world, &to_object) || magnification(&to_object) > 1e15)
        return false;
    instance->to_world = to_affine(to_world);
    instance->to_object = to_affine(&to_object);
    instance->flags |= transform_determinant(to_world) < 0 ? INSTANCE_MIRRORED : 0;
    return true;
}

/* Embree and OptiX invert an instance's map for themselves, by its determinant and in floats. */
static bool floats_can_invert(const Transform *transform) {
    double volume = fabs(transform_determinant(transform)), volume_unsheared = 1;
    for (int column = 0; column < 3; column++)
        volume_unsheared *= point_length(transform_column(transform, column));
    return volume > 1e-30 && volume_unsheared < 1e30 && volume > 1e-5 * volume_unsheared;
}

/* Rays are carried into a shared mesh's own space, so the whole scene must be of a size there that they can cross. */
static bool try_sharing(const Preparation *preparation, Instance *instance, const Transform *to_world) {
    Transform to_object;
    if (!floats_can_invert(to_world) || !transform_invert(to_world, &to_object))
        return false;
    double growth = magnification(&to_object);
    double radius = growth * bounds_radius(preparation->scene->bounds) + point_length(transform_column(&to_object, 3));
    if (radius > LARGEST_RADIUS || !set_transforms(instance, to_world))
        return false;
    preparation->result->magnification = fmax(preparation->result->magnification, growth);
    return true;
}

/* People write a plane or a disc as a shape with a scale of 0. It gets the least thickness that floats can hold. */
static Transform thicken(const Transform *flat) {
    Point axes[3] = {transform_column(flat, 0), transform_column(flat, 1), transform_column(flat, 2)};
    for (int i = 0; i < 3; i++) {
        Point normal = point_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
        double thickness = sqrt(point_length(normal)) * UNIT_ROUNDOFF;
        if (point_length(axes[i]) < thickness)
            axes[i] = point_add_scaled((Point){0}, point_normalize_or(normal, normal), thickness);
    }
    return transform_from_columns(axes[0], axes[1], axes[2], transform_column(flat, 3));
}

static bool may_be_clear(const SceneMaterial *material, const SceneMesh *mesh) {
    float solid_from = material->alpha_mode == ALPHA_MASK ? material->alpha_cutoff : 1;
    return material->alpha_mode != ALPHA_OPAQUE &&
           (material->textures[SLOT_BASE_COLOR].image || mesh->colors || material->alpha < solid_from);
}

static uint32_t mesh_flags(const SceneMaterial *material, const SceneMesh *mesh) {
    return (mesh->normals ? INSTANCE_NORMALS : 0) | (mesh_has_extras(mesh) ? INSTANCE_EXTRAS : 0) |
           (mesh->tangents && scene_tangent_slot(material) ? INSTANCE_TANGENTS : 0) |
           (may_be_clear(material, mesh) ? INSTANCE_ALPHA : 0);
}

static uint32_t surface_flags(const Preparation *preparation, uint32_t material) {
    uint32_t flags = preparation->result->kernel.materials[material].values.flags;
    if (flags & MATERIAL_SOLID)
        return INSTANCE_BACK_YIELDS;
    return (flags & MATERIAL_DOUBLE_SIDED ? 0 : INSTANCE_ONE_SIDED | INSTANCE_BACK_YIELDS) |
           ((flags & MATERIAL_PANE) && preparation->scene->light_count ? INSTANCE_PANE : 0);
}

static Instance place_instance(Layout *layout, uint32_t index) {
    const Preparation *preparation = layout->preparation;
    const SceneInstance *source = &preparation->scene->instances[index];
    Transform identity = transform_identity(), to_world = instance_to_world(preparation, index);
    Instance instance = {.flags = surface_flags(preparation, source->material) | (source->ground ? INSTANCE_GROUND : 0),
                         .material = source->material,
                         .first_light = NO_INDEX,
                         .light_mask = source->light_mask,
                         .light_group = source->light_group,
                         .to_world = to_affine(&identity),
                         .to_object = to_affine(&identity)};
    if (source->shape != SHAPE_MESH) {
        to_world = thicken(&to_world);
        uint32_t kind = source->shape == SHAPE_SPHERE ? INSTANCE_SPHERE : INSTANCE_CUBE;
        /* A shape shrunk to a line or a point becomes a mesh with no triangles. */
        bool solid = set_transforms(&instance, &to_world);
        instance.flags |= solid ? kind : INSTANCE_BAKED;
        return instance;
    }

    const MeshPlan *plan = &layout->plans[source->mesh];
    instance.flags |= mesh_flags(&preparation->scene->materials[source->material], &plan->mesh);
    instance.triangle_count = plan->mesh.triangle_count;
    if (source->light_only) {
        instance.flags |= INSTANCE_LAMP;
    } else if (!layout->flatten && plan->uses > 1 && try_sharing(preparation, &instance, &to_world)) {
        instance.flags |= INSTANCE_SHARED;
    } else {
        instance.flags |= INSTANCE_BAKED;
        instance.first_triangle = add_copy(layout, &plan->mesh, index);
    }
    return instance;
}

static void share_mesh(Layout *layout, Instance *instance, MeshPlan *plan) {
    if (plan->shared_mesh == NO_INDEX) {
        plan->shared_mesh = layout->preparation->result->kernel.geometry.shared_mesh_count++;
        layout->shared_meshes[plan->shared_mesh] =
            (TriangleRange){add_copy(layout, &plan->mesh, NO_INDEX), plan->mesh.triangle_count};
    }
    instance->shared_mesh = plan->shared_mesh;
    instance->first_triangle = layout->shared_meshes[plan->shared_mesh].first;
}

static uint32_t instance_features(const Instance *instance) {
    return (instance->flags & INSTANCE_ALPHA ? FEATURE_ALPHA : 0) |
           (instance->flags & INSTANCE_PANE ? FEATURE_PANES : 0) |
           (instance->flags & INSTANCE_LAMP ? FEATURE_LAMPS : 0) |
           (instance->flags & INSTANCE_GROUND ? FEATURE_GROUND : 0) |
           (instance->flags & INSTANCE_SHAPE ? FEATURE_SHAPES : 0) |
           (instance->flags & INSTANCE_SHARED ? FEATURE_INSTANCES : 0) |
           (instance->light_mask != ~0u ? FEATURE_HISTORY : 0);
}

static bool lay_out(Layout *layout) {
    Preparation *preparation = layout->preparation;
    const Scene *scene = preparation->scene;
    KernelScene *kernel = &preparation->result->kernel;
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        preparation->instances[i] = place_instance(layout, i);
        kernel->features |= instance_features(&preparation->instances[i]);
    }
    kernel->geometry.baked_triangle_count = (uint32_t)layout->triangle_count;
    for (uint32_t i = 0; i < scene->instance_count; i++)
        if (preparation->instances[i].flags & INSTANCE_SHARED)
            share_mesh(layout, &preparation->instances[i], &layout->plans[scene->instances[i].mesh]);
    for (uint32_t i = 0; i < scene->instance_count; i++)
        if (preparation->instances[i].flags & INSTANCE_LAMP)
            preparation->instances[i].first_triangle =
                add_copy(layout, &layout->plans[scene->instances[i].mesh].mesh, i);

    if (layout->vertex_count > MOST_ELEMENTS || layout->triangle_count > MOST_ELEMENTS)
        return report_fail(preparation->report, "%s: the scene has more than %d distinct vertices or triangles",
                           scene->path, MOST_ELEMENTS);
    kernel->geometry.vertex_count = (uint32_t)layout->vertex_count;
    kernel->geometry.triangle_count = (uint32_t)layout->triangle_count;
    kernel->geometry.instances = preparation->instances;
    kernel->geometry.instance_count = scene->instance_count;
    kernel->geometry.shared_meshes = layout->shared_meshes;
    return true;
}

bool prepare_geometry(Preparation *preparation) {
    const Scene *scene = preparation->scene;
    Arena *arena = &preparation->result->arena;
    Report *report = preparation->report;
    Layout layout = {.preparation = preparation};
    preparation->result->magnification = 1;
    layout.plans = ARENA_NEW(&layout.scratch, MeshPlan, scene->mesh_count, report);
    layout.copies = ARENA_NEW(&layout.scratch, MeshCopy, scene->instance_count, report);
    layout.shared_meshes = ARENA_NEW(arena, TriangleRange, scene->mesh_count, report);
    preparation->instances = ARENA_NEW(arena, Instance, scene->instance_count, report);

    bool ok = layout.plans && layout.copies && layout.shared_meshes && preparation->instances;
    if (ok)
        plan_meshes(&layout);
    ok = ok && add_all_tangents(&layout) && lay_out(&layout) &&
         mesh_copies_write(preparation, layout.copies, layout.copy_count);
    arena_release(&layout.scratch);
    return ok;
}
