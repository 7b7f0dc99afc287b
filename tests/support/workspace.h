/* A fresh working directory for each test, and small files in it. */
#pragma once

#include "support/test.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static inline int workspace_enter(void **state) {
    char folder[] = P_tmpdir "/fluence-test-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return -1;
    *state = strdup(folder);
    return 0;
}

static inline int workspace_remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static inline int workspace_leave(void **state) {
    int failed = chdir("/") != 0 || nftw(*state, workspace_remove_entry, 16, FTW_DEPTH | FTW_PHYS) != 0;
    free(*state);
    return -failed;
}

#define workspace_test(test) cmocka_unit_test_setup_teardown(test, workspace_enter, workspace_leave)

static inline void workspace_write(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

/* The start of a file, as a string. Returns its length. */
static inline size_t workspace_read(const char *path, char *text, size_t capacity) {
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    size_t length = fread(text, 1, capacity - 1, file);
    text[length] = '\0';
    fclose(file);
    return length;
}

/* Hidden entries count. */
static inline int workspace_count(const char *path) {
    DIR *folder = opendir(path);
    int count = -2; /* . and .. */
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count;
}

#define assert_file_holds(path, expected)                                                                              \
    do {                                                                                                               \
        char file_text[4096];                                                                                          \
        workspace_read(path, file_text, sizeof file_text);                                                             \
        assert_string_equal(file_text, expected);                                                                      \
    } while (0)
