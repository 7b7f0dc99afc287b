/* A changed seed gives a clear error, or something that prepares and renders. target_run aborts otherwise. */
#include "fuzz/seeds.h"
#include "fuzz/targets.h"
#include "support/workspace.h"

#include <glob.h>

enum {
    CAPACITY = 8192,
    MUTANTS_A_SEED = 500
};

static Bytes read_seed(const char *path, char text[CAPACITY]) {
    return (Bytes){(const uint8_t *)text, workspace_read(path, text, CAPACITY)};
}

/* Returns how many were accepted. */
static int run_mutants(const Target *target, const glob_t *seeds, size_t index, fluence_renderer *renderer) {
    int accepted = 0;
    for (uint64_t i = 0; i < MUTANTS_A_SEED; i++) {
        char text[CAPACITY], donor[CAPACITY];
        Mutation mutation = {(uint8_t *)text,   read_seed(seeds->gl_pathv[index], text).size,
                             CAPACITY,          read_seed(seeds->gl_pathv[i % seeds->gl_pathc], donor),
                             {i << 32 | index}, NULL};
        for (uint64_t step = 0; step <= i % 3; step++)
            target->mutate(&mutation);
        accepted += target_run(target, (Bytes){mutation.data, mutation.size}, renderer);
    }
    return accepted;
}

static void mutants_fail_clearly_or_render(void **state) {
    (void)state;
    seeds_write();
    Report *report = fluence_report_create(false);
    fluence_renderer_options options = {FLUENCE_DEVICE_CPU, .tracer = FLUENCE_TRACER_WIDE, .threads = 1};
    fluence_renderer *renderer = fluence_renderer_create(&options, report);
    for (const Target *target = TARGETS; target->name; target++) {
        char pattern[64];
        glob_t seeds;
        snprintf(pattern, sizeof pattern, "%s/*", target->name);
        assert_int_equal(glob(pattern, 0, NULL, &seeds), 0);
        /* Both outcomes show that the seed is valid, and that the changes reach the parser. */
        for (size_t i = 0; i < seeds.gl_pathc; i++) {
            int accepted = run_mutants(target, &seeds, i, renderer);
            if (accepted == 0 || accepted == MUTANTS_A_SEED)
                fail_msg("%s: %d of %d mutants were accepted", seeds.gl_pathv[i], accepted, MUTANTS_A_SEED);
        }
        globfree(&seeds);
    }
    fluence_renderer_destroy(renderer);
    fluence_report_destroy(report);
}

int main(void) {
    const struct CMUnitTest tests[] = {workspace_test(mutants_fail_clearly_or_render)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
