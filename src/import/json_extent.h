/* The limits on JSON, checked on its text, since a tree takes many times the time and the memory. */
#pragma once

#include "import/sweep.h"

/* Leaves mistakes of syntax for the parser to find. */
bool json_check_extent(Bytes text, Sweep sweep, const char *path, Report *report);
