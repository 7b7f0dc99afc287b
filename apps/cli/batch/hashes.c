#include "batch/hashes.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

/* Links are followed in as much of its folder as exists, so a model keeps its id when its folder is deleted. */
uint64_t input_id(const char *path) {
    char start[PATH_MAX], resolved[PATH_MAX] = "", whole[2 * PATH_MAX];
    size_t length = strnlen(path, PATH_MAX - sizeof ".");
    for (;; length--) {
        if (length > 0 && path[length - 1] != '/')
            continue;
        snprintf(start, sizeof start, "%.*s.", (int)length, path);
        if (realpath(start, resolved) || length == 0)
            break;
    }
    snprintf(whole, sizeof whole, "%s%s%s", resolved, strcmp(resolved, "/") == 0 ? "" : "/", path + length);
    return XXH3_64bits(whole, strlen(whole));
}

uint64_t input_stamp(const char *path, uint64_t stamp) {
    struct stat status;
    if (stat(path, &status) != 0)
        return stamp;
    const int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    return XXH3_64bits_withSeed(facts, sizeof facts, stamp);
}

bool input_hash(const char *path, uint64_t *hash) {
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char block[1 << 16];
    *hash = 0;
    while (!feof(file) && !ferror(file))
        *hash = XXH3_64bits_withSeed(block, fread(block, 1, sizeof block, file), *hash);
    bool ok = !ferror(file);
    fclose(file);
    return ok;
}
