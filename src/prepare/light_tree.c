/* Lights are split at the middle of their longest extent, which keeps clumps together and costs two passes a level. */
#include "prepare/light_tree.h"

#include "base/threads.h"
#include "kernel/shape.h"
#include "prepare/distribution.h"

#include <stdatomic.h>

enum {
    GROUP_COUNT = 32,
    LIGHTS_WORTH_THREADS = 4096,
    NODES_A_RUN = 64,
    DEEPEST_MIDDLE_SPLIT = 40, /* From here on lights are halved by count, which bounds the recursion. */
};

typedef struct Member {
    Vec3 centre;
    uint32_t light;
} Member;

typedef struct TreeBuild {
    const LightSummary *summaries;
    Light *lights;
    Member *members;
    LightNode *nodes;
    uint32_t *parents;
    alignas(64) atomic_uint node_count;
} TreeBuild;

/* Nodes that one thread has taken for its subtree, in runs, so that threads seldom write near each other. */
typedef struct NodeSupply {
    uint32_t next, end;
    uint32_t most_needed; /* Besides those. */
} NodeSupply;

/* A subtree: what it is to be built from, and then its summary. */
typedef struct Branch {
    TreeBuild *build;
    uint32_t begin, end; /* Of the members. */
    uint32_t depth, threads;
    uint32_t parent, link;
    LightSummary summary;
    float thickness; /* How far its lights stand from its centre along their mean normal. */
} Branch;

static uint32_t branch_size(const Branch *branch) {
    return branch->end - branch->begin;
}

static uint32_t split_point(const Branch *branch) {
    Member *members = branch->build->members;
    Vec3 low = members[branch->begin].centre, high = low;
    for (uint32_t i = branch->begin; i < branch->end; i++) {
        low = vec3_min(low, members[i].centre);
        high = vec3_max(high, members[i].centre);
    }
    uint32_t axis = largest_axis(vec3_sub(high, low)), boundary = branch->begin;
    float middle = 0.5f * axis_first(vec3_add(low, high), axis).x;
    for (uint32_t i = branch->begin; i < branch->end && branch->depth < DEEPEST_MIDDLE_SPLIT; i++) {
        Member member = members[i];
        members[i] = members[boundary];
        members[boundary] = member;
        boundary += axis_first(member.centre, axis).x < middle;
    }
    return boundary > branch->begin && boundary < branch->end ? boundary : branch->begin + branch_size(branch) / 2;
}

/* Splits the most populous child until there are enough. Returns their number. */
static uint32_t split_branch(const Branch *branch, Branch children[LIGHT_TREE_WIDTH]) {
    uint32_t count = 1;
    children[0] = (Branch){branch->build, branch->begin, branch->end, .depth = branch->depth + 1};
    for (; count < LIGHT_TREE_WIDTH && count < branch_size(branch); count++) {
        Branch *largest = children;
        for (uint32_t i = 1; i < count; i++)
            largest = branch_size(&children[i]) > branch_size(largest) ? &children[i] : largest;
        children[count] = *largest;
        largest->end = children[count].begin = split_point(largest);
    }
    for (uint32_t i = 0; i < count; i++)
        children[i].threads = (uint32_t)ceil((double)branch->threads * branch_size(&children[i]) / branch_size(branch));
    return count;
}

static void summarise(Branch *branch, const Branch *children, uint32_t count) {
    LightSummary *whole = &branch->summary;
    for (uint32_t i = 0; i < count; i++)
        whole->intensity += children[i].summary.intensity;
    for (uint32_t i = 0; i < count; i++) {
        float share = children[i].summary.intensity / whole->intensity;
        whole->centre = vec3_add_scaled(whole->centre, children[i].summary.centre, share);
        whole->facing = vec3_add_scaled(whole->facing, children[i].summary.facing, share);
    }
    for (uint32_t i = 0; i < count; i++) {
        Vec3 offset = vec3_sub(children[i].summary.centre, whole->centre);
        whole->radius = float_max(whole->radius, vec3_length(offset) + children[i].summary.radius);
        branch->thickness =
            float_max(branch->thickness, fabsf(vec3_dot(offset, whole->facing)) + children[i].thickness);
    }
}

