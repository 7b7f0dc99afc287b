#include "import/gltf/document.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

bool once_begin(Once *once) {
    pthread_mutex_lock(&once->lock);
    bool first = !once->begun;
    once->begun = true;
    if (!first)
        pthread_mutex_unlock(&once->lock);
    return first;
}

void once_end(Once *once) {
    pthread_mutex_unlock(&once->lock);
}

void *document_allocate(Document *document, Arena *arena, size_t count, size_t size) {
    void *memory = arena_allocate(arena, count, size, document->source.report);
    if (!memory)
        document->source.failed = true;
    return memory;
}

Json document_list(const Document *document, const char *name) {
    return json_member(document->root, name);
}

Json list_follow(Json list, Json reference) {
    uint32_t count = json_count(list);
    int64_t index = json_read_integer(reference, 0, UINT32_MAX, -1);
    if (index >= 0 && index < count)
        return json_required(json_item(list, (size_t)index));
    if (index >= 0) {
        char path[JSON_PATH_SIZE];
        json_path(list, path);
        json_set_error(reference, "there is no %s[%u]: the file has %u", path, (uint32_t)index, count);
    }
    reference.value = NULL;
    return reference;
}

const json_t *list_peek(const json_t *list, const json_t *reference) {
    double index = json_is_number(reference) ? json_number_value(reference) : -1;
    return index >= 0 && index < UINT32_MAX ? json_array_get(list, (size_t)index) : NULL;
}

Json document_follow(const Document *document, Json reference, const char *name) {
    return list_follow(document_list(document, name), reference);
}

bool list_within(const Document *document, const char *name, double amount, uint64_t limit, const char *what) {
    return amount <= (double)limit ||
           json_fail(document_list(document, name), "%.0f %s are past the limit of %" PRIu64, amount, what, limit);
}

static const char *item_name(Json list, uint32_t index) {
    return json_read_string(json_member(json_item(list, index), "name"), "");
}

static void fail_choice(Json list, const char *choice) {
    char names[JSON_PATH_SIZE] = "none";
    size_t used = 0;
    for (uint32_t i = 0; i < json_count(list) && used < sizeof names; i++)
        used +=
            (size_t)snprintf(names + used, sizeof names - used, "%s%u \"%s\"", i ? ", " : "", i, item_name(list, i));
    json_set_error(list, "\"%s\" is neither a name nor an index; the file has %s", choice, names);
}

Json list_choose(Json list, const char *choice) {
    uint32_t count = json_count(list);
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(item_name(list, i), choice) == 0)
            return json_item(list, i);
    char *end = NULL;
    unsigned long index = strtoul(choice, &end, 10);
    if (isdigit((unsigned char)choice[0]) && !*end && index < count)
        return json_item(list, index);
    fail_choice(list, choice);
    return json_item(list, count);
}

Json extension_of(Json object, const char *name) {
    return json_member(json_member(object, "extensions"), name);
}

Json extra_of(Json object, const char *key) {
    Json extras = json_member(object, "extras");
    if (!json_is_object(extras.value))
        extras.value = NULL;
    return json_member(extras, key);
}

size_t read_size(Json json, size_t fallback) {
    /* Small enough that no sum of a few sizes overflows. */
    return (size_t)json_read_integer(json, 0, INT64_C(1) << 53, (int64_t)fallback);
}

Point read_point(Json json, Point fallback) {
    double xyz[3] = {fallback.x, fallback.y, fallback.z};
    json_read_numbers(json, 3, xyz);
    return (Point){xyz[0], xyz[1], xyz[2]};
}

Transform transform_from_matrix(const double matrix[16]) {
    Transform transform;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            transform.m[row][column] = matrix[4 * column + row];
    return transform;
}

float clamp_factor(Json json, double value, double low, double high) {
    double clamped = fmin(fmax(value, low), high);
    if (fabs(clamped - value) > 1e-4)
        json_warn(json, "value-clamped", "%g is out of range, so %g is used", value, clamped);
    return (float)clamped;
}

float read_factor(Json json, double fallback, double low, double high) {
    return clamp_factor(json, json_read_number(json, fallback), low, high);
}

Vec3 read_color(Json json, float fallback, double high) {
    Point color = read_point(json, (Point){fallback, fallback, fallback});
    return (Vec3){clamp_factor(json, color.x, 0, high), clamp_factor(json, color.y, 0, high),
                  clamp_factor(json, color.z, 0, high)};
}

Vec3 color_scale(Vec3 color, double factor) {
    return vec3((float)fmin(color.x * factor, FACTOR_LIMIT), (float)fmin(color.y * factor, FACTOR_LIMIT),
                (float)fmin(color.z * factor, FACTOR_LIMIT));
}
