/* Typed reading of parsed JSON, with messages that name the element: `model.glb: accessors[3].count: ...`.
 *
 * A reader that meets the wrong thing reports it, marks the source as failed and returns a harmless value. So read a
 * group of values plainly, then ask json_ok once before relying on them. A null counts as absent, and every member of
 * an absent value is absent. Any number of threads may read at once. */
#pragma once

#include "base/file.h"

#include <jansson.h>
#include <stdatomic.h>

enum {
    JSON_MAX_STEPS = 8, /* Messages leave out the steps of a deeper path. */
    JSON_PATH_SIZE = 512
};

typedef struct JsonSource {
    const char *path; /* The file, for messages. */
    Report *report;
    Bytes text; /* Optional: what was parsed, so that an error can give its line. */
    atomic_bool failed;
} JsonSource;

typedef struct JsonStep {
    const char *key; /* NULL for an item of an array. */
    size_t index;
} JsonStep;

/* A value and the way to it from the root. */
typedef struct Json {
    json_t *value; /* NULL if absent. */
    JsonSource *source;
    uint32_t step_count;
    JsonStep steps[JSON_MAX_STEPS];
} Json;

Json json_root(JsonSource *source, json_t *value);
/* `key` must outlive the result. */
Json json_member(Json object, const char *key);
Json json_item(Json array, size_t index);
/* The length of an array; 0 if it is absent. */
uint32_t json_count(Json array);
/* Fails if the value is absent. */
Json json_required(Json json);

static inline bool json_present(Json json) {
    return json.value != NULL;
}

/* Whether nothing in the whole source has failed so far. */
static inline bool json_ok(Json json) {
    return !json.source->failed;
}

/* Each returns `fallback` for a value that is absent or wrong. Numbers must be within the range of a float. */
double json_read_number(Json json, double fallback);
/* From `low` to `high`, both included. 3.0 and 3e0 are integers. */
int64_t json_read_integer(Json json, int64_t low, int64_t high, int64_t fallback);
bool json_read_bool(Json json, bool fallback);
const char *json_read_string(Json json, const char *fallback);
/* An array of exactly `count` numbers. `numbers` holds the fallback on entry. True if it was read. */
bool json_read_numbers(Json json, uint32_t count, double *numbers);

/* Such as `accessors[3].count`. Empty for the root. */
void json_path(Json json, char path[JSON_PATH_SIZE]);

/* Like report_fail and report_warn, with the file and the element in front. A strict warning fails the source. */
PRINTF_LIKE(2) void json_set_error(Json json, const char *format, ...);
#define json_fail(...) (json_set_error(__VA_ARGS__), false)
PRINTF_LIKE(3) bool json_warn(Json json, const char *code, const char *format, ...);
