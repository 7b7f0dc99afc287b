/* The line that files carry to say how they were made. It has nothing that leaves the picture as it is, such as times,
 * threads or the schedule, so equal pictures make equal files. */
#include "render/renderer.h"

/* Each step makes a longer copy. After a failure it is NULL. */
typedef struct Line {
    const char *text;
    Arena *arena;
    Report *report;
} Line;

static void add_number(Line *line, const char *name, double value) {
    if (value > 0 && line->text)
        line->text = arena_format(line->arena, line->report, "%s %s=%g", line->text, name, value);
}

static void add_switch(Line *line, const char *name, bool is_on) {
    if (is_on && line->text)
        line->text = arena_format(line->arena, line->report, "%s %s", line->text, name);
}

const char *describe_settings(const fluence_renderer *renderer, Arena *arena, Report *report) {
    const fluence_frame_options *options = &renderer->frame_options;
    const fluence_stats *stats = &renderer->stats;
    Line line = {.arena = arena, .report = report};
    line.text = arena_format(arena, report, "Fluence %s: spp=%u seed=%u depth=%u device=%.*s tracer=%s",
                             fluence_version(), stats->samples, options->seed, renderer->frame.depth,
                             (int)strcspn(stats->device, ":"), stats->device, fluence_tracer_name(stats->tracer));
    add_number(&line, "noise", options->noise);
    add_number(&line, "mean-spp", options->noise > 0 ? stats->mean_samples : 0);
    add_number(&line, "clamp", options->clamp);
    add_switch(&line, "brdf=gltf", options->brdf == FLUENCE_BRDF_GLTF);
    add_switch(&line, "ground", renderer->frame.film.planes > PLANE_GROUND);
    add_switch(&line, "no-aa", options->no_antialiasing);
    add_switch(&line, "no-rr", options->no_roulette);
    add_switch(&line, "no-nee", options->no_light_sampling);
    add_switch(&line, "no-env-nee", options->no_environment_sampling);
    add_switch(&line, "no-light-tree", renderer->options.no_light_tree);
    add_switch(&line, "no-env-compensation", renderer->options.no_environment_compensation);
    return line.text;
}
