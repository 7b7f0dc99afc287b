/* One way through JSON text, for checking limits: a tree takes twenty times the memory and the time. Mistakes of syntax
 * are left for the parser to find. On valid text, a skim reads what the parser will. */
#pragma once

#include "import/sweep.h"

#include <jansson.h>
#include <string.h>

enum {
    SKIM_TEXT_SIZE = 256
};

typedef struct SkimContainer {
    const uint8_t *key; /* The last string before it. */
    uint32_t room;      /* For further keys and values. */
} SkimContainer;

typedef struct Skim {
    const uint8_t *token; /* The first byte of the next key, value or closing bracket. NULL when there are no more. */
    char key[SKIM_TEXT_SIZE];
    bool is_within_limits;

    const uint8_t *block, *next_block, *end;
    uint64_t starts;                       /* Of the block's later tokens. */
    bool in_string, in_scalar, is_escaped; /* Of the next block's first byte. */
    Sweep sweep;
    const char *path;
    Report *report;
    const uint8_t *last_string;
    size_t depth, total;
    SkimContainer open[JSON_PARSER_MAX_DEPTH + 1];
} Skim;

/* Reads the value that `text` begins with. Past a limit on JSON, it reports that under `path` and ends. */
void skim_begin(Skim *skim, Bytes text, Sweep sweep, const char *path, Report *report);
/* Skims all of it, for those limits alone. */
bool skim_check(Bytes text, Sweep sweep, const char *path, Report *report);

/* `*at` is a backslash before the text's last byte, and moves to the end of its escape. Gives what a key, a path or
 * base64 may escape, and otherwise '?'. */
uint8_t json_unescape(const uint8_t **at, const uint8_t *end);

/* ---- Each of these passes one value, of whatever kind ---- */

void skim_skip(Skim *skim);
/* Whether it is not null. */
bool skim_is_present(Skim *skim);
/* 0 unless it is an array. */
uint32_t skim_item_count(Skim *skim);
double skim_number(Skim *skim, double fallback);
/* Whether it is a number with a digit other than 0. Far quicker than reading it. */
bool skim_is_nonzero(Skim *skim);
/* Empty unless it is a string that fits. Its escapes are read by json_unescape. */
void skim_text(Skim *skim, char text[SKIM_TEXT_SIZE]);
/* A string as it is written, with its quotation marks. Empty for anything else. */
Bytes skim_literal(Skim *skim);

/* ---- And so do these loops. A body may pass the item or the member's value, or else leave it to be skipped. ---- */

typedef struct SkimLoop {
    uint8_t bracket; /* That opens the container, until it has been passed. */
    bool has_keys;
    uint32_t count; /* So far, with this one. */
    const uint8_t *value;
} SkimLoop;

bool skim_next(Skim *skim, SkimLoop *loop);

#define FOR_EACH_ITEM(skim, item) for (SkimLoop item = {.bracket = '['}; skim_next(skim, &(item));)
#define FOR_EACH_MEMBER(skim, member) for (SkimLoop member = {.bracket = '{'}; skim_next(skim, &(member));)

/* Of the member whose value comes next. */
static inline bool skim_key_is(const Skim *skim, const char *name) {
    return memcmp(skim->key, name, strlen(name) + 1) == 0;
}
