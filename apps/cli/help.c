#include "commands.h"
#include "flag.h"

static void print_flag(const Flag *flag) {
    char usage[64];
    snprintf(usage, sizeof usage, "%s %s", flag->name, flag->value_name ? flag->value_name : "");
    printf("  %-24s%s", usage, flag->help);
    if (flag->kind == &VALUE_CHOICE) {
        char choices[128];
        flag_describe_value(flag, choices, sizeof choices);
        printf(": %s", choices);
    }
    putchar('\n');
}

void print_help(void) {
    puts("Fluence path-traces glTF on a GPU or the CPU.\n"
         "\n"
         "  fluence render SCENE [flags]   write an image\n"
         "  fluence info SCENE [--json]    what is in a scene, and every warning\n"
         "  fluence merge PART... -o FILE  sum the parts that --samples rendered\n"
         "  fluence devices                what can render here; for what cannot, why\n"
         "\n"
         "SCENE is a .gltf, .glb or scene .json file, or a name from --list. For example:\n"
         "\n"
         "  fluence render model.glb --env sky.hdr --res 1920x1080 --spp 256 -o model.png");
    for (const FlagGroup *group = FLAG_GROUPS; group->title; group++) {
        printf("\n%s\n", group->title);
        for (const Flag *flag = group->flags; flag->name; flag++)
            print_flag(flag);
    }
}
