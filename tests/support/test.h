/* cmocka with the headers that it needs, and assertions that say what they found. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

/* Fails on NaN too. */
#define assert_near(found, expected, tolerance)                                                                        \
    do {                                                                                                               \
        double found_value = (found), expected_value = (expected), allowed = (tolerance);                              \
        if (!(fabs(found_value - expected_value) <= allowed))                                                          \
            fail_msg("%s is %.9g, not %.9g within %.3g", #found, found_value, expected_value, allowed);                \
    } while (0)

#define assert_contains(text, part)                                                                                    \
    do {                                                                                                               \
        const char *whole_text = (text);                                                                               \
        if (!whole_text || !strstr(whole_text, part))                                                                  \
            fail_msg("\"%s\" lacks \"%s\"", whole_text ? whole_text : "(null)", part);                                 \
    } while (0)
