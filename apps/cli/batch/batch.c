/* A model's earlier files are removed, then its record is added, and then its new files take their place. Wherever
 * that is cut short, what lies in its folder was made as its last record says. */
#include "batch/batch.h"

#include "batch/inputs.h"
#include "batch/settings.h"
#include "batch/supervisor.h"
#include "commands.h"
#include "json.h"
#include "progress.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_LOSSES = 5
};

bool batch_open(Batch *batch, const Options *options, bool is_shared, Messages *messages) {
    *batch = (Batch){options, options->renderer, .codes_seen = json_object(), .journal = {.locks = -1},
                     .started = monotonic_seconds()};
    return viewpoints_prepare(&batch->viewpoints, options, messages) &&
           (batch->settings = settings_describe(options)) &&
           journal_open(&batch->journal, options->batch.out_dir, is_shared || options->batch.shard.count > 1);
}

void batch_close(Batch *batch) {
    viewpoints_release(&batch->viewpoints);
    json_decref(batch->settings);
    json_decref(batch->codes_seen);
    journal_close(&batch->journal);
    plan_release(&batch->plan);
}

/* ---- One model ---- */

static const char *path_of(const Batch *batch, const Model *model) {
    return batch->plan.text + model->path;
}

bool batch_take_model(Batch *batch, size_t index, Attempt *attempt) {
    const BatchOptions *options = &batch->options->batch;
    const Model *model = &batch->plan.models[index];
    bool succeeded = model->earlier_files.views > 0;
    if ((succeeded || options->skip_failed) && plan_is_current(&batch->plan, model, options->out_dir)) {
        ++*(succeeded ? &batch->outcomes.kept : &batch->outcomes.failed);
        return false;
    }
    if (succeeded && !input_stamp(path_of(batch, model), 0)) {
        batch->outcomes.failed++;
        return fail("%s: it is no longer there, so its earlier pictures and record stay", path_of(batch, model));
    }
    *attempt = (Attempt){.model = model};
    return journal_hold_model(&batch->journal, model->id) ||
           fail("%s: another batch is rendering it into %s", path_of(batch, model), options->out_dir);
}

void batch_begin_attempt(const Batch *batch, Attempt *attempt, Path input, Path folder) {
    path_format(input, "%s", path_of(batch, attempt->model));
    folder_name_draft(batch->journal.folder, attempt->model->id, folder);
    folder_discard_draft(folder);
    attempt->stamp = input_stamp(input, 0);
}

void batch_abandon(const Batch *batch, const Attempt *attempt) {
    Path draft;
    folder_name_draft(batch->journal.folder, attempt->model->id, draft);
    folder_discard_draft(draft);
    journal_release_model(&batch->journal, attempt->model->id);
}

/* The first of each code. A hundred thousand models would bury the errors, and their records have them all. */
static void print_new_messages(const Batch *batch, const json_t *messages, bool are_warnings) {
    for (size_t i = 0; i < json_array_size(messages); i++) {
        const char *code = NULL, *text = NULL;
        if (json_unpack(json_array_get(messages, i), "{ss ss}", "code", &code, "message", &text) != 0 ||
            json_object_get(batch->codes_seen, code))
            continue;
        json_object_set_new(batch->codes_seen, code, json_true());
        if (are_warnings)
            print_line(stderr, "warning: ", "%s [%s]", text, code);
        else
            print_line(stderr, "note: ", "%s", text);
    }
}

static void announce(Batch *batch, const Record *record, json_t *details) {
    print_new_messages(batch, json_object_get(details, "notes"), false);
    print_new_messages(batch, json_object_get(details, "warnings"), true);
    const char *error = json_string_value(json_object_get(details, "error"));
    if (record->succeeded && !batch->outcomes.rendered)
        note_unused_device_flags(batch->options, json_string_value(json_object_get(details, "device")));
    ++*(record->succeeded ? &batch->outcomes.rendered : &batch->outcomes.failed);
    if (record->succeeded)
        print_line(stderr, "wrote ", "%s/%s (%u view%s, %.2f s)", batch->journal.folder, record->name,
                   record->files.views, record->files.views == 1 ? "" : "s",
                   json_number_value(json_object_get(json_object_get(details, "seconds"), "total")));
    else if (error && strstr(error, record->input))
        (void)fail("%s", error);
    else
        (void)fail("%s: %s", record->input, error ? error : "its warnings are too long to record");
}

/* A folder that is there has the user's own files, or has lost its record, or was just made by a batch with another
 * list. This and the next return why the draft cannot go there, or NULL. */
static const char *find_obstacle(Batch *batch, const Record *record, const char *draft, const char *folder) {
    if (access(folder, F_OK) != 0)
        return NULL;
    if (!journal_read(&batch->journal, NULL, NULL) || journal_has_rival(&batch->journal, record->name, record->id))
        return "another batch has taken the name meanwhile; the same command will pick a new one";
    return folder_would_lose_files(draft, folder, &record->files) ? "that would replace files that " JOURNAL_NAME
                                                                    " does not account for; move them away"
                                                                  : NULL;
}

