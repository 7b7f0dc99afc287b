#include "manual.h"

/* Within double quotes, and then within one of _arguments' fields. */
#define SPECIAL "\\\"`$[]:"

static void print_flag(const Flag *flag) {
    printf("        \"*%s%s[", flag->name, flag->value_name ? "=" : "");
    print_escaped(flag->help, SPECIAL);
    putchar(']');
    if (flag->value_name) {
        putchar(':');
        print_escaped(flag->value_name, SPECIAL);
        fputs(":{compadd -- ", stdout);
        print_choices(flag);
        printf("%s}", flag_takes_folder(flag) ? "; _files -/" : flag_takes_file(flag) ? "; _files" : "");
    }
    puts("\"");
}

static void print_command_case(const char *pattern, Command command) {
    printf("%s)\n    flags=(\n", pattern);
    visit_flags(command, print_flag);
    puts("    ) ;;");
}

void print_zsh(void) {
    puts("#compdef fluence\n"
         "# Generated from its table of flags.\n"
         "local -a flags subcommands=(");
    for (const CommandUsage *command = &COMMANDS[COMMAND_RENDER]; command->name; command++) {
        printf("    \"%s:", command->name);
        print_escaped(command->help, "\\\"`$");
        puts("\"");
    }
    puts(")\n"
         "local -a names=(${subcommands%%:*})\n"
         "case ${${words:*names}[1]} in");
    for (Command command = COMMAND_RENDER; COMMANDS[command].name; command++)
        print_command_case(COMMANDS[command].name, command);
    print_command_case("*", COMMAND_NONE);
    puts("esac\n"
         "_arguments -S $flags '1: :{_describe command subcommands; _files}' '*:file:_files'");
}
