/* Whether solids meet, and which overlap, as ice does the water round it. Others only touch, and kernel/media.h treats
 * the two differently. Overlaps are found by probes: points just under each solid material's surface. */
#include "prepare/stages.h"

#include "base/threads.h"
#include "kernel/ray.h"

enum {
    PROBES_A_MATERIAL = 32,
    MOST_PROBES = 4096,   /* With more materials than this, some speak for those that share their medium_bit. */
    MOST_PAIRED = 4096,   /* More solids than this are taken to meet. */
    TRIANGLES_A_BOX = 256 /* A run of triangles shares a box, so that a probe skips most of a mesh. */
};

/* As a share of a solid's size: well beyond the distance at which two faces tie. */
#define PROBE_DEPTH 3e-4f

typedef struct Box {
    Vec3 low, high;
} Box;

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
    uint32_t rank; /* Among the solids of its material. */
} Solid;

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
    Probe *probes;
    uint32_t solid_count, medium_count, probe_count;
} Survey;

static const Box NO_BOX = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static Box box_with(Box box, Vec3 point) {
    return (Box){vec3_min(box.low, point), vec3_max(box.high, point)};
}

static float box_size(Box box) {
    return vec3_largest(vec3_sub(box.high, box.low));
}

static bool boxes_meet(Box a, Box b) {
    float gap = vec3_largest(vec3_max(vec3_sub(a.low, b.high), vec3_sub(b.low, a.high)));
    return gap <= PROBE_DEPTH * float_min(box_size(a), box_size(b));
}

static bool box_is_above(Box box, Vec3 point) {
    return point.x >= box.low.x && point.x <= box.high.x && point.z >= box.low.z && point.z <= box.high.z &&
           point.y <= box.high.y;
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
    Box own = instance->flags & INSTANCE_SHAPE ? (Box){vec3_all(-SHAPE_RADIUS), vec3_all(SHAPE_RADIUS)} : NO_BOX;
    for (uint32_t i = 0; i < instance->triangle_count; i++) {
        Triangle triangle = geometry->triangles[instance->first_triangle + i];
        Box *run = &outline->runs[i / TRIANGLES_A_BOX];
        *run = box_with(i % TRIANGLES_A_BOX ? *run : NO_BOX, corner(geometry, triangle.a));
        *run = box_with(box_with(*run, corner(geometry, triangle.b)), corner(geometry, triangle.c));
        own = box_with(box_with(own, run->low), run->high);
    }
    outline->box = own;
    return true;
}

static void bound_solid(Solid *solid) {
    Box own = solid->outline->box;
    solid->box = NO_BOX;
    for (int i = 0; i < 8; i++) {
        Vec3 point = {i & 1 ? own.high.x : own.low.x, i & 2 ? own.high.y : own.low.y, i & 4 ? own.high.z : own.low.z};
        solid->box = box_with(solid->box, affine_point(solid->instance->to_world, point));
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

/* A mesh holds a point if the way straight up leaves it more often than it enters. */
static bool solid_holds(const Geometry *geometry, const Solid *solid, Vec3 point) {
    if (!box_is_above(solid->box, point))
        return false;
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

/* Each material's `each` probes are dealt evenly over its solids. */
static void place_probes(Survey *survey, uint32_t each) {
    for (const Solid *solid = survey->solids; solid < survey->solids + survey->solid_count; solid++) {
        uint64_t peers = survey->solids_of_material[solid->instance->material];
        uint64_t count = (solid->rank + 1ull) * each / peers - (uint64_t)solid->rank * each / peers;
        for (uint64_t i = 0; i < count; i++)
            survey->probes[survey->probe_count++] =
                (Probe){solid, probe_position(survey->geometry, solid, ((float)i + 0.5f) / (float)count), 0};
    }
}

/* The stride is odd, so that every medium_bit keeps some. */
static void thin_probes(Survey *survey) {
    uint32_t stride = (survey->probe_count / MOST_PROBES + 1) | 1;
    survey->probe_count /= stride;
    for (size_t i = 0; i < survey->probe_count; i++)
        survey->probes[i] = survey->probes[i * stride];
}

static bool run_probe(void *context, size_t index, size_t end, uint32_t worker) {
    (void)end, (void)worker;
    const Survey *survey = context;
    Probe *probe = &survey->probes[index];
    for (const Solid *solid = survey->solids; solid < survey->solids + survey->solid_count; solid++)
        if (solid != probe->owner && solid_holds(survey->geometry, solid, probe->position))
            probe->inside |= survey->materials[solid->instance->material].medium_bit;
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
        held[highest_bit(own)] |= survey->medium_count > MOST_PROBES ? probe->inside : 0;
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

    uint32_t each = uint_min(PROBES_A_MATERIAL, MOST_PROBES / survey->medium_count + 1);
    survey->probes = ARENA_NEW(scratch, Probe, (size_t)each * survey->medium_count, preparation->report);
    if (!survey->probes)
        return false;
    place_probes(survey, each);
    if (survey->medium_count > MOST_PROBES)
        thin_probes(survey);
    parallel_for(threads, survey->probe_count, 1, run_probe, survey);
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
