/* What `--stats`, `info --json` and a batch's records share. */
#pragma once

#include <fluence/fluence.h>
#include <jansson.h>

/* For every dump. ASCII cannot steer a terminal, and nine significant digits hold any float. */
#define DUMP_FLAGS (JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9))

/* Any bytes as a JSON string: text that is not UTF-8 is made printable. */
json_t *json_from_text(const char *text);
/* An array of {code, message, count}. */
json_t *json_from_messages(const fluence_report *report, fluence_message_kind kind);