static uint32_t top_halves(float high, float low) {
    return ((float_to_bits(high) + 0x8000u) & 0xffff0000u) | (float_to_bits(low) + 0x8000u) >> 16;
}

/* A quarter makes the estimate exact for normals that point all ways. Thickness counts too, since a point behind the
 * centre of a thick cluster is still in front of some of its lights. */
static LightCluster make_cluster(const Branch *branch) {
    const LightSummary *summary = &branch->summary;
    float spread = 0.25f * saturate(1 - vec3_dot(summary->facing, summary->facing));
    float depth = summary->radius > 0 ? 0.25f * square(float_min(branch->thickness / summary->radius, 1)) : 0;
    /* However near the surface is, the estimate then stays finite. */
    float least_radius = 4 * sqrtf(summary->intensity) / sqrtf(LARGEST_VALUE);
    return (LightCluster){summary->centre,
                          float_max(summary->radius, least_radius),
                          summary->intensity,
                          branch->link,
                          top_halves(summary->facing.x, summary->facing.y),
                          top_halves(summary->facing.z, float_clamp(spread + depth, 1e-4f, 0.25f))};
}

/* Node numbers depend on the threads' timing, and nothing depends on them. */
static uint32_t take_node(TreeBuild *build, NodeSupply *supply) {
    if (supply->next == supply->end) {
        uint32_t run = uint_min(NODES_A_RUN, supply->most_needed);
        supply->next = atomic_fetch_add_explicit(&build->node_count, run, memory_order_relaxed);
        *supply = (NodeSupply){supply->next, supply->next + run, supply->most_needed - run};
    }
    return supply->next++;
}

static bool is_shared_out(const Branch *branch) {
    return branch->threads > 1 && branch_size(branch) >= LIGHTS_WORTH_THREADS;
}

static void build_branch(Branch *branch, NodeSupply *supply);

static bool build_on_own_thread(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)end, (void)worker;
    Branch *branch = (Branch *)context + begin;
    NodeSupply supply = {.most_needed = is_shared_out(branch) ? 1 : branch_size(branch) - 1};
    build_branch(branch, &supply);
    return true;
}

static void build_branch(Branch *branch, NodeSupply *supply) {
    TreeBuild *build = branch->build;
    if (branch_size(branch) == 1) {
        uint32_t light = build->members[branch->begin].light;
        build->lights[light].parent = branch->parent;
        branch->link = LIGHT_LEAF | light;
        branch->summary = build->summaries[light];
        return;
    }

    Branch children[LIGHT_TREE_WIDTH];
    uint32_t count = split_branch(branch, children);
    branch->link = take_node(build, supply);
    build->parents[branch->link] = branch->parent;
    for (uint32_t i = 0; i < count; i++)
        children[i].parent = branch->link * LIGHT_TREE_WIDTH + i;
    if (is_shared_out(branch))
        parallel_for(branch->threads, count, 1, build_on_own_thread, children);
    else
        for (uint32_t i = 0; i < count; i++)
            build_branch(&children[i], supply);

    summarise(branch, children, count);
    for (uint32_t i = 0; i < count; i++)
        build->nodes[branch->link].children[i] = make_cluster(&children[i]);
}

/* ---- Roots ---- */

static bool is_directional(const Light *light) {
    return (light->flags & LIGHT_KIND_MASK) == LIGHT_DIRECTIONAL;
}

static bool is_nearby(const TreeBuild *build, uint32_t light) {
    return build->summaries[light].intensity > 0 && !is_directional(&build->lights[light]);
}

/* Lists the lights that have a place, by group. Group g is then members [ends[g - 1], ends[g]). */
static void gather_members(TreeBuild *build, uint32_t light_count, uint32_t ends[GROUP_COUNT]) {
    uint32_t sizes[GROUP_COUNT] = {0};
    for (uint32_t i = 0; i < light_count; i++)
        sizes[build->summaries[i].group] += is_nearby(build, i);
    for (uint32_t group = 0, begin = 0; group < GROUP_COUNT; begin += sizes[group++])
        ends[group] = begin;
    for (uint32_t i = 0; i < light_count; i++)
        if (is_nearby(build, i))
            build->members[ends[build->summaries[i].group]++] = (Member){build->summaries[i].centre, i};
}

