/* The machine's memory. */
#pragma once

#include "base/file.h"

/* In bytes, swap included. */
double memory_of_machine(void);

/* Fails under `path` if `needed` bytes exceed `memory`. Linux grants such a demand, and kills the process later. */
bool memory_check(double needed, double memory, const char *path, Report *report);

/* Makes a part of what file_map gave no longer resident. It would wipe any other memory. */
void memory_drop_mapped(Bytes part);
