/* One flag: how it is spelt, read and explained. */
#pragma once

#include "options.h"

typedef struct Flag Flag;

/* Stores `text` in `field`, which lies within Options. False if the flag does not take that value. */
typedef bool Reader(const Flag *flag, const char *text, void *field);

typedef struct ValueKind {
    Reader *read;
    const char *expected; /* Completes "expected ...", where neither a range nor choices do. */
} ValueKind;

typedef struct Choice {
    const char *name;
    unsigned value;
} Choice;

struct Flag {
    const char *name;
    const char *value_name; /* NULL for a switch. */
    const ValueKind *kind;
    size_t field; /* An offset into Options. */
    const char *help;
    size_t given;          /* The offset of a bool to set as well, or 0. */
    uint32_t low, high;    /* For an integer; a switch that sets an enum sets it to `low`. */
    const Choice *choices; /* Ends with a NULL name. */
    bool for_merge;        /* That command takes it too. */
    bool not_for_batch;    /* That command takes the rest of its group. */
    bool not_for_view;     /* Likewise. It asks for an end, or for more than a picture. */
    bool keeps_pictures;   /* Changing it is no reason for a batch to render a model again. */
};

typedef struct FlagGroup {
    const char *title;
    unsigned commands; /* One bit for each Command that takes these flags. */
    const Flag *flags; /* Ends with a NULL name. */
} FlagGroup;

typedef struct CommandUsage {
    const char *name, *operands, *help;
} CommandUsage;

/* By Command, from COMMAND_RENDER on. Ends with a NULL name. */
extern const CommandUsage COMMANDS[];
/* Ends with a NULL title. */
extern const FlagGroup FLAG_GROUPS[];
extern const Flag FILM_FLAGS[], RESUME_FLAGS[], BATCH_FLAGS[];

extern const ValueKind SWITCH_ON, SWITCH_OFF, SWITCH_TO, VALUE_TEXT, VALUE_PATHS, VALUE_INTEGER, VALUE_CHOICE,
    VALUE_FLOAT, VALUE_FLOAT_FROM_ZERO, VALUE_FLOAT_ABOVE_ZERO, VALUE_DOUBLE, VALUE_DOUBLE_FROM_ZERO,
    VALUE_DOUBLE_ABOVE_ZERO, VALUE_FIELD_OF_VIEW, VALUE_POINT, VALUE_BYTES, VALUE_RESOLUTION, VALUE_FRAMES,
    VALUE_SAMPLES, VALUE_DEVICE, VALUE_ENVIRONMENT;
extern const ValueKind VALUE_LENS, VALUE_INTRINSICS, VALUE_POSE, VALUE_VIEWS, VALUE_SHARD, VALUE_ELEVATION;

/* NULL if there is none. */
const Flag *flag_named(const char *name);
bool flag_is_for(const FlagGroup *group, const Flag *flag, Command command);
/* What the flag takes, to complete "expected ...". */
void flag_describe_value(const Flag *flag, char *text, size_t size);

/* These print the error if the flags do not go together. */
bool resume_flags_check(const Options *options);
bool batch_flags_settle(Options *options);
