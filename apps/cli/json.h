/* What `--stats` and `info --json` share. */
#pragma once

#include <fluence/fluence.h>
#include <jansson.h>

/* Any bytes as a JSON string: text that is not UTF-8 is made printable. */
json_t *json_from_text(const char *text);
/* An array of {code, message, count}. */
json_t *json_from_messages(const fluence_report *report, fluence_message_kind kind);
/* Lines of ASCII, which cannot steer a terminal, for `free`. Takes over `root`. NULL if memory ran out. */
char *json_to_text(json_t *root);
/* Likewise with Jansson's flags, and `ending` in place of the newline. */
char *json_to_layout(json_t *root, size_t layout, const char *ending);