static const char *publish(Batch *batch, const Record *record, const char *draft, const char *folder) {
    if (rename(draft, folder) == 0)
        return NULL;
    const char *obstacle = find_obstacle(batch, record, draft, folder);
    return obstacle || folder_move_files(draft, folder, &record->files) ? obstacle : strerror(errno);
}

static uint64_t stamp_with(uint64_t stamp, const json_t *paths) {
    for (size_t i = 0; i < json_array_size(paths); i++)
        stamp = input_stamp(json_string_value(json_array_get(paths, i)), stamp);
    return stamp;
}

static bool store(Batch *batch, Record *record, const FileSet *earlier_files, json_t *details) {
    Path draft, folder;
    folder_name_draft(batch->journal.folder, record->id, draft);
    path_format(folder, "%s/%s", batch->journal.folder, record->name);
    folder_remove(folder, earlier_files);
    if (!record->succeeded)
        return journal_append(&batch->journal, record, details);
    const char *trouble = find_obstacle(batch, record, draft, folder);
    if (!trouble && !journal_append(&batch->journal, record, details))
        return false;
    if (!trouble && !(trouble = publish(batch, record, draft, folder)))
        return true;
    Path error;
    path_format(error, "cannot write %s: %s", folder, trouble);
    json_object_set_new(details, "error", json_from_text(error));
    record->succeeded = false;
    return journal_append(&batch->journal, record, details);
}

/* A slip in a flag can fail every model in an instant, and must not wipe out a finished set. */
static bool check_losses(Batch *batch, const Model *model, bool succeeded) {
    batch->losses = succeeded ? 0 : batch->losses + (model->earlier_files.views > 0);
    return batch->losses < MOST_LOSSES ||
           fail("%d models that had pictures have failed in a row and lost them; check the flags, or run this again to "
                "go on",
                MOST_LOSSES);
}

bool batch_conclude(Batch *batch, const Attempt *attempt, const FileSet *files, json_t *details) {
    const Model *model = attempt->model;
    details = details ? json_incref(details) : json_object();
    json_t *also_read = json_incref(json_object_get(details, "also_read"));
    json_object_del(details, "also_read");
    Record record = {.id = model->id,
                     .name = batch->plan.text + model->name,
                     .input = path_of(batch, model),
                     .succeeded = files != NULL,
                     .settings = batch->settings,
                     .stamp = stamp_with(attempt->stamp, also_read),
                     .also_read = json_array_size(also_read) ? also_read : NULL,
                     .files = files ? *files : (FileSet){0}};
    bool ok = store(batch, &record, &model->earlier_files, details);
    if (ok)
        announce(batch, &record, details);
    batch_abandon(batch, attempt);
    json_decref(also_read);
    json_decref(details);
    return ok && check_losses(batch, model, record.succeeded);
}

bool batch_convict(Batch *batch, const Attempt *attempt, double seconds, const char *cause) {
    json_t *details = json_pack("{ss s[] s[] s{sf}}", "error", cause, "warnings", "notes", "seconds", "total",
                                round(1e3 * seconds) / 1e3);
    bool ok = batch_conclude(batch, attempt, NULL, details);
    json_decref(details);
    return ok;
}

/* ---- The whole ---- */

bool batch_finish(const Batch *batch, Outcomes totals) {
    bool ok = journal_tidy(&batch->journal);
    size_t count = batch->plan.count, left = count - (size_t)(totals.rendered + totals.kept + totals.failed);
    printf("batch: %zu model%s, %" PRIu64 " rendered, %" PRIu64 " already done, %" PRIu64 " failed, %.2f s\n", count,
           count == 1 ? "" : "s", totals.rendered, totals.kept, totals.failed, monotonic_seconds() - batch->started);
    fflush(stdout);
    if (left)
        return fail("%zu of %zu models are not done; the same command resumes", left, count);
    return ok && (!totals.failed ||
                  fail("%" PRIu64 " of %zu models failed; see %s", totals.failed, count, batch->journal.path));
}

typedef struct Counter {
    Dealer dealer;
    size_t next, count;
} Counter;

static bool count_up(Dealer *dealer, size_t *index) {
    Counter *counter = (Counter *)dealer;
    *index = counter->next++;
    return *index < counter->count;
}

bool run_batch(const Options *options, Messages *messages) {
    Batch batch;
    bool ok =
        batch_open(&batch, options, false, messages) && plan_make(&batch.plan, options, batch.settings, &batch.journal);
    if (ok) {
        progress_catch_signals();
        Counter counter = {{count_up, NULL}, 0, batch.plan.count};
        ok = supervise(&batch, &counter.dealer) && batch_finish(&batch, batch.outcomes);
    }
    batch_close(&batch);
    return ok;
}
