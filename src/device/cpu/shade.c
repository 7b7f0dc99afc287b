/* A step is reading and arithmetic by turns. Paths go through it in groups: they read one at a time, and those that
 * need no rare feature do the arithmetic together, a lane each. */
#include "device/cpu/stages.h"

#include "device/cpu/target.h"

/* Paths that have hit something. */
typedef struct Group {
    uint32_t indices[PACKET_SIZE];
    LaneMask lanes;
} Group;

/* ---- Surfaces ---- */

KERNEL void find_surface_in_lane(const Geometry *geometry, ShadeLanes *lanes, size_t lane) {
    NamedTriangle named;
    READ_LANE(named, lanes->triangles, lane);
    Surface surface = {.flags = named.flags, .material = named.material, .light = named.light};
    surface_from_triangle(&surface, geometry, &named.triangle, FEATURE_TEXTURES);
    WRITE_LANE(lanes->surfaces, lane, surface);
}

/* Shading waits mostly for texels, which scattered rays find in no cache. This is only a hint, so it takes every
 * texture to repeat and to lie untransformed. */
KERNEL void prefetch_texels(const KernelScene *scene, const Surface *surface) {
    const Material *material = &scene->materials[surface->material];
    Vec2 uv = surface->inputs.uv;
    uv = vec2(saturate(uv.x - floorf(uv.x)), saturate(uv.y - floorf(uv.y)));
    FOR_EACH_LANE(slot, material->values.flags & (2 * slot_flag(SLOT_EMISSION) - 1)) {
        const Texture *texture = material->textures[slot].texture;
        size_t texel_size = texture->sixteen_bit ? 8 : 4, row_size = texel_size * texture->width;
        uint32_t x = uint_min((uint32_t)(uv.x * (float)texture->width), texture->width - 1);
        uint32_t y = (uint32_t)float_max(uv.y * (float)texture->height - 0.5f, 0);
        const char *texel = (const char *)texture->texels + y * row_size + x * texel_size;
        __builtin_prefetch(texel);
        __builtin_prefetch(texel + row_size);
    }
}

FOR_EACH_PROCESSOR static void find_surfaces(Wave *wave, const KernelScene *scene, const Group *group) {
    const Geometry *geometry = &scene->geometry;
    ShadeLanes *lanes = &wave->lanes;
    LaneMask plain = 0;
    FOR_EACH_LANE(lane, group->lanes) {
        Hit hit = wave->hits[group->indices[lane]];
        Surface surface;
        surface_name(&surface, geometry, hit, FEATURE_NONE);
        if (surface.flags & (INSTANCE_SHAPE | INSTANCE_SHARED | INSTANCE_EXTRAS))
            continue;
        NamedTriangle named = {hit_triangle(geometry, hit), surface.flags, surface.material, surface.light, 0};
        WRITE_LANE(lanes->triangles, lane, named);
        plain |= 1u << lane;
    }
    if (plain) {
        IN_VECTORS
        for (size_t lane = 0; lane < PACKET_SIZE; lane++)
            find_surface_in_lane(geometry, lanes, lane);
    }
    FOR_EACH_LANE(lane, group->lanes & ~plain) {
        Surface surface = surface_at(geometry, wave->hits[group->indices[lane]], FEATURE_ALL);
        WRITE_LANE(lanes->surfaces, lane, surface);
    }
    FOR_EACH_LANE(lane, scene->features & FEATURE_TEXTURES ? group->lanes : 0) {
        Surface surface;
        READ_LANE(surface, lanes->surfaces, lane);
        prefetch_texels(scene, &surface);
    }
}

/* ---- Departures ---- */

KERNEL void leave_pending(Wave *wave, uint32_t index, const PathStep *step) {
    wave->shadows[index] = step->shadow;
    wave->pending.shadows[index / PACKET_SIZE] |= step->has_shadow << index % PACKET_SIZE;
    wave->pending.paths[index / PACKET_SIZE] |= step->continues << index % PACKET_SIZE;
}

/* For a path of which encounter_is_plain holds. */
KERNEL void depart_in_lane(const KernelScene *scene, const Frame *frame, ShadeLanes *lanes, size_t lane) {
    Path path;
    Encounter encounter = {.catches = false};
    PathStep step = {0};
    READ_LANE(path, lanes->paths, lane);
    READ_LANE(encounter.plan, lanes->plans, lane);
    READ_LANE(encounter.light, lanes->lights, lane);
    PathVertex vertex = vertex_create(scene, &encounter.plan, FEATURE_NONE);
    path_depart(scene, frame, &path, &encounter, &vertex, &step, FEATURE_NONE);
    WRITE_LANE(lanes->paths, lane, path);
    WRITE_LANE(lanes->steps, lane, step);
}