static uint32_t build_roots(const Preparation *preparation, TreeBuild *build, LightRoot *roots) {
    const KernelScene *kernel = &preparation->result->kernel;
    uint32_t light_count = kernel->light_tree.light_count, ends[GROUP_COUNT], count = 0;
    gather_members(build, light_count, ends);
    for (uint32_t group = 0, begin = 0; group < GROUP_COUNT; begin = ends[group++]) {
        if (begin == ends[group])
            continue;
        Branch branch = {build, begin, ends[group], .threads = preparation->options->threads,
                         .parent = LIGHT_ROOT | count};
        build_on_own_thread(&branch, 0, 1, 0);
        roots[count++] = (LightRoot){make_cluster(&branch), ROOT_NEARBY, group};
    }
    /* Punctual lights are the last in the list. */
    for (uint32_t i = light_count - preparation->scene->light_count; i < light_count; i++) {
        const LightSummary *summary = &build->summaries[i];
        if (summary->intensity > 0 && is_directional(&build->lights[i])) {
            build->lights[i].parent = LIGHT_ROOT | count;
            roots[count++] = (LightRoot){{summary->centre, .intensity = summary->intensity, .link = LIGHT_LEAF | i},
                                         ROOT_DIRECTIONAL,
                                         summary->group};
        }
    }
    if (kernel->environment.rows.count)
        roots[count++] =
            (LightRoot){{.intensity = (float)(M_PI * preparation->sky_radiance), .link = LIGHT_LEAF}, .kind = ROOT_SKY};
    return count;
}

/* Keeps the roots, and replaces the nodes below them. */
static bool pick_by_power(LightTree *tree, const TreeBuild *build, Arena *arena, Report *report) {
    while (tree->power_root_count < tree->root_count && tree->roots[tree->power_root_count].kind == ROOT_NEARBY)
        tree->power_root_count++;
    tree->node_count = 0;
    float *powers = ARENA_NEW(arena, float, tree->light_count, report);
    if (!powers || !distribution_allocate(&tree->powers, tree->light_count, tree->power_root_count, arena, report))
        return false;
    for (uint32_t root = 0; root < tree->power_root_count; root++) {
        for (uint32_t i = 0; i < tree->light_count; i++) {
            bool member = is_nearby(build, i) && build->summaries[i].group == tree->roots[root].group;
            powers[i] = member ? build->summaries[i].intensity : 0;
            build->lights[i].parent = member ? LIGHT_ROOT | root : build->lights[i].parent;
        }
        distribution_fill(tree->powers, root, powers);
    }
    return true;
}

bool light_tree_build(Preparation *preparation, Light *lights, const LightSummary *summaries) {
    KernelScene *kernel = &preparation->result->kernel;
    LightTree *tree = &kernel->light_tree;
    Arena *arena = &preparation->result->arena, scratch = {0};
    Report *report = preparation->report;
    /* Room for the most nodes there can be. Pages that stay unwritten take no memory. */
    TreeBuild build = {summaries, lights, ARENA_NEW(&scratch, Member, tree->light_count, report),
                       ARENA_NEW(arena, LightNode, tree->light_count, report),
                       .parents = ARENA_NEW(arena, uint32_t, tree->light_count, report)};
    LightRoot *roots = ARENA_NEW(arena, LightRoot, (size_t)GROUP_COUNT + preparation->scene->light_count + 1, report);
    bool ok = build.members && build.nodes && build.parents && roots;
    if (ok) {
        tree->root_count = build_roots(preparation, &build, roots);
        tree->roots = roots;
        tree->nodes = build.nodes;
        tree->parents = build.parents;
        tree->node_count = atomic_load(&build.node_count);
        kernel->features |= tree->root_count > 1 || tree->node_count > 0 ? FEATURE_LIGHT_CHOICE : 0;
        ok = !preparation->options->pick_lights_by_power || pick_by_power(tree, &build, arena, report);
    }
    arena_release(&scratch);
    return ok;
}
