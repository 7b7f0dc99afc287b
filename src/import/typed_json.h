/* Reading JSON that a person typed, forgiving what is harmless and pointing at what is not. */
#pragma once

#include "base/arena.h"
#include "import/json_read.h"

/* Warns of each key that looks like a slip for one of the NULL-terminated `known`, and notes the other unknown ones. */
void typed_check_keys(Json object, const char *const *known);

/* The place of a required string in the NULL-terminated `choices`, in any letter case. 0 on failure. */
int typed_read_choice(Json json, const char *const *choices);

/* A required path, with either kind of slash, as seen from the JSON file's folder. NULL on failure. */
const char *typed_read_path(Json json, Arena *arena);