FOR_EACH_PROCESSOR static void depart_together(Wave *wave, const WaveJob *job, const Group *group, LaneMask plain) {
    const KernelScene *scene = job->tracer->scene;
    const Frame frame = *job->frame; /* A copy, which the compiler knows that no store changes. */
    IN_VECTORS
    for (size_t lane = 0; lane < PACKET_SIZE; lane++)
        depart_in_lane(scene, &frame, &wave->lanes, lane);
    FOR_EACH_LANE(lane, plain) {
        PathStep step;
        READ_LANE(step, wave->lanes.steps, lane);
        READ_LANE(wave->paths[group->indices[lane]], wave->lanes.paths, lane);
        leave_pending(wave, group->indices[lane], &step);
    }
}

/* ---- Steps ---- */

/* Ends the paths that left the scene, until the group is full. Returns the next slot. */
KERNEL uint32_t fill_group(Wave *wave, const WaveJob *job, uint32_t slot, Group *group, uint32_t features) {
    group->lanes = 0;
    for (uint32_t lane = 0; slot < wave->slot_count && lane < PACKET_SIZE; slot++) {
        uint32_t index = (uint32_t)wave->slots[slot];
        if (wave->slots[slot] == SLOT_FINISHED) {
            lane++;
        } else if (wave->hits[index].instance == NO_INDEX) {
            wave_deposit(wave, job, escape_found(job->tracer->scene, job->frame, &wave->paths[index], features));
        } else {
            group->indices[lane] = index;
            group->lanes |= 1u << lane++;
        }
    }
    return slot;
}

/* Returns the lanes that have yet to depart. */
KERNEL LaneMask arrive(Wave *wave, const WaveJob *job, const Group *group, uint32_t features) {
    const KernelScene *scene = job->tracer->scene;
    LaneMask plain = 0;
    FOR_EACH_LANE(lane, group->lanes) {
        uint32_t index = group->indices[lane];
        Path *path = &wave->paths[index];
        Encounter encounter = {0};
        Surface surface;
        READ_LANE(surface, wave->lanes.surfaces, lane);
        PathStep step = {0};
        bool goes_on =
            path_arrive(scene, job->frame, path, wave->hits[index], &surface, &encounter, &step.found, features);
        if (goes_on && encounter_is_plain(&encounter, features)) {
            WRITE_LANE(wave->lanes.paths, lane, *path);
            WRITE_LANE(wave->lanes.plans, lane, encounter.plan);
            plain |= 1u << lane;
        } else if (goes_on) {
            encounter.light = path_choose_light(scene, job->frame, path, &encounter.plan, features);
            PathVertex vertex = vertex_create(scene, &encounter.plan, features);
            path_depart(scene, job->frame, path, &encounter, &vertex, &step, features);
            leave_pending(wave, index, &step);
        }
        wave_deposit(wave, job, step.found);
    }
    return plain;
}

KERNEL void shade_with(Wave *wave, const WaveJob *job, uint32_t features) {
    wave->pending = (PendingRays){0};
    for (uint32_t slot = 0; slot < wave->slot_count;) {
        Group group;
        slot = fill_group(wave, job, slot, &group, features);
        find_surfaces(wave, job->tracer->scene, &group);
        LaneMask plain = arrive(wave, job, &group, features);
        if (plain) {
            lanes_choose_lights(&wave->lanes, job, plain);
            depart_together(wave, job, &group, plain);
        }
    }
}

/* Each variant is a function of its own: GCC compiles one that holds several a tenth slower. */
#define SHADE_VARIANT(name, features)                                                                                  \
    FOR_EACH_PROCESSOR static void name(Wave *wave, const WaveJob *job) {                                              \
        shade_with(wave, job, features);                                                                               \
    }
SHADE_VARIANT(shade_plain_room, VARIANT_PLAIN_ROOM)
SHADE_VARIANT(shade_glowing_model, VARIANT_GLOWING_MODEL)
SHADE_VARIANT(shade_common, VARIANT_COMMON)
SHADE_VARIANT(shade_anything, FEATURE_ALL)

void wave_shade(Wave *wave, const WaveJob *job) {
    uint32_t needed = path_step_features(job->tracer->scene, job->frame);
    if (!(needed & ~(uint32_t)VARIANT_PLAIN_ROOM))
        shade_plain_room(wave, job);
    else if (!(needed & ~(uint32_t)VARIANT_GLOWING_MODEL))
        shade_glowing_model(wave, job);
    else if (!(needed & ~(uint32_t)VARIANT_COMMON))
        shade_common(wave, job);
    else
        shade_anything(wave, job);
}
