#include "manual.h"

static void print_name(const Flag *flag) {
    printf(" %s", flag->name);
}

static void print_value_case(const Flag *flag) {
    if (!flag->value_name)
        return;
    printf("        %s) words='", flag->name);
    print_choices(flag);
    printf("' paths=%s ;;\n", flag_takes_folder(flag) ? "dirnames" : flag_takes_file(flag) ? "default" : "");
}

static void print_command_case(const char *pattern, Command command) {
    printf("    %s)\n        flags='", pattern);
    visit_flags(command, print_name);
    puts("'\n        case $flag in");
    visit_flags(command, print_value_case);
    puts("        *) flag= ;;\n        esac ;;");
}

void print_bash(void) {
    fputs("# Completion for fluence, generated from its table of flags.\n"
          "_fluence() {\n"
          "    local commands='",
          stdout);
    for (const CommandUsage *command = &COMMANDS[COMMAND_RENDER]; command->name; command++)
        printf("%s ", command->name);
    puts("'\n"
         "    local current=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD-1]}\n"
         "    local command= flags words= paths=default word\n"
         "    # Bash splits --flag=value into three words.\n"
         "    [[ $current != = ]] || current=\n"
         "    [[ $flag != = ]] || flag=${COMP_WORDS[COMP_CWORD-2]}\n"
         "    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
         "        [[ -n $command || \" $commands\" != *\" $word \"* ]] || command=$word\n"
         "    done\n"
         "    case $command in");
    for (Command command = COMMAND_RENDER; COMMANDS[command].name; command++)
        print_command_case(COMMANDS[command].name, command);
    print_command_case("*", COMMAND_NONE);
    puts("    esac\n"
         "    if [[ -z $flag && $current == -* ]]; then\n"
         "        words=$flags paths=\n"
         "    elif ((COMP_CWORD == 1)); then\n"
         "        words=$commands\n"
         "    fi\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
         "    [[ -z $paths ]] || compopt -o \"$paths\"\n"
         "}\n"
         "complete -F _fluence fluence");
}
