/* The man page and the shells' completions, from the command line's own tables. Each goes to standard output. */
#pragma once

#include "cli/flag.h"

#include <stdio.h>

void print_man_page(void);
void print_bash(void);
void print_fish(void);
void print_zsh(void);

typedef void FlagVisitor(const Flag *flag);
/* With COMMAND_NONE, those of `fluence SCENE`. */
void visit_flags(Command command, FlagVisitor *visit);

bool flag_takes_file(const Flag *flag);
bool flag_takes_folder(const Flag *flag);
/* With spaces between them. */
void print_choices(const Flag *flag);
/* Puts a backslash before each character that is in `special`. */
void print_escaped(const char *text, const char *special);
