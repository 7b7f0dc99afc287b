/* `fluence batch`: one process's share of it, from the list of models to their folders and records. */
#pragma once

#include "batch/plan.h"
#include "batch/viewpoints.h"

/* How many models came to each end. */
typedef struct Outcomes {
    uint64_t rendered, kept, failed;
} Outcomes;

typedef struct Batch {
    const Options *options;
    fluence_renderer_options renderer; /* The options', unless the caller picks a GPU. */
    Viewpoints viewpoints;
    json_t *settings;
    uint64_t settings_stamp;
    json_t *codes_seen; /* Of the warnings and notes that have been printed. */
    Journal journal;
    Plan plan;
    Outcomes outcomes;
    uint32_t setbacks; /* Models that had succeeded and have now failed, since the last success. */
    double started;
} Batch;

/* Says which of the plan's models this process is to render. */
typedef struct Dealer Dealer;
struct Dealer {
    bool (*next)(Dealer *dealer, size_t *index); /* False when there are no more. */
    void (*tend)(Dealer *dealer);                /* Called every few milliseconds, unless it is NULL. */
};

/* All but the plan. These print their own errors. Close the batch either way. */
bool batch_open(Batch *batch, const Options *options, bool is_shared, Messages *messages);
/* Tidies the journal and prints the totals. True if every model of the plan has its pictures. */
bool batch_finish(const Batch *batch, Outcomes totals);
void batch_close(Batch *batch);

/* ---- For the supervisor ---- */

typedef struct Attempt {
    const Model *model;
    FileSet earlier_files;
    bool had_succeeded;
    uint64_t stamp; /* Taken before the model is read, so that a change meanwhile is noticed next time. */
} Attempt;

/* Leaves the attempt's model NULL if there is nothing to do for it. Otherwise one of the last three functions must
 * follow. False if the batch cannot go on. */
bool batch_take_model(Batch *batch, size_t index, Attempt *attempt);
/* Says where to read the model, and gives it an empty folder. */
void batch_begin_attempt(const Batch *batch, Attempt *attempt, Path input, Path folder);
/* `files` is NULL if it failed. False if the batch cannot go on. */
bool batch_conclude(Batch *batch, const Attempt *attempt, const FileSet *files, json_t *details);
/* Likewise for a model that took the worker with it. */
bool batch_convict(Batch *batch, const Attempt *attempt, double seconds, const char *cause);
void batch_abandon(const Batch *batch, const Attempt *attempt);
