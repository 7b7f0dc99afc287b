/* The lens files of lenses/, which are built into the library. */
#pragma once

typedef struct ShippedLens {
    const char *name, *text;
} ShippedLens;

/* Ends with a NULL name. */
extern const ShippedLens SHIPPED_LENSES[];
