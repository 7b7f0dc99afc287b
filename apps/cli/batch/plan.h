/* A shard's models, each with the name of its folder. */
#pragma once

#include "batch/journal.h"
#include "options.h"

/* Strings are offsets into the plan's text, so that a plan can be sent to other processes as two arrays. */
typedef struct Model {
    uint64_t id;
    size_t path, name;
} Model;

typedef struct Plan {
    Model *models;
    size_t count;
    char *text;
    size_t text_size;
} Plan;

/* Prints its own error. Release the plan either way. */
bool plan_make(Plan *plan, const Options *options, Journal *journal);
void plan_release(Plan *plan);
