/* What `--stats` and `info --json` share. */
#pragma once

#include <fluence/fluence.h>
#include <jansson.h>

/* Nine significant digits hold any float. */
#define JSON_LAYOUT (JSON_INDENT(2) | JSON_REAL_PRECISION(9))

/* Any bytes as a JSON string: those that are not UTF-8 become '?'. */
json_t *json_from_text(const char *text);
/* An array of {code, message, count}. */
json_t *json_from_messages(const fluence_report *report, fluence_message_kind kind);
