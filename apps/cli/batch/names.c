#include "batch/names.h"

#include "paths.h"

#include <limits.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

enum {
    LAST_CHARACTER = 0x10FFFF
};

/* Returns the locale to go back to. */
static locale_t use_utf8(void) {
    static locale_t utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    return uselocale(utf8);
}

static bool is_safe(wchar_t character, bool is_first, bool is_last) {
    if (character > LAST_CHARACTER || iswcntrl((wint_t)character) || wcschr(L"/\\:*?\"<>|", character))
        return false;
    return !((is_first || is_last) && (character == '.' || character == ' '));
}

/* Of `length` bytes, as many whole characters as make `limit`. */
static void mend(const char *text, size_t length, size_t limit, bool fold, Name name) {
    locale_t before = use_utf8();
    size_t used = 0;
    for (size_t at = 0; at < length && used < limit;) {
        wchar_t character = 0;
        size_t size = mbrtowc(&character, text + at, length - at, &(mbstate_t){0});
        bool is_text = size > 0 && size <= length - at;
        at += is_text ? size : 1;
        if (!is_text || !is_safe(character, used == 0, at == length || used + size >= limit))
            character = '_';
        used += wcrtomb(name + used, fold ? (wchar_t)towlower((wint_t)character) : character, &(mbstate_t){0});
    }
    name[used] = '\0';
    uselocale(before);
}

void name_from_path(const char *path, Name name) {
    const char *file = file_name(path), *dot = strrchr(file, '.');
    mend(file, dot ? (size_t)(dot - file) : strlen(file), LONGEST_STEM, false, name);
    if (!*name)
        snprintf(name, sizeof(Name), "_");
}

bool name_is_safe(const char *name) {
    Name mended;
    mend(name, strlen(name), sizeof(Name) - MB_LEN_MAX, false, mended);
    return *name && strcmp(name, mended) == 0;
}

void name_fold(const char *name, Name folded) {
    mend(name, strlen(name), sizeof(Name) - MB_LEN_MAX, true, folded);
}
