/* Text that is read and written alike under any locale that the host program has set. */
#pragma once

#include <locale.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/* For the functions of the C library whose names end in _l. */
locale_t c_locale(void);

/* As vsnprintf, always with a decimal point. */
int text_format(char *text, size_t size, const char *format, va_list arguments);

bool text_equal_ignoring_case(const char *a, const char *b);
