/* The names of files. */
#pragma once

#include <limits.h>
#include <stdbool.h>

/* Longer than any path, so that one cut short here is refused. */
typedef char Path[PATH_MAX + 1];

__attribute__((format(printf, 2, 3))) void path_format(Path path, const char *format, ...);
/* What follows the last slash. */
const char *file_name(const char *path);
/* In either case. `extension` includes the dot. */
bool has_extension(const char *path, const char *extension);
/* That of a file in this program's folder. Sets errno if it fails. */
bool path_beside_program(const char *name, Path path);
