#include "console.h"

#include <inttypes.h>
#include <stdarg.h>

void print_line(FILE *stream, const char *prefix, const char *format, ...) {
    char line[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fluence_make_printable(line);
    fprintf(stream, "%s%s\n", prefix, line);
}

void print_warning_or_note(fluence_message message) {
    if (message.kind == FLUENCE_NOTE)
        print_line(stderr, "note: ", "%s", message.text);
    else if (message.count == 1)
        print_line(stderr, "warning: ", "%s [%s]", message.text, message.code);
    else
        print_line(stderr, "warning: ", "%s [%s, %" PRIu64 " times]", message.text, message.code, message.count);
}

bool end_stage(Messages *messages, bool succeeded) {
    while (!messages->errors_only && messages->printed < fluence_report_message_count(messages->report))
        print_warning_or_note(fluence_report_message(messages->report, messages->printed++));
    return succeeded || fail("%s", fluence_report_error(messages->report));
}
