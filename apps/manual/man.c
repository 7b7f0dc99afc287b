#include "manual.h"

/* Begins with a character of no width, so that a leading dot or quote is not a request. */
static void print_text(const char *text) {
    fputs("\\&", stdout);
    print_escaped(text, "\\-");
}

static void print_item(const char *bold, const char *italic) {
    fputs(".TP\n\\fB", stdout);
    print_text(bold);
    if (italic && *italic) {
        fputs("\\fR \\fI", stdout);
        print_text(italic);
    }
    puts("\\fR");
}

static void print_commands_of(const FlagGroup *group, const Flag *flag) {
    const char *separator = ".br\nFor ";
    for (Command command = COMMAND_RENDER; COMMANDS[command].name; command++)
        if (flag_is_for(group, flag, command)) {
            printf("%s%s", separator, COMMANDS[command].name);
            separator = ", ";
        }
    puts(".");
}

static void print_flag(const FlagGroup *group, const Flag *flag) {
    print_item(flag->name, flag->value_name);
    print_text(flag->help);
    if (flag->kind == &VALUE_CHOICE || flag->kind == &VALUE_INTEGER) {
        char values[256];
        flag_describe_value(flag, values, sizeof values);
        fputs(flag->kind == &VALUE_CHOICE ? ":\n" : ";\n", stdout);
        print_text(values);
    }
    putchar('\n');
    print_commands_of(group, flag);
}

void print_man_page(void) {
    printf(".TH FLUENCE 1 \"\" \"Fluence %s\"\n", fluence_version());
    puts(".SH NAME\nfluence \\- path\\-trace glTF on a GPU or the CPU\n"
         ".SH SYNOPSIS\n\\fBfluence\\fR \\fICOMMAND\\fR [\\fIFLAG\\fR...]\n"
         ".SH COMMANDS");
    for (const CommandUsage *command = &COMMANDS[COMMAND_RENDER]; command->name; command++) {
        print_item(command->name, command->operands);
        print_text(command->help);
        putchar('\n');
    }
    puts(".PP\n\\fISCENE\\fR is a .gltf, .glb or scene .json file, or a name from \\fB\\-\\-list\\fR.\n"
         ".SH OPTIONS\nA value follows its flag after a space or an equals sign.");
    for (const FlagGroup *group = FLAG_GROUPS; group->title; group++) {
        printf(".SS %s\n", group->title);
        for (const Flag *flag = group->flags; flag->name; flag++)
            print_flag(group, flag);
    }
    puts(".SH ENVIRONMENT\n.TP\n.B FLUENCE_OIDN\nThe path of Open Image Denoise's library, for \\fB\\-\\-denoise\\fR.\n"
         ".SH EXIT STATUS\n0 on success, and 1 on any failure,\nwhich prints a line that starts with \"error:\".\n"
         ".SH EXAMPLES\n.nf\nfluence render model.glb \\-\\-env sky.hdr \\-\\-spp 256 \\-o model.png\n"
         "fluence batch models/ \\-\\-out\\-dir set \\-\\-views 150 \\-\\-normalize\n.fi\n"
         ".SH SEE ALSO\nThe full manual, in share/doc/fluence/docs under the installation's prefix.");
}
