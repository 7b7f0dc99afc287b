#include "names.h"

#include <glob.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int compare_texts(const void *a, const void *b) {
    return strcmp(a, b);
}

const char *lasting_text(const char *text) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *texts;
    char *copy = strdup(text);
    pthread_mutex_lock(&lock);
    char **entry = copy ? tsearch(copy, &texts, compare_texts) : NULL;
    const char *kept = entry ? *entry : "(out of memory)";
    pthread_mutex_unlock(&lock);
    if (kept != copy)
        free(copy);
    return kept; /* NOLINT(clang-analyzer-unix.Malloc): the tree holds it. */
}

void names_add(Names *names, const char *text, bool is_absent) {
    bool is_full = (names->count & (names->count - 1)) == 0;
    Name *items = is_full ? reallocarray(names->items, 2 * names->count + 1, sizeof *items) : names->items;
    if (!items)
        return;
    names->items = items;
    items[names->count] = (Name){strdup(text), is_absent};
    names->count += items[names->count].text != NULL;
}

void names_add_files(Names *names, const char *pattern) {
    glob_t found = {0};
    glob(pattern, GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        names_add(names, found.gl_pathv[i], false);
    globfree(&found);
}

void names_clear(Names *names) {
    for (size_t i = 0; i < names->count; i++)
        free(names->items[i].text);
    free(names->items);
    *names = (Names){0};
}

size_t names_find(const Names *names, const char *value) {
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->items[i].text, value) == 0)
            return i;
    size_t index = strtoul(value, NULL, 10);
    return *value && !value[strspn(value, "0123456789")] && index < names->count ? index : names->count;
}

const char *names_value(const Names *names, size_t index) {
    const char *name = names->items[index].text;
    if (*name && names_find(names, name) == index)
        return lasting_text(name);
    /* Zeros in front step round items that are named with digits. */
    char digits[32];
    for (int width = 1; width < (int)sizeof digits; width++) {
        snprintf(digits, sizeof digits, "%0*zu", width, index);
        if (names_find(names, digits) == index)
            break;
    }
    return lasting_text(digits);
}
