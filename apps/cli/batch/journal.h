/* results.jsonl, which any number of processes on any number of machines may share. A model's last line counts.
 *
 * O_APPEND is not atomic on NFS, so writers take a lock. Each function prints its own error. */
#pragma once

#include "batch/record.h"

#include <stdio.h>
#include <sys/types.h>

#define JOURNAL_NAME "results.jsonl"

typedef struct Journal {
    const char *folder;
    Path path;
    int locks;     /* A file of their own, since tidying replaces the journal. */
    bool can_lock; /* A batch that has its folder to itself can do without. */

    /* Of the lines read so far. */
    json_t *owners; /* The id of the first model that had files under each folded name. */
    json_t *places; /* Where each id's last line starts. */
    off_t read_to;
    FILE *file; /* Kept open, so that no later journal can have its inode's number. */
} Journal;

/* Creates the folder. Close the journal either way. */
bool journal_open(Journal *journal, const char *folder, bool is_shared);
void journal_close(Journal *journal);

typedef void RecordVisitor(void *user, const Record *record);

/* Visits the lines that are new since the last call. Skips those that a crash tore, and refuses any other stranger. */
bool journal_read(Journal *journal, RecordVisitor *visit, void *user);
/* Reads them too, and visits the model's last record if it has one. */
bool journal_recall(Journal *journal, uint64_t id, RecordVisitor *visit, void *user);
/* Whether those lines give the name to another model than `id`. */
bool journal_has_rival(const Journal *journal, const char *name, uint64_t id);
bool journal_append(const Journal *journal, const Record *record, json_t *details);
/* Leaves one line for each model. */
bool journal_tidy(const Journal *journal);

/* False if another process is rendering that model. The hold ends with this process, however that ends. */
bool journal_hold_model(const Journal *journal, uint64_t id);
void journal_release_model(const Journal *journal, uint64_t id);
