/* Writing files that appear whole or not at all. Also implements fluence_check_writable and fluence_write_file. */
#pragma once

#include "base/file.h"

/* Writes `parts` one after another, creating missing folders. A symbolic link stays and its target is replaced;
 * pipes, devices and the standard streams are written in place. */
bool output_file_write(const char *path, const Bytes *parts, size_t part_count, Report *report);
/* Also waits for the disk, so that after a power cut the file is the old one or the new one. */
bool output_file_write_durably(const char *path, const Bytes *parts, size_t part_count, Report *report);
