/* What an earlier run left of a model, and whether that still holds. */
#pragma once

#include "batch/record.h"

/* Zero is a model without a record. */
typedef struct History {
    FileSet files; /* Those in its folder. */
    bool succeeded;
    bool is_current; /* Its settings and sources are the same, as far as the sources are still there. */
    Path lost;       /* A source that has gone since, or empty. Rendering again could then only spoil the pictures. */
} History;

/* `input` is the model's path today. Looks at its sources, and not at its pictures. */
void history_recall(History *history, const Record *record, const char *input, const json_t *settings);
/* Record.also_read for an array of paths. NULL if it is empty. */
json_t *history_stamp_files(const json_t *paths);
