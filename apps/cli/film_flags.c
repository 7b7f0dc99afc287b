/* The flags of docs/film.md. */
#include "flag.h"

#include <stdlib.h>
#include <string.h>

#define AT(member) offsetof(Options, member)

/* 0 for a name that is none. */
static uint32_t layers_named(const char *name, size_t length) {
    bool is_all = length == strlen("all") && strncmp(name, "all", length) == 0;
    return is_all ? FLUENCE_LAYERS_ALL : fluence_layer_named(name, length);
}

static bool read_layers(const Flag *flag, const char *text, void *field) {
    (void)flag;
    Options *options = field;
    options->frame.layers = 0;
    do {
        text += strspn(text, " ");
        size_t length = strcspn(text, ",");
        if (!layers_named(text, length))
            return false;
        options->frame.layers |= layers_named(text, length);
        text += length;
    } while (*text++);
    options->scene.keep_uvs = options->frame.layers & FLUENCE_LAYER_UV;
    return true;
}

static bool read_background(const Flag *flag, const char *text, void *field) {
    (void)flag;
    Options *options = field;
    const char *digits = strcmp(text, "white") == 0   ? "ffffff"
                         : strcmp(text, "black") == 0 ? "000000"
                                                      : text + (*text == '#');
    if (strlen(digits) != 6 || strspn(digits, "0123456789abcdefABCDEF") != 6)
        return false;
    unsigned long color = strtoul(digits, NULL, 16);
    for (int i = 0; i < 3; i++)
        options->output.background[i] = (uint8_t)(color >> 8 * (2 - i));
    options->output.has_background = options->frame.transparent = true;
    return true;
}

/* These two each set several options. */
static const ValueKind VALUE_LAYERS = {read_layers, "all, or some of depth,distance,position,geometric-normal,normal,"
                                                    "base-color,roughness,metalness,uv,instance,node,material,error"};
static const ValueKind VALUE_BACKGROUND = {read_background, "white, black or sRGB as RRGGBB"};

const Flag FILM_FLAGS[] = {
    {"--transparent", NULL, &SWITCH_ON, AT(frame.transparent), .help = "alpha in place of the sky"},
    {"--background", "COLOR", &VALUE_BACKGROUND, .help = "white, black or RRGGBB in place of the sky",
     .for_merge = true},
    {"--ground", NULL, &SWITCH_ON, AT(scene.ground), .help = "a floor that shows only shadows; implies --transparent"},
    {"--aov", "LIST", &VALUE_LAYERS, .help = "layers, in an EXR or as .npy files: all, or such as depth,normal,node",
     .not_for_view = true},
    {"--denoise", NULL, &SWITCH_ON, AT(frame.denoise), .help = "remove the noise that is left, with a neural network"},
    {"--time", "SECONDS", &VALUE_DOUBLE_ABOVE_ZERO, AT(frame.seconds), .help = "stop sampling after this long",
     .not_for_view = true},
    {"--noise", "LEVEL", &VALUE_FLOAT_ABOVE_ZERO, AT(frame.noise),
     .help = "sample adaptively down to this relative error, such as 0.02", .not_for_view = true},
    {"--clamp", "X", &VALUE_FLOAT_ABOVE_ZERO, AT(frame.clamp),
     .help = "limit scattered light; fewer fireflies, darker"},
    {0}};
