/* Reading files, and the paths that name them. */
#pragma once

#include "base/arena.h"

typedef struct Bytes {
    const uint8_t *data;
    size_t size;
} Bytes;

/* Maps a regular file, read-only. Returns 0, or the errno for the caller to word in its own context. */
int file_map(const char *path, Bytes *file);
/* Does nothing to a zeroed or already unmapped file. */
void file_unmap(Bytes *file);

bool file_exists(const char *path);

/* The same for every path that leads to one file. Zero where there is none. */
typedef struct FileId {
    uint64_t device, inode;
} FileId;

FileId file_id(const char *path);

/* What follows the last slash. */
const char *path_name(const char *path);
/* The name's last dot and what follows it, or an empty string. */
const char *path_extension(const char *path);
/* `extension` includes the dot. Letter case is ignored. */
bool path_has_extension(const char *path, const char *extension);
/* `relative` as seen from the folder that holds `file`. An absolute path stays as it is. */
char *path_beside(const char *file, const char *relative, Arena *arena, Report *report);
