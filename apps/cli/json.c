#include "json.h"

#include <stdlib.h>
#include <string.h>

json_t *json_from_text(const char *text) {
    json_t *string = json_string(text);
    char *mended = string ? NULL : strdup(text);
    if (!mended)
        return string;
    fluence_make_printable(mended);
    string = json_string(mended);
    free(mended);
    return string;
}

json_t *json_from_messages(const fluence_report *report, fluence_message_kind kind) {
    json_t *array = json_array();
    int failed = 0;
    for (size_t i = 0; i < fluence_report_message_count(report); i++) {
        fluence_message message = fluence_report_message(report, i);
        if (message.kind == kind)
            failed |= json_array_append_new(array, json_pack("{ss so sI}", "code", message.code, "message",
                                                             json_from_text(message.text), "count",
                                                             (json_int_t)message.count));
    }
    if (failed)
        json_decref(array);
    return failed ? NULL : array;
}
