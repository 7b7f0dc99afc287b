/* Each command prints its own error and is false if it fails. */
#pragma once

#include "console.h"
#include "options.h"

#include <fluence/share.h>

typedef bool CommandRunner(const Options *options, Messages *messages);

/* Reads the command line, calls `run` and exits. */
_Noreturn void run_program(int argc, char **argv, CommandRunner *run);
/* Whichever of those below the options name. */
bool run_command(const Options *options, Messages *messages);

bool run_render(const Options *options, Messages *messages);
/* One process's share of each frame; the first writes the files. NULL is the whole. */
bool run_render_share(const Options *options, const fluence_share *share, Messages *messages);
/* Becomes the viewer, so it returns only if it fails. */
bool run_view(const Options *options);
bool run_batch(const Options *options, Messages *messages);
bool run_merge(const Options *options, Messages *messages);
bool run_info(const Options *options, Messages *messages);
bool run_list(Messages *messages);
/* Says which of the options do nothing on the device that was chosen, which is NULL if none was needed. */
void note_unused_device_flags(const Options *options, const char *device);
void print_devices(void);
void print_help(void);
