#include "json.h"

#include <stdlib.h>
#include <string.h>

/* The length of the character that `text` starts with, or 0 if it is not UTF-8. Jansson is the judge. */
static size_t character_length(const char *text) {
    for (size_t length = 1; length <= 4 && text[length - 1]; length++) {
        json_t *character = json_stringn(text, length);
        if (character) {
            json_decref(character);
            return length;
        }
    }
    return 0;
}

json_t *json_from_text(const char *text) {
    json_t *string = json_string(text);
    char *mended = string ? NULL : strdup(text);
    if (!mended)
        return string;
    for (char *at = mended; *at;) {
        size_t length = character_length(at);
        if (!length)
            *at = '?';
        at += length;
    }
    string = json_string(mended);
    free(mended);
    return string;
}

json_t *json_from_messages(const fluence_report *report, fluence_message_kind kind) {
    json_t *array = json_array();
    for (size_t i = 0; i < fluence_report_message_count(report); i++) {
        fluence_message message = fluence_report_message(report, i);
        if (message.kind == kind)
            json_array_append_new(array, json_pack("{ss so sI}", "code", message.code, "message",
                                                   json_from_text(message.text), "count", (json_int_t)message.count));
    }
    return array;
}
