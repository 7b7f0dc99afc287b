/* A group of paths descends the light tree together, a level at a time. Nodes and emitters are read into the lanes one
 * by one, and the arithmetic on them is done in vectors. */
#include "device/cpu/stages.h"

#include "device/cpu/target.h"

KERNEL void request_in_lane(const KernelScene *scene, const Frame *frame, ShadeLanes *lanes, size_t lane,
                            bool is_used) {
    Path path;
    VertexPlan plan;
    READ_LANE(path, lanes->paths, lane);
    READ_LANE(plan, lanes->plans, lane);
    /* A lane that has never been used holds zeros, and a zero normal cannot be packed. */
    plan.site.frame.z.z = is_used ? plan.site.frame.z.z : 1;
    LightRequest request = path_request_light(scene, frame, &path, &plan, FEATURE_LIGHT_CHOICE);
    WRITE_LANE(lanes->paths, lane, path);
    WRITE_LANE(lanes->requests, lane, request);
}

/* Returns whether the pick has a node to go through, which is then in the lane. */
KERNEL bool place_pick(const LightTree *tree, ShadeLanes *lanes, size_t lane, const LightPick *pick) {
    bool is_at_node = light_pick_is_at_node(pick);
    if (is_at_node)
        WRITE_LANE(lanes->nodes, lane, tree->nodes[pick->link]);
    return is_at_node;
}

KERNEL void descend_in_lane(ShadeLanes *lanes, size_t lane) {
    LightRequest request;
    LightPick pick;
    READ_LANE(request, lanes->requests, lane);
    READ_LANE(pick, lanes->picks, lane);
    LightNode node;
    READ_LANE(node, lanes->nodes, lane);
    Vec4 weights = child_weights(&node, &request.query);
    if (light_pick_is_at_node(&pick)) {
        uint32_t child = light_pick_child(&pick, weights);
        pick.link = child & 2 ? (child & 1 ? node.children[3].link : node.children[2].link)
                              : (child & 1 ? node.children[1].link : node.children[0].link);
    }
    WRITE_LANE(lanes->picks, lane, pick);
}

KERNEL void sample_emitter_in_lane(const KernelScene *scene, ShadeLanes *lanes, size_t lane) {
    LightRequest request;
    LightPick pick;
    READ_LANE(request, lanes->requests, lane);
    READ_LANE(pick, lanes->picks, lane);
    Light light;
    READ_LANE(light, lanes->emitters, lane);
    LightSample sample =
        listed_light_sample(scene, &light, &pick, request.query.position, request.random, FEATURE_EMITTERS);
    WRITE_LANE(lanes->lights, lane, sample);
}

/* Returns the lanes that want a light. */
KERNEL LaneMask pick_lights(ShadeLanes *lanes, const LightTree *tree, LaneMask plain) {
    LaneMask wanted = 0, descending = 0;
    FOR_EACH_LANE(lane, plain) {
        LightRequest request;
        READ_LANE(request, lanes->requests, lane);
        if (!request.is_wanted)
            continue;
        LightPick pick = root_pick(tree, &request.query, request.random);
        light_pick_by_power(tree, &pick);
        WRITE_LANE(lanes->picks, lane, pick);
        wanted |= 1u << lane;
        descending |= (LaneMask)place_pick(tree, lanes, lane, &pick) << lane;
    }
    while (descending) {
        IN_VECTORS
        for (size_t lane = 0; lane < PACKET_SIZE; lane++)
            descend_in_lane(lanes, lane);
        FOR_EACH_LANE(lane, descending) {
            LightPick pick;
            READ_LANE(pick, lanes->picks, lane);
            descending ^= (LaneMask)!place_pick(tree, lanes, lane, &pick) << lane;
        }
    }
    return wanted;
}

/* Returns the lanes that have picked a plain emitter, which is then in the lane. */
KERNEL LaneMask place_emitters(ShadeLanes *lanes, const KernelScene *scene, LaneMask picked) {
    LaneMask placed = 0;
    FOR_EACH_LANE(lane, picked) {
        LightPick pick;
        READ_LANE(pick, lanes->picks, lane);
        if (!(pick.probability > 0) || light_pick_is_sky(&scene->light_tree, &pick, FEATURE_ALL))
            continue;
        const Light *light = &scene->light_tree.lights[pick.link & ~LIGHT_LEAF];
        WRITE_LANE(lanes->emitters, lane, *light);
        placed |= (LaneMask)light_is_plain(scene, light) << lane;
    }
    return placed;
}

FOR_EACH_PROCESSOR void lanes_choose_lights(ShadeLanes *lanes, const WaveJob *job, LaneMask plain) {
    /* Copies, which the compiler knows that no store changes. */
    const KernelScene scene = *job->tracer->scene;
    const Frame frame = *job->frame;
    IN_VECTORS
    for (size_t lane = 0; lane < PACKET_SIZE; lane++)
        request_in_lane(&scene, &frame, lanes, lane, plain >> (uint32_t)lane & 1);
    LaneMask placed = place_emitters(lanes, &scene, pick_lights(lanes, &scene.light_tree, plain));
    if (placed) {
        IN_VECTORS
        for (size_t lane = 0; lane < PACKET_SIZE; lane++)
            sample_emitter_in_lane(&scene, lanes, lane);
    }
    FOR_EACH_LANE(lane, plain & ~placed) {
        LightRequest request;
        LightPick pick;
        READ_LANE(request, lanes->requests, lane);
        READ_LANE(pick, lanes->picks, lane);
        LightSample sample = light_sample_none();
        if (request.is_wanted)
            sample = picked_light_sample(&scene, &pick, request.query.position, request.random, FEATURE_ALL);
        WRITE_LANE(lanes->lights, lane, sample);
    }
}
