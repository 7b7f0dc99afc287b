/* Writing files that appear whole or not at all. Also implements fluence_check_writable and fluence_write_file. */
#pragma once

#include "base/file.h"

/* Writes `parts` one after another, creating missing folders. A symbolic link stays and its target is replaced;
 * pipes, devices and the standard streams are written in place. */
bool output_file_write(const char *path, const Bytes *parts, size_t part_count, Report *report);
