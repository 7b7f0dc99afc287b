#include "import/json_line.h"

#include <string.h>

/* The text is known to be valid, so all that lies between values can be passed over alike. */
static size_t skip_separators(Bytes text, size_t at) {
    while (at < text.size && strchr(" \t\r\n,:", text.data[at]))
        at++;
    return at;
}

/* Moves past the value and the separators after it. NULL at a closing bracket. */
static json_t *take_value(Bytes text, size_t *at) {
    json_error_t result;
    json_t *value = json_loadb((const char *)text.data + *at, text.size - *at,
                               JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, &result);
    if (value)
        *at = skip_separators(text, *at + (size_t)result.position);
    return value;
}

static bool skip_value(Bytes text, size_t *at) {
    json_t *value = take_value(text, at);
    bool taken = value != NULL;
    json_decref(value);
    return taken;
}

/* These two give where the value begins, or 0. Of a repeated key the last counts, as it does in the tree. */
static size_t find_member(Bytes text, size_t at, const char *key) {
    size_t found = 0;
    for (json_t *name = NULL; (name = take_value(text, &at)); skip_value(text, &at)) {
        if (json_is_string(name) && strcmp(json_string_value(name), key) == 0)
            found = at;
        json_decref(name);
    }
    return found;
}

static size_t find_item(Bytes text, size_t at, size_t index) {
    for (size_t i = 0, start = at; skip_value(text, &at); i++, start = at)
        if (i == index)
            return start;
    return 0;
}

static size_t find_step(Bytes text, size_t container, JsonStep step) {
    if (container >= text.size || text.data[container] != (step.key ? '{' : '['))
        return 0;
    size_t first = skip_separators(text, container + 1);
    return step.key ? find_member(text, first, step.key) : find_item(text, first, step.index);
}

size_t json_line(Json json) {
    Bytes text = json.source->text;
    size_t root = 0;
    while (root < text.size && !strchr("{[", text.data[root]))
        root++;
    size_t at = root;
    for (size_t i = 0, next = 0; i < json.step_count && (next = find_step(text, at, json.steps[i])); i++)
        at = next;
    if (at == root)
        return 0;
    size_t line = 1;
    for (size_t i = 0; i < at; i++)
        line += text.data[i] == '\n';
    return line;
}
