#include "import/typed_json.h"

#include "base/file.h"
#include "base/text.h"
#include "import/spelling.h"

#include <stdio.h>
#include <string.h>

static bool is_among(const char *word, const char *const *words) {
    while (*words && strcmp(word, *words) != 0)
        words++;
    return *words != NULL;
}

void typed_check_keys(Json object, const char *const *known) {
    for (void *at = json_object_iter(object.value); at; at = json_object_iter_next(object.value, at)) {
        const char *key = json_object_iter_key(at);
        if (is_among(key, known))
            continue;
        const char *nearest = spelling_nearest(key, known);
        if (nearest && !json_object_get(object.value, nearest))
            json_warn(object, "misspelt-key", "the key \"%s\" is ignored; did you mean \"%s\"?", key, nearest);
        else
            report_note(object.source->report, "unknown-key", "%s: the key \"%s\" is ignored", object.source->path,
                        key);
    }
}

int typed_read_choice(Json json, const char *const *choices) {
    const char *typed = json_read_string(json_required(json), choices[0]);
    for (int i = 0; choices[i]; i++)
        if (text_equal_ignoring_case(typed, choices[i]))
            return i;

    char list[128] = "";
    for (int i = 0; choices[i]; i++) {
        const char *separator = i == 0 ? "" : choices[i + 1] ? ", " : " or ";
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", separator, choices[i]);
    }
    json_set_error(json, "expected %s, found \"%s\"", list, typed);
    return 0;
}

const char *typed_read_path(Json json, Arena *arena) {
    const char *typed = json_read_string(json_required(json), NULL);
    char *path = typed ? path_beside(json.source->path, typed, arena, json.source->report) : NULL;
    if (!path) {
        json.source->failed = true;
        return NULL;
    }
    for (char *c = path + strlen(path) - strlen(typed); *c; c++)
        if (*c == '\\')
            *c = '/';
    return path;
}
