/* Each command prints its own error and is false if it fails. */
#pragma once

#include "console.h"
#include "options.h"

bool run_render(const Options *options, Messages *messages);
/* Becomes the viewer, so it returns only if it fails. */
bool run_view(const Options *options);
bool run_merge(const Options *options, Messages *messages);
bool run_info(const Options *options, Messages *messages);
bool run_list(Messages *messages);
void print_devices(void);
void print_help(void);
