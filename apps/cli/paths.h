/* The names of files. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

/* Longer than any path, so that one cut short here is refused. */
typedef char Path[PATH_MAX + 1];

__attribute__((format(printf, 2, 3))) void path_format(Path path, const char *format, ...);
/* What follows the last slash. */
const char *file_name(const char *path);
/* In either case. `extension` includes the dot. */
bool has_extension(const char *path, const char *extension);
/* Without its margins, and a pair of any of `quotes` round it, as pasting or a spreadsheet leaves them. In place. */
char *path_trim(char *text, const char *quotes);
/* That of the file at `index` among those that fluence_write_layers puts beside `image`. False past the last. */
bool path_beside_image(const char *image, uint32_t layers, uint32_t index, Path path);
/* That of a file in this program's folder. Sets errno if it fails. */
bool path_beside_program(const char *name, Path path);
