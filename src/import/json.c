#include "import/json.h"

#include "base/text.h"
#include "import/marks.h"
#include "import/skim.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool is_utf16(Bytes text) {
    return bytes_have_mark(text, 0, "\xff\xfe") || bytes_have_mark(text, 0, "\xfe\xff") ||
           (text.size >= 2 && (text.data[0] == 0) != (text.data[1] == 0));
}

/* The last character before `end` that is not white space, or 0. */
static int character_before(Bytes text, size_t end) {
    while (end > 0 && isspace_l(text.data[end - 1], c_locale()))
        end--;
    return end > 0 ? text.data[end - 1] : 0;
}

/* Jansson says what it expected. For the common slips, what was typed is more use. */
static const char *plain_cause(Bytes text, const json_error_t *error) {
    if (is_utf16(text))
        return "the text is UTF-16; save it as UTF-8";
    if (!character_before(text, text.size))
        return "the file is empty";
    if (json_error_code(error) == json_error_invalid_utf8)
        return "the text is not UTF-8; save it as UTF-8";
    if (json_error_code(error) == json_error_stack_overflow)
        return "brackets are nested too deeply";
    if (json_error_code(error) == json_error_null_character)
        return "a string cannot hold \\u0000";

    size_t end = (size_t)error->position;
    if (end == 0 || end > text.size)
        return error->text;
    if (strstr(error->text, "invalid escape"))
        return "a backslash in a string must be doubled; in a path, a forward slash works too";
    if (strstr(error->text, "near '/'") || strstr(error->text, "near '#'"))
        return "JSON does not allow comments";
    if ((strstr(error->text, "near '}'") || strstr(error->text, "near ']'")) && character_before(text, end - 1) == ',')
        return "JSON does not allow a trailing comma before the closing bracket";
    return error->text;
}

/* Jansson overruns its buffer for a token if it cannot double it, and a data URI is as long as the file. */
static bool has_room_to_parse(Bytes text) {
    void *volatile room = malloc(3 * text.size + 1);
    bool has_room = room != NULL;
    free(room);
    return has_room;
}

json_t *json_parse(Bytes text, bool is_mapped, const char *path, Report *report) {
    bool is_within_limits = skim_check(text, sweep_begin(text, is_mapped), path, report);
    return is_within_limits ? json_parse_checked(text, path, report) : NULL;
}

json_t *json_parse_checked(Bytes text, const char *path, Report *report) {
    text = (Bytes){text.data + json_mark_size(text), text.size - json_mark_size(text)};
    json_error_t error;
    bool has_room = has_room_to_parse(text);
    errno = 0; /* Jansson reports a lack of memory as bad syntax. */
    json_t *root = has_room ? json_loadb((const char *)text.data, text.size, JSON_DECODE_INT_AS_REAL, &error) : NULL;
    if (!root && (!has_room || errno == ENOMEM))
        report_set_error(report, "%s: out of memory", path);
    else if (!root)
        report_set_error(report, "%s: line %d: invalid JSON: %s", path, error.line > 0 ? error.line : 1,
                         plain_cause(text, &error));
    return root;
}

bool json_map_file(const char *path, Bytes *text, Report *report) {
    int error = file_map(path, text);
    return !error || report_fail(report, "%s: %s", path, strerror(error));
}

json_t *json_parse_file(const char *path, Bytes *text, Report *report) {
    if (!json_map_file(path, text, report))
        return NULL;
    json_t *root = json_parse(*text, true, path, report);
    if (!root)
        file_unmap(text);
    return root;
}

/* Short of memory, json_dumps leaves letters out. */
char *json_write(const json_t *root, size_t layout, const char *ending, Arena *arena, Report *report) {
    layout |= JSON_ENSURE_ASCII;
    size_t size = json_dumpb(root, NULL, 0, layout), ending_size = strlen(ending) + 1;
    char *text = size ? ARENA_NEW(arena, char, size + ending_size, report) : NULL;
    if (!text || json_dumpb(root, text, size, layout) != size)
        return NULL;
    memcpy(text + size, ending, ending_size);
    return text;
}
