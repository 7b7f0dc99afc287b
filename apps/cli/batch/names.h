/* Names for the models' folders that any file system can hold and tell apart. */
#pragma once

#include <stdbool.h>

/* A stem leaves room for a suffix within the 255 bytes that file systems allow. */
enum {
    LONGEST_STEM = 200
};

typedef char Name[256];

/* The file's name without its extension, as UTF-8 in which '_' replaces all that is unsafe. */
void name_from_path(const char *path, Name name);
/* Whether it is of that kind, and so cannot lead out of a folder. */
bool name_is_safe(const char *name);
/* The same for names that differ only in case. */
void name_fold(const char *name, Name folded);
