/* How the library tells its caller about failures, warnings and choices. Safe to call from any thread. */
#pragma once

#include <fluence/fluence.h>

typedef fluence_report Report;

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* The first failure is kept: later ones are its consequences. */
PRINTF_LIKE(2) void report_set_error(Report *report, const char *format, ...);

/* Records a failure and is false, for `return report_fail(...)`. A macro, so that analysers see the value. */
#define report_fail(...) (report_set_error(__VA_ARGS__), false)

/* `code` is a string literal listed in docs/messages.md. False when the report is strict: the caller must then fail. */
PRINTF_LIKE(3)
__attribute__((warn_unused_result)) bool report_warn(Report *report, const char *code, const char *format, ...);

PRINTF_LIKE(3) void report_note(Report *report, const char *code, const char *format, ...);
