/* Stand-ins for parts of src/base, put in place by the linker's --wrap.
 *
 * A file named input.* holds the input, and any other path leads to the file of that name in the working folder. Each
 * is a copy on the heap, where a sanitizer sees its end. */
#pragma once

#include "base/file.h"

#define INPUT_STEM "input"

/* Until the next call. */
void set_input_file(Bytes input);
