#include "commands.h"
#include "flag.h"

#include <string.h>

static void print_flag(const Flag *flag) {
    char usage[64];
    snprintf(usage, sizeof usage, "%s %s", flag->name, flag->value_name ? flag->value_name : "");
    printf("  %-23s %s", usage, flag->help);
    if (flag->kind == &VALUE_CHOICE) {
        char choices[128];
        flag_describe_value(flag, choices, sizeof choices);
        printf(": %s", choices);
    }
    putchar('\n');
}

void print_help(void) {
    puts("Fluence path-traces glTF on a GPU or the CPU.\n");
    for (const CommandUsage *command = &COMMANDS[COMMAND_RENDER]; command->name; command++)
        printf("  fluence %s %-*s%s\n", command->name, 29 - (int)strlen(command->name), command->operands,
               command->help);
    puts("\n"
         "SCENE is a .gltf, .glb or scene .json file, or a name from --list. For example:\n"
         "\n"
         "  fluence render model.glb --env sky.hdr --res 1920x1080 --spp 256 -o model.png\n"
         "  fluence batch models/ --out-dir set --views 150 --pattern sphere --normalize --transparent");
    for (const FlagGroup *group = FLAG_GROUPS; group->title; group++) {
        printf("\n%s\n", group->title);
        for (const Flag *flag = group->flags; flag->name; flag++)
            print_flag(flag);
    }
}
