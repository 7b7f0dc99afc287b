#include "import/json_read.h"

#include "base/text.h"
#include "import/json_line.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    MESSAGE_SIZE = 1536
};

static const char *kind_name(const json_t *value) {
    static const char *const NAMES[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "an array", [JSON_STRING] = "a string", [JSON_INTEGER] = "a number",
        [JSON_REAL] = "a number",    [JSON_TRUE] = "true",      [JSON_FALSE] = "false",     [JSON_NULL] = "null"};
    return NAMES[json_typeof(value)];
}

/* Whether the value is present and of the right kind. */
static bool expect(const Json *json, bool is_right_kind, const char *kind) {
    if (json->value && !is_right_kind)
        json_set_error(*json, "expected %s, found %s", kind, kind_name(json->value));
    return is_right_kind;
}

static void descend(Json *json, JsonStep step, json_t *value) {
    json->value = json_is_null(value) ? NULL : value;
    if (json->step_count < JSON_MAX_STEPS)
        json->steps[json->step_count++] = step;
}

Json json_root(JsonSource *source, json_t *value) {
    return (Json){.value = value, .source = source};
}

Json json_member(Json object, const char *key) {
    bool readable = expect(&object, json_is_object(object.value), "an object");
    descend(&object, (JsonStep){.key = key}, readable ? json_object_get(object.value, key) : NULL);
    return object;
}

Json json_item(Json array, size_t index) {
    bool readable = expect(&array, json_is_array(array.value), "an array");
    descend(&array, (JsonStep){.index = index}, readable ? json_array_get(array.value, index) : NULL);
    return array;
}

uint32_t json_count(Json array) {
    return expect(&array, json_is_array(array.value), "an array") ? (uint32_t)json_array_size(array.value) : 0;
}

Json json_required(Json json) {
    if (!json.value)
        json_set_error(json, "required, but missing");
    return json;
}

double json_read_number(Json json, double fallback) {
    if (!expect(&json, json_is_number(json.value), "a number"))
        return fallback;
    double number = json_number_value(json.value);
    if (fabs(number) <= FLT_MAX)
        return number;
    json_set_error(json, "%g is too large", number);
    return fallback;
}

int64_t json_read_integer(Json json, int64_t low, int64_t high, int64_t fallback) {
    if (!expect(&json, json_is_number(json.value), "an integer"))
        return fallback;
    double number = json_number_value(json.value);
    if (number >= (double)low && number <= (double)high && fabs(number) < 0x1p63 && number == floor(number))
        return (int64_t)number;
    json_set_error(json, "expected an integer from %" PRId64 " to %" PRId64 ", found %.15g", low, high, number);
    return fallback;
}

bool json_read_bool(Json json, bool fallback) {
    return expect(&json, json_is_boolean(json.value), "true or false") ? json_is_true(json.value) : fallback;
}

const char *json_read_string(Json json, const char *fallback) {
    return expect(&json, json_is_string(json.value), "a string") ? json_string_value(json.value) : fallback;
}

bool json_read_numbers(Json json, uint32_t count, double *numbers) {
    if (!json.value)
        return false;
    if (!json_is_array(json.value))
        return json_fail(json, "expected an array of %u numbers, found %s", count, kind_name(json.value));
    if (json_count(json) != count)
        return json_fail(json, "expected %u numbers, found %u", count, json_count(json));
    for (uint32_t i = 0; i < count; i++)
        numbers[i] = json_read_number(json_required(json_item(json, i)), numbers[i]);
    return json_ok(json);
}

void json_path(Json json, char path[JSON_PATH_SIZE]) {
    path[0] = '\0';
    size_t used = 0;
    for (uint32_t i = 0; i < json.step_count && used < JSON_PATH_SIZE; i++) {
        JsonStep step = json.steps[i];
        if (step.key)
            used += (size_t)snprintf(path + used, JSON_PATH_SIZE - used, "%s%s", i ? "." : "", step.key);
        else
            used += (size_t)snprintf(path + used, JSON_PATH_SIZE - used, "[%zu]", step.index);
    }
}

static void format_message(char message[MESSAGE_SIZE], const Json *json, const char *format, va_list arguments) {
    char path[JSON_PATH_SIZE];
    json_path(*json, path);
    size_t used = (size_t)snprintf(message, MESSAGE_SIZE, "%s%s", path, path[0] ? ": " : "");
    text_format(message + used, MESSAGE_SIZE - used, format, arguments);
}

void json_set_error(Json json, const char *format, ...) {
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_message(message, &json, format, arguments);
    va_end(arguments);
    /* Only the first failure is reported, so only that is worth a search. */
    size_t line = json_ok(json) ? json_line(json) : 0;
    if (line)
        report_set_error(json.source->report, "%s: line %zu: %s", json.source->path, line, message);
    else
        report_set_error(json.source->report, "%s: %s", json.source->path, message);
    json.source->failed = true;
}

bool json_warn(Json json, const char *code, const char *format, ...) {
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_message(message, &json, format, arguments);
    va_end(arguments);
    bool tolerated = report_warn(json.source->report, code, "%s: %s", json.source->path, message);
    if (!tolerated)
        json.source->failed = true;
    return tolerated;
}
