/* Whether solids meet, and which overlap, as ice does the water round it. Others only touch, and kernel/media.h treats
 * the two differently. Overlaps are found by probes: points just under each solid material's surface. */
#include "prepare/stages.h"

#include "base/threads.h"
#include "kernel/ray.h"
#include "prepare/box.h"

#include <stdlib.h>

enum {
    PROBES_A_MATERIAL = 32,
    TESTS_A_SOLID = 4096, /* Shared out among the probes, so that a heap of boxes cannot take quadratic time. */
    MOST_PAIRED = 4096,   /* More solids than this are taken to meet. */
    TRIANGLES_A_BOX = 256 /* A run of triangles shares a box, so that a probe skips most of a mesh. */
};

/* As a share of a solid's size: well beyond the distance at which two faces tie. */
#define PROBE_DEPTH 3e-4f

/* Of a shape or a mesh, in its own space. The instances of a shared mesh have one between them. */
typedef struct Outline {
    const Instance *instance; /* NULL until it is needed. */
    Box box;
    Box *runs;
} Outline;

typedef struct Solid {
    const Instance *instance;
    const Outline *outline;
    Box box;
    uint32_t rank;  /* Among the solids of its material. */
    uint64_t place; /* Along a Morton curve. */
} Solid;

/* A node of a binary heap, whose root is at 1 and whose leaves are the solids. */
typedef struct Group {
    Box box;
    uint32_t media;
    bool has_meshes; /* A mesh may be open below, as a water surface is, and so hold points under its box. */
} Group;

typedef struct Probe {
    const Solid *owner;
    Vec3 position;
    uint32_t inside; /* The medium_bit of each other solid that holds it. */
} Probe;

typedef struct Survey {
    const Geometry *geometry;
    Material *materials;
    Solid *solids;
    Outline *outlines; /* One for each shared mesh, and then one for each solid. */
    uint32_t *solids_of_material;
    Group *groups;
    Probe *probes;
    uint32_t solid_count, medium_count, probe_count;
} Survey;

static float box_size(Box box) {
    return vec3_largest(lanes_to_vec3(box.high - box.low));
}

static bool boxes_meet(Box a, Box b) {
    float gap = vec3_largest(lanes_to_vec3(lanes_max(a.low - b.high, b.low - a.high)));
    return gap <= PROBE_DEPTH * float_min(box_size(a), box_size(b));
}

static bool box_is_above(Box box, Vec3 point) {
    Vec3 low = lanes_to_vec3(box.low), high = lanes_to_vec3(box.high);
    return point.x >= low.x && point.x <= high.x && point.z >= low.z && point.z <= high.z && point.y <= high.y;
}

static Vec3 corner(const Geometry *geometry, uint32_t vertex) {
    return geometry->vertices[vertex].position;
}

static bool draw_outline(void *context, size_t index, size_t end, uint32_t worker) {
    (void)end, (void)worker;
    const Survey *survey = context;
    const Geometry *geometry = survey->geometry;
    Outline *outline = &survey->outlines[index];
    const Instance *instance = outline->instance;
    if (!instance)
        return true;
    Box own = instance->flags & INSTANCE_SHAPE ? (Box){lanes_all(-SHAPE_RADIUS), lanes_all(SHAPE_RADIUS)} : box_empty();
    for (uint32_t i = 0; i < instance->triangle_count; i++) {
        Triangle triangle = geometry->triangles[instance->first_triangle + i];
        Box *run = &outline->runs[i / TRIANGLES_A_BOX];
        *run = i % TRIANGLES_A_BOX ? *run : box_empty();
        const uint32_t corners[] = {triangle.a, triangle.b, triangle.c};
        for (int k = 0; k < 3; k++)
            *run = box_with_point(*run, lanes_from_vec3(corner(geometry, corners[k])));
        own = box_union(own, *run);
    }
    outline->box = own;
    return true;
}

static void bound_solid(Solid *solid) {
    Vec3 low = lanes_to_vec3(solid->outline->box.low), high = lanes_to_vec3(solid->outline->box.high);
    solid->box = box_empty();
    for (int i = 0; i < 8; i++) {
        Vec3 point = {i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z};
        solid->box = box_with_point(solid->box, lanes_from_vec3(affine_point(solid->instance->to_world, point)));
    }
}

static bool solids_meet(const Survey *survey) {
    if (survey->solid_count > MOST_PAIRED)
        return true;
    for (uint32_t i = 0; i < survey->solid_count; i++)
        for (uint32_t j = 0; j < i; j++)
            if (boxes_meet(survey->solids[i].box, survey->solids[j].box))
                return true;
    return false;
}

static uint64_t morton_code(Box box, Box all) {
    enum {
        BITS = 21
    };
    Lanes shares = (box_center(box) - all.low) / box_size(all);
    uint64_t code = 0;
    for (int axis = 0; axis < 3; axis++) {
        uint64_t cell = (uint64_t)(fminf(fmaxf(shares[axis], 0), 1) * ((1 << BITS) - 1));
        for (int bit = 0; bit < BITS; bit++)
            code |= (cell >> bit & 1) << (3 * bit + axis);
    }
    return code;
}

