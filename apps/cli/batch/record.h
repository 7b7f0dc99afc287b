/* One line of results.jsonl. Every later release must read it: docs/data-sets.md is the specification. */
#pragma once

#include "batch/folder.h"

#include <jansson.h>

enum {
    RECORD_VERSION = 1
};

/* The part of a line that a later run needs. It owns nothing. */
typedef struct Record {
    uint64_t id;
    const char *name, *input;
    bool succeeded;
    json_t *settings;
    uint64_t stamp;    /* Of the input. */
    json_t *also_read; /* The stamps of its other sources by their paths, or NULL. */
    FileSet files;     /* After a failure, those of an earlier success. */
} Record;

/* A hash as 16 digits. JSON's numbers cannot hold one. */
typedef struct Hex {
    char digits[17];
} Hex;

Hex hex_from(uint64_t value);
/* 0 for NULL. */
uint64_t hex_value(const char *digits);

/* False unless `line` is a sound record of this version. The record points into it. */
bool record_read(json_t *line, Record *record);
/* With the members of `details` as well. The caller releases it; NULL without memory. */
json_t *record_write(const Record *record, json_t *details);
