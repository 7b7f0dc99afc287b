#include "manual.h"

#include <stdlib.h>
#include <string.h>

void visit_flags(Command command, FlagVisitor *visit) {
    for (const FlagGroup *group = FLAG_GROUPS; group->title; group++)
        for (const Flag *flag = group->flags; flag->name; flag++)
            if (flag_is_for(group, flag, command == COMMAND_NONE ? COMMAND_RENDER : command))
                visit(flag);
}

bool flag_takes_file(const Flag *flag) {
    return flag->value_name &&
           (strstr(flag->value_name, "FILE") || flag->kind == &VALUE_ENVIRONMENT || flag->kind == &VALUE_LENS ||
            (flag->kind == &VALUE_TEXT && strcmp(flag->value_name, "LIST") == 0));
}

bool flag_takes_folder(const Flag *flag) {
    return flag->value_name && strcmp(flag->value_name, "DIR") == 0;
}

void print_choices(const Flag *flag) {
    for (const Choice *choice = flag->choices; choice && choice->name; choice++)
        printf("%s%s", choice == flag->choices ? "" : " ", choice->name);
}

void print_escaped(const char *text, const char *special) {
    for (; *text; text++)
        printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*print)(void);
    } FILES[] = {{"fluence.1", print_man_page},
                 {"fluence.bash", print_bash},
                 {"fluence.fish", print_fish},
                 {"fluence.zsh", print_zsh}};
    for (size_t i = 0; argc == 2 && i < sizeof FILES / sizeof *FILES; i++) {
        if (strcmp(argv[1], FILES[i].name) != 0)
            continue;
        if (freopen(argv[1], "w", stdout)) {
            FILES[i].print();
            if (!ferror(stdout) && fclose(stdout) == 0)
                return EXIT_SUCCESS;
        }
        perror(argv[1]);
        return EXIT_FAILURE;
    }
    fputs("usage: fluence_manual fluence.1|fluence.bash|fluence.fish|fluence.zsh\n", stderr);
    return EXIT_FAILURE;
}
