/* The models that a command line names: by themselves, by their folders or in a list. */
#pragma once

#include "options.h"

#include <stdio.h>

/* Writes each path to `paths` with its closing NUL, in an order that every shard agrees on. Prints its own error. */
bool inputs_gather(const Options *options, FILE *paths);
