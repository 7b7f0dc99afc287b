/* Errors, warnings and notes on standard error, one line each. */
#pragma once

#include <fluence/fluence.h>
#include <stdio.h>

/* The line is made printable: names come from users' files. */
__attribute__((format(printf, 3, 4))) void print_line(FILE *stream, const char *prefix, const char *format, ...);

/* Prints an error and is false. */
#define fail(...) (print_line(stderr, "error: ", __VA_ARGS__), false)

void print_warning_or_note(fluence_message message);

/* A report, and how much of it has been shown. */
typedef struct Messages {
    fluence_report *report;
    size_t printed;
    bool errors_only; /* Another process prints the same warnings and notes. */
} Messages;

/* Prints what a stage has added to the report, and the error if it failed. Returns `succeeded`. */
bool end_stage(Messages *messages, bool succeeded);
