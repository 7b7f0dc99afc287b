#include "manual.h"

static void print_description(const char *text) {
    fputs(" -d '", stdout);
    print_escaped(text, "\\'");
    puts("'");
}

static void print_flag(const Flag *flag) {
    printf("complete -c fluence -n $when -l %s", flag->name + 2);
    if (flag->value_name) {
        printf(" %s -a '%s", flag_takes_file(flag) ? "-r" : "-x",
               flag_takes_folder(flag) ? "(__fish_complete_directories)" : "");
        print_choices(flag);
        putchar('\'');
    }
    print_description(flag->help);
}

void print_fish(void) {
    fputs("# Completion for fluence, generated from its table of flags.\n"
          "set -l when 'not __fish_seen_subcommand_from",
          stdout);
    for (const CommandUsage *command = &COMMANDS[COMMAND_RENDER]; command->name; command++)
        printf(" %s", command->name);
    puts("'");
    visit_flags(COMMAND_NONE, print_flag);
    for (Command command = COMMAND_RENDER; COMMANDS[command].name; command++) {
        printf("\ncomplete -c fluence -n __fish_use_subcommand -a %s", COMMANDS[command].name);
        print_description(COMMANDS[command].help);
        printf("set when '__fish_seen_subcommand_from %s'\n", COMMANDS[command].name);
        visit_flags(command, print_flag);
    }
}
