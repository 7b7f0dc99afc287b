/* A shard's models, each with its name and with what an earlier run left of it. */
#pragma once

#include "batch/journal.h"
#include "options.h"

/* Strings are offsets into the plan's text, so that a plan can be sent to other processes as two arrays. */
typedef struct Model {
    uint64_t id;
    size_t path, name;

    /* From its last record, if it has one. */
    FileSet earlier_files; /* None if it failed. */
    bool had_these_settings;
    uint64_t earlier_stamp;
    size_t also_read, also_read_count; /* Paths, one after another. */
} Model;

typedef struct Plan {
    Model *models;
    size_t count;
    char *text;
    size_t text_size;
} Plan;

/* Prints its own error. Release the plan either way. */
bool plan_make(Plan *plan, const Options *options, json_t *settings, Journal *journal);
void plan_release(Plan *plan);

/* Whether its last record stands, be that a success or a failure. Looks at the model's files and at its pictures. */
bool plan_is_current(const Plan *plan, const Model *model, const char *out_dir);
