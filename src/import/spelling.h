/* Guessing what a mistyped word was meant to be. */
#pragma once

/* The word of the NULL-terminated `known` that `typed` most resembles. NULL if none is close. */
const char *spelling_nearest(const char *typed, const char *const *known);