static int compare_places(const void *left, const void *right) {
    const Solid *a = left, *b = right;
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    return (a->instance > b->instance) - (a->instance < b->instance);
}

static void group_solids(const Survey *survey) {
    size_t count = survey->solid_count;
    Solid *solids = survey->solids;
    Group *groups = survey->groups;
    Box all = box_empty();
    for (size_t i = 0; i < count; i++)
        all = box_union(all, solids[i].box);
    for (size_t i = 0; i < count; i++)
        solids[i].place = morton_code(solids[i].box, all);
    qsort(solids, count, sizeof *solids, compare_places);
    for (size_t i = 0; i < count; i++)
        groups[count + i] = (Group){solids[i].box, survey->materials[solids[i].instance->material].medium_bit,
                                    !(solids[i].instance->flags & INSTANCE_SHAPE)};
    for (size_t i = count - 1; i > 0; i--) {
        Group a = groups[2 * i], b = groups[2 * i + 1];
        groups[i] = (Group){box_union(a.box, b.box), a.media | b.media, a.has_meshes || b.has_meshes};
    }
}

/* A mesh holds a point if the way straight up leaves it more often than it enters. */
static bool solid_holds(const Geometry *geometry, const Solid *solid, Vec3 point) {
    const Instance *instance = solid->instance;
    point = affine_point(instance->to_object, point);
    if (instance->flags & INSTANCE_SHAPE)
        return (instance->flags & INSTANCE_SPHERE ? vec3_length(point) : vec3_largest(vec3_abs(point))) < SHAPE_RADIUS;

    LocalRay ray = local_ray(point, vec3(0, 1, 0));
    int exits = 0;
    for (uint32_t first = 0; first < instance->triangle_count; first += TRIANGLES_A_BOX) {
        if (!box_is_above(solid->outline->runs[first / TRIANGLES_A_BOX], point))
            continue;
        for (uint32_t i = first; i < uint_min(first + TRIANGLES_A_BOX, instance->triangle_count); i++) {
            Triangle t = geometry->triangles[instance->first_triangle + i];
            Crossing crossing =
                triangle_cross(&ray, corner(geometry, t.a), corner(geometry, t.b), corner(geometry, t.c), i);
            if (crossing.t > 0)
                exits += crossing.back ? 1 : -1;
        }
    }
    return exits > 0;
}

/* `share` runs over the surface. The place on a triangle is off its lines of symmetry, along which edges often lie. */
static Vec3 probe_position(const Geometry *geometry, const Solid *solid, float share) {
    const Instance *instance = solid->instance;
    Hit hit =
        hit_at((uint32_t)(instance - geometry->instances),
               instance->first_triangle + (uint32_t)((double)share * instance->triangle_count), vec2(0.2913f, 0.3779f));
    if (instance->flags & INSTANCE_SHAPE) {
        Vec3 toward = cap_sample(2, vec2(share, fmodf(share * 51.777f, 1)));
        float reach = instance->flags & INSTANCE_SPHERE ? 1 : vec3_largest(vec3_abs(toward));
        return affine_point(instance->to_world, vec3_scale(toward, (SHAPE_RADIUS - PROBE_DEPTH) / reach));
    }
    SurfacePoint point = surface_at(geometry, hit, FEATURE_INSTANCES).point;
    return vec3_add_scaled(point.position, point.normal, -(PROBE_DEPTH * box_size(solid->box) + 8 * point.clearance));
}

/* Each material's probes are dealt evenly over its solids. */
static void place_probes(Survey *survey) {
    const uint64_t each = PROBES_A_MATERIAL;
    for (const Solid *solid = survey->solids; solid < survey->solids + survey->solid_count; solid++) {
        uint64_t peers = survey->solids_of_material[solid->instance->material];
        uint64_t count = (solid->rank + 1ull) * each / peers - (uint64_t)solid->rank * each / peers;
        for (uint64_t i = 0; i < count; i++)
            survey->probes[survey->probe_count++] =
                (Probe){solid, probe_position(survey->geometry, solid, ((float)i + 0.5f) / (float)count), 0};
    }
}

static bool group_may_hold(const Group *group, Vec3 point) {
    return box_is_above(group->box, point) && (group->has_meshes || point.y >= lanes_to_vec3(group->box.low).y);
}

/* The group that reaches lower goes first, so that the solids round a probe come before those over it. */
static void run_probe(const Survey *survey, Probe *probe) {
    uint64_t tests_left = (uint64_t)TESTS_A_SOLID * survey->solid_count / survey->probe_count;
    size_t pending[64] = {1}, count = 1;
    while (count && tests_left) {
        size_t index = pending[--count];
        const Group *group = &survey->groups[index];
        if (!(group->media & ~probe->inside) || !group_may_hold(group, probe->position))
            continue;
        if (index < survey->solid_count) {
            size_t lower =
                2 * index +
                (lanes_to_vec3(survey->groups[2 * index + 1].box.low - survey->groups[2 * index].box.low).y < 0);
            pending[count++] = lower ^ 1;
            pending[count++] = lower;
            continue;
        }
        const Solid *solid = &survey->solids[index - survey->solid_count];
        if (solid != probe->owner && solid_holds(survey->geometry, solid, probe->position))
            probe->inside |= group->media;
        tests_left--;
    }
}

