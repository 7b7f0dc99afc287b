/* Each parser, from the bytes of a file to what a renderer takes from it. The fuzzer and the property test share them.
 * They run in the folder that seeds_write makes, where the files that an input may name are. */
#pragma once

#include "fuzz/mutate.h"

/* False with an error in the report. Aborts where the result breaks a promise of its type. With a `renderer`, a scene
 * or a camera is also rendered. */
typedef bool Parser(fluence_renderer *renderer, Report *report);

typedef struct Target {
    const char *name; /* Also the folder of its seeds. */
    Parser *parse;
    Mutator *mutate;
} Target;

/* The last has no name. */
extern const Target TARGETS[];

/* Also aborts on a failure with no error, or an error with no failure. */
bool target_run(const Target *target, Bytes input, fluence_renderer *renderer);
