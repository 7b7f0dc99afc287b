/* Errors, warnings and notes. */
#ifndef FLUENCE_REPORT_H
#define FLUENCE_REPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fluence_report fluence_report;

typedef enum fluence_message_kind {
    FLUENCE_NOTE,   /* A choice that was made for the user. */
    FLUENCE_WARNING /* The picture may not be what the file's author meant. */
} fluence_message_kind;

typedef struct fluence_message {
    fluence_message_kind kind;
    const char *code; /* Stable across versions. A report holds one message for each code. */
    const char *text; /* One line. */
    uint64_t count;   /* How often it arose. */
} fluence_message;

/* With `strict`, a call that would warn fails instead. NULL when out of memory. */
fluence_report *fluence_report_create(bool strict);
void fluence_report_destroy(fluence_report *report);
/* The first failure, as one line that names the file, the element and the cause. NULL if there was none. */
const char *fluence_report_error(const fluence_report *report);
size_t fluence_report_message_count(const fluence_report *report);
fluence_message fluence_report_message(const fluence_report *report, size_t index);

/* Turns control characters, bidirectional controls and bytes that are not UTF-8 into '?', as in a report's lines. */
void fluence_make_printable(char *text);

#ifdef __cplusplus
}
#endif

#endif
