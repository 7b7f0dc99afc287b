#include "base/text.h"

#include <pthread.h>
#include <stdio.h>
#include <strings.h>

static locale_t plain_locale;

static void create_locale(void) {
    plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

locale_t c_locale(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_locale);
    return plain_locale;
}

int text_format(char *text, size_t size, const char *format, va_list arguments) {
    locale_t hosts = uselocale(c_locale());
    int length = vsnprintf(text, size, format, arguments);
    uselocale(hosts);
    return length;
}

bool text_equal_ignoring_case(const char *a, const char *b) {
    return strcasecmp_l(a, b, c_locale()) == 0;
}
