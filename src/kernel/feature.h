/* What a scene needs of the kernel. Functions take these as a mask that is constant where they are compiled, so a
 * scene pays neither registers nor instructions for what it lacks. */
#pragma once

enum {
    FEATURE_NONE = 0,
    FEATURE_ALPHA = 1 << 0,
    FEATURE_SHAPES = 1 << 1,
    FEATURE_INSTANCES = 1 << 2, /* Shared meshes. */
    FEATURE_TEXTURES = 1 << 3,  /* Base colour, metal-rough, normal and emissive maps on the first UV set. */
    FEATURE_TRANSMISSION = 1 << 4,
    FEATURE_ENVIRONMENT = 1 << 5,
    FEATURE_EMITTERS = 1 << 6,
    FEATURE_PUNCTUAL = 1 << 7,
    FEATURE_HISTORY = 1 << 8,       /* Media or light linking, for which a path remembers more. */
    FEATURE_RARE = 1 << 9,          /* Other maps, UV transforms, vertex colours, unlit materials, the glTF BRDF. */
    FEATURE_LIGHT_CHOICE = 1 << 10, /* More than one light, the sky included. */
    FEATURE_LAMPS = 1 << 11,
    FEATURE_PANES = 1 << 12, /* Punctual lights, and smooth thin walls for their shadow rays to cross. */
    FEATURE_GROUND = 1 << 24,
    /* These are also the flags of the materials that use them. */
    FEATURE_COAT = 1 << 25,
    FEATURE_SHEEN = 1 << 26,
    FEATURE_ANISOTROPY = 1 << 27,
    FEATURE_IRIDESCENCE = 1 << 28,
    FEATURE_TRANSLUCENCY = 1 << 29,
    FEATURE_DISPERSION = 1 << 30,
    FEATURES_OF_LAYERS = 63 << 25,
    FEATURE_ALL = ((1 << 13) - 1) | FEATURE_GROUND | FEATURES_OF_LAYERS,
    FEATURES_OF_LISTED_LIGHTS = FEATURE_EMITTERS | FEATURE_PUNCTUAL,
    FEATURES_WITH_HISTORY = FEATURE_HISTORY | FEATURE_LIGHT_CHOICE,
    FEATURES_OF_TRACING = FEATURE_ALPHA | FEATURE_SHAPES | FEATURE_INSTANCES | FEATURE_PANES,
};

/* The sets that devices compile the path step for. A scene takes the first that covers it. */
enum {
    VARIANT_PLAIN_ROOM = FEATURE_LIGHT_CHOICE | FEATURE_EMITTERS | FEATURE_SHAPES,
    VARIANT_GLASS_ROOM = VARIANT_PLAIN_ROOM | FEATURE_TRANSMISSION | FEATURE_HISTORY,
    VARIANT_MODEL_UNDER_SKY = FEATURE_TEXTURES | FEATURE_ALPHA | FEATURE_ENVIRONMENT,
    VARIANT_GLOWING_MODEL = VARIANT_MODEL_UNDER_SKY | FEATURE_EMITTERS | FEATURE_LIGHT_CHOICE,
    VARIANT_COMMON = VARIANT_GLOWING_MODEL | FEATURE_TRANSMISSION | FEATURE_PUNCTUAL | FEATURE_PANES,
    VARIANT_UNLAYERED = FEATURE_ALL & ~FEATURES_OF_LAYERS,
};
