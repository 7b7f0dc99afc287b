/* Whole files, for comparing and damaging. */
#pragma once

#include "support/workspace.h"

enum {
    LARGEST_FILE = 1 << 20
};

typedef struct Contents {
    size_t size;
    char bytes[LARGEST_FILE];
} Contents;

static inline void contents_read(const char *path, Contents *contents) {
    contents->size = workspace_read(path, contents->bytes, LARGEST_FILE);
    assert_true(contents->size < LARGEST_FILE - 1);
}

static inline void contents_write(const char *path, const Contents *contents) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_int_equal(fwrite(contents->bytes, 1, contents->size, file), contents->size);
    assert_int_equal(fclose(file), 0);
}

static inline void assert_has_contents(const char *path, const Contents *expected) {
    static Contents found;
    contents_read(path, &found);
    if (found.size != expected->size || memcmp(found.bytes, expected->bytes, found.size) != 0)
        fail_msg("%s has other bytes than it should", path);
}

static inline void assert_same_file(const char *path, const char *expected_path) {
    static Contents expected;
    contents_read(expected_path, &expected);
    assert_has_contents(path, &expected);
}

/* Every file of the one is in the other, with the same bytes, and there are no more. */
static inline void assert_same_folder(const char *folder, const char *expected) {
    assert_true(workspace_count(expected) > 0);
    assert_int_equal(workspace_count(folder), workspace_count(expected));
    DIR *entries = opendir(expected);
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        char ours[512], theirs[512];
        snprintf(ours, sizeof ours, "%s/%s", folder, entry->d_name);
        snprintf(theirs, sizeof theirs, "%s/%s", expected, entry->d_name);
        if (entry->d_name[0] != '.')
            assert_same_file(ours, theirs);
    }
    if (entries)
        closedir(entries);
}