static bool run_probes(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Survey *survey = context;
    for (size_t i = begin; i < end; i++)
        run_probe(survey, &survey->probes[i]);
    return true;
}

/* Overlap is mutual, though only the inner solid's probes may find it. */
static void record_overlaps(const Survey *survey) {
    for (const Probe *probe = survey->probes; probe < survey->probes + survey->probe_count; probe++)
        survey->materials[probe->owner->instance->material].overlapped_media |= probe->inside;
    uint32_t held[32] = {0};
    for (const Probe *probe = survey->probes; probe < survey->probes + survey->probe_count; probe++) {
        uint32_t own = survey->materials[probe->owner->instance->material].medium_bit;
        for (uint32_t bit = 0; bit < 32; bit++)
            held[bit] |= probe->inside >> bit & 1 ? own : 0;
    }
    for (const Solid *solid = survey->solids; solid < survey->solids + survey->solid_count; solid++) {
        Material *material = &survey->materials[solid->instance->material];
        material->overlapped_media |= held[highest_bit(material->medium_bit)];
    }
}

static bool is_solid(const Survey *survey, const Instance *instance) {
    return (survey->materials[instance->material].values.flags & MATERIAL_SOLID) &&
           (instance->triangle_count || (instance->flags & INSTANCE_SHAPE));
}

static bool list_solids(Survey *survey, uint32_t count, uint32_t material_count, Arena *scratch, Report *report) {
    survey->solids = ARENA_NEW(scratch, Solid, count, report);
    survey->solids_of_material = ARENA_NEW(scratch, uint32_t, material_count, report);
    size_t shared_count = survey->geometry->shared_mesh_count;
    survey->outlines = ARENA_NEW(scratch, Outline, shared_count + count, report);
    if (!survey->solids || !survey->solids_of_material || !survey->outlines)
        return false;
    for (const Instance *instance = survey->geometry->instances; survey->solid_count < count; instance++) {
        if (!is_solid(survey, instance))
            continue;
        size_t place = instance->flags & INSTANCE_SHARED ? instance->shared_mesh : shared_count + survey->solid_count;
        Outline *outline = &survey->outlines[place];
        if (!outline->instance)
            *outline = (Outline){
                instance, .runs = ARENA_NEW(scratch, Box, instance->triangle_count / TRIANGLES_A_BOX + 1, report)};
        if (!outline->runs)
            return false;
        Solid solid = {instance, outline, .rank = survey->solids_of_material[instance->material]++};
        if (solid.rank == 0)
            survey->materials[instance->material].medium_bit = 1u << survey->medium_count++ % 32;
        survey->solids[survey->solid_count++] = solid;
    }
    return true;
}

static bool survey_solids(Preparation *preparation, Survey *survey, Arena *scratch) {
    uint32_t threads = preparation->options->threads;
    parallel_for(threads, (size_t)survey->geometry->shared_mesh_count + survey->solid_count, 1, draw_outline, survey);
    for (uint32_t i = 0; i < survey->solid_count; i++)
        bound_solid(&survey->solids[i]);
    if (!solids_meet(survey))
        return true;
    preparation->result->kernel.features |= FEATURE_HISTORY;

    survey->groups = ARENA_NEW(scratch, Group, 2 * (size_t)survey->solid_count, preparation->report);
    survey->probes = ARENA_NEW(scratch, Probe, (size_t)PROBES_A_MATERIAL * survey->medium_count, preparation->report);
    if (!survey->groups || !survey->probes)
        return false;
    group_solids(survey);
    place_probes(survey);
    parallel_for(threads, survey->probe_count, 4, run_probes, survey);
    record_overlaps(survey);
    return true;
}

bool prepare_media(Preparation *preparation) {
    KernelScene *kernel = &preparation->result->kernel;
    /* Overlaps change with the pose, so they are marked in a copy. */
    Material *materials = ARENA_NEW(&preparation->result->arena, Material, kernel->material_count, preparation->report);
    if (!materials)
        return false;
    kernel->materials = memcpy(materials, kernel->materials, kernel->material_count * sizeof *materials);
    Survey survey = {.geometry = &kernel->geometry, .materials = materials};
    uint32_t count = 0;
    for (uint32_t i = 0; i < kernel->geometry.instance_count; i++)
        count += is_solid(&survey, &kernel->geometry.instances[i]);
    if (count < 2)
        return true;
    Arena scratch = {0};
    bool ok = list_solids(&survey, count, kernel->material_count, &scratch, preparation->report) &&
              survey_solids(preparation, &survey, &scratch);
    arena_release(&scratch);
    return ok;
}
