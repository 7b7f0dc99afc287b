/* Texts that cross between threads, and lists of them for the panel's menus. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A copy that lasts as long as the program. Equal texts share one. */
const char *lasting_text(const char *text);

typedef struct Name {
    char *text;
    bool is_absent; /* Listed, but not to be chosen. */
} Name;

/* Zero is empty. */
typedef struct Names {
    Name *items;
    size_t count;
} Names;

/* Out of memory, the list is left as it was. */
void names_add(Names *names, const char *text, bool is_absent);
/* Adds the paths that match, in order. */
void names_add_files(Names *names, const char *pattern);
void names_clear(Names *names);

/* Flags take a name or a decimal index, and a name wins. */

/* The item that `value` picks, or `count` if none. */
size_t names_find(const Names *names, const char *value);
/* A value that picks the item, which lasts as long as the program. */
const char *names_value(const Names *names, size_t index);
