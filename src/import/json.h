/* JSON text to a tree, and back. */
#pragma once

#include "base/file.h"

#include <jansson.h>

/* Skips a byte-order mark and reads every number as a real. NULL, with the line and the cause reported under `path`,
 * on a syntax error or past a limit. Release the result with json_decref. `is_mapped` is as for sweep_begin. */
json_t *json_parse(Bytes text, bool is_mapped, const char *path, Report *report);
/* The same for text that has been skimmed to its end. */
json_t *json_parse_checked(Bytes text, const char *path, Report *report);

bool json_map_file(const char *path, Bytes *text, Report *report);
/* Maps a file and parses it. On success `text` stays mapped, for the caller to unmap. */
json_t *json_parse_file(const char *path, Bytes *text, Report *report);

/* With Jansson's `layout` flags, and then `ending`. It is ASCII, so no name can steer a terminal that shows it. NULL if
 * memory ran out, which may be left for the caller to report. */
char *json_write(const json_t *root, size_t layout, const char *ending, Arena *arena, Report *report);
