#include "base/report.h"

#include "base/text.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TEXT_SIZE = 2048,
    MAX_CODES = 64,   /* More than the library has, so reporting never allocates. */
    MAX_EXAMPLES = 5, /* Distinct texts kept for one code; the rest are only counted. */
};

typedef struct Entry {
    fluence_message_kind kind;
    const char *code;
    uint64_t count;
    uint32_t examples;
    size_t starts[MAX_EXAMPLES], lengths[MAX_EXAMPLES]; /* Of each in the text. */
    char text[TEXT_SIZE];
} Entry;

struct fluence_report {
    pthread_mutex_t lock;
    bool strict;
    char error[TEXT_SIZE];
    size_t entry_count;
    Entry entries[MAX_CODES];
};

fluence_report *fluence_report_create(bool strict) {
    Report *report = calloc(1, sizeof *report);
    if (report) {
        pthread_mutex_init(&report->lock, NULL);
        report->strict = strict;
    }
    return report;
}

void fluence_report_destroy(fluence_report *report) {
    if (report)
        pthread_mutex_destroy(&report->lock);
    free(report);
}

const char *fluence_report_error(const fluence_report *report) {
    return report->error[0] ? report->error : NULL;
}

size_t fluence_report_message_count(const fluence_report *report) {
    return report->entry_count;
}

fluence_message fluence_report_message(const fluence_report *report, size_t index) {
    const Entry *entry = &report->entries[index];
    return (fluence_message){entry->kind, entry->code, entry->text, entry->count};
}

static void format_line(char line[TEXT_SIZE], const char *format, va_list arguments) {
    text_format(line, TEXT_SIZE, format, arguments);
    fluence_make_printable(line);
}

static void keep_error(Report *report, const char *format, va_list arguments) {
    pthread_mutex_lock(&report->lock);
    if (!report->error[0])
        format_line(report->error, format, arguments);
    pthread_mutex_unlock(&report->lock);
}

static bool has_example(const Entry *entry, const char *line, size_t length) {
    for (uint32_t i = 0; i < entry->examples; i++)
        if (entry->lengths[i] == length && memcmp(entry->text + entry->starts[i], line, length) == 0)
            return true;
    return false;
}

static void add_example(Entry *entry, const char *line) {
    const char *separator = entry->examples ? "; " : "";
    size_t used = strlen(entry->text), start = used + strlen(separator), length = strlen(line);
    if (entry->examples == MAX_EXAMPLES || has_example(entry, line, length) || start + length >= TEXT_SIZE)
        return;
    stpcpy(stpcpy(entry->text + used, separator), line);
    entry->starts[entry->examples] = start;
    entry->lengths[entry->examples++] = length;
}

static void keep_message(Report *report, fluence_message_kind kind, const char *code, const char *format,
                         va_list arguments) {
    char line[TEXT_SIZE];
    format_line(line, format, arguments);

    pthread_mutex_lock(&report->lock);
    size_t index = 0;
    while (index < report->entry_count && strcmp(report->entries[index].code, code) != 0)
        index++;
    if (index < MAX_CODES) {
        Entry *entry = &report->entries[index];
        report->entry_count += index == report->entry_count;
        entry->kind = kind;
        entry->code = code;
        entry->count++;
        add_example(entry, line);
    }
    pthread_mutex_unlock(&report->lock);
}

void report_set_error(Report *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    keep_error(report, format, arguments);
    va_end(arguments);
}

bool report_warn(Report *report, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (report->strict)
        keep_error(report, format, arguments);
    else
        keep_message(report, FLUENCE_WARNING, code, format, arguments);
    va_end(arguments);
    return !report->strict;
}

void report_note(Report *report, const char *code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    keep_message(report, FLUENCE_NOTE, code, format, arguments);
    va_end(arguments);
}
