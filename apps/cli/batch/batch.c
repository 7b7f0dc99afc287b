/* Once a model's new files are whole, its earlier ones are removed, then its record is added, and then the new ones
 * take their place. Wherever that is cut short, its last record accounts for what lies in its folder. */
#include "batch/batch.h"

#include "batch/hashes.h"
#include "batch/history.h"
#include "batch/settings.h"
#include "batch/supervisor.h"
#include "clock.h"
#include "commands.h"
#include "json.h"
#include "progress.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_SETBACKS = 5
};

bool batch_open(Batch *batch, const Options *options, bool is_shared, Messages *messages) {
    *batch = (Batch){options,
                     options->renderer,
                     .settings_stamp = settings_stamp(options),
                     .codes_seen = json_object(),
                     .journal = {.locks = -1},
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

static void name_folder(const Batch *batch, const Model *model, Path folder) {
    path_format(folder, "%s/%s", batch->journal.folder, batch->plan.text + model->name);
}

typedef struct Recollection {
    const Batch *batch;
    const Model *model;
    History history;
} Recollection;

static void recollect(void *user, const Record *record) {
    Recollection *found = user;
    const Batch *batch = found->batch;
    /* A batch with another list may have given it another folder meanwhile. */
    if (!record->files.views || strcmp(record->name, batch->plan.text + found->model->name) == 0)
        history_recall(&found->history, record, path_of(batch, found->model), batch->settings);
}

/* Counts it if not. */
static bool needs_rendering(Batch *batch, const History *history, const char *folder) {
    if (history->is_current &&
        (history->succeeded ? folder_holds(folder, &history->files) : batch->options->batch.skip_failed)) {
        ++*(history->succeeded ? &batch->outcomes.kept : &batch->outcomes.failed);
        return false;
    }
    if (!history->files.views || !*history->lost)
        return true;
    batch->outcomes.failed++;
    return fail("%s: it is no longer there, so %s and its record stay as they are", history->lost, folder);
}

/* The record is read only once the model is held, since another batch may have rendered it after this one began. A new
 * set is spared that, or each shard would read the lines of all. */
bool batch_take_model(Batch *batch, size_t index, Attempt *attempt) {
    const Model *model = &batch->plan.models[index];
    *attempt = (Attempt){0};
    if (!journal_hold_model(&batch->journal, model->id)) {
        print_line(stderr, "note: ", "%s: another batch is rendering it", path_of(batch, model));
        return true;
    }
    Path folder;
    name_folder(batch, model, folder);
    Recollection found = {.batch = batch, .model = model};
    bool is_new = access(folder, F_OK) != 0 && !batch->options->batch.skip_failed;
    bool ok = is_new || journal_recall(&batch->journal, model->id, recollect, &found);
    if (ok && needs_rendering(batch, &found.history, folder))
        *attempt = (Attempt){model, found.history.files, .had_succeeded = found.history.succeeded};
    else
        journal_release_model(&batch->journal, model->id);
    return ok;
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
static void print_new_messages(const Batch *batch, const json_t *messages, fluence_message_kind kind) {
    for (size_t i = 0; i < json_array_size(messages); i++) {
        const char *code = NULL, *text = NULL;
        if (json_unpack(json_array_get(messages, i), "{ss ss}", "code", &code, "message", &text) != 0 ||
            json_object_get(batch->codes_seen, code))
            continue;
        json_object_set_new(batch->codes_seen, code, json_true());
        print_warning_or_note((fluence_message){kind, code, text, .count = 1});
    }
}

static void announce(Batch *batch, const Record *record, json_t *details) {
    print_new_messages(batch, json_object_get(details, "notes"), FLUENCE_NOTE);
    print_new_messages(batch, json_object_get(details, "warnings"), FLUENCE_WARNING);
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
        (void)fail("%s: %s", record->input, error ? error : "out of memory");
}

/* A folder that is there may have the user's own files, or have lost its record, or have just been made by a batch
 * with another list. This and the next return why the draft cannot go there, or NULL. */
static const char *find_obstacle(Batch *batch, const Record *record, const FileSet *earlier_files, const char *draft,
                                 const char *folder) {
    if (access(folder, F_OK) != 0)
        return NULL;
    if (!journal_read(&batch->journal, NULL, NULL) || journal_has_rival(&batch->journal, record->name, record->id))
        return "another batch has taken the name meanwhile; the same command will pick a new one";
    return folder_would_lose_files(draft, folder, &record->files, earlier_files)
               ? "that would replace files that " JOURNAL_NAME " does not account for; move them away"
               : NULL;
}

static const char *publish(Batch *batch, const Record *record, const char *draft, const char *folder) {
    if (rename(draft, folder) == 0)
        return NULL;
    const char *obstacle = find_obstacle(batch, record, &(FileSet){0}, draft, folder);
    return obstacle || folder_move_files(draft, folder, &record->files) ? obstacle : strerror(errno);
}

static bool store_failure(Batch *batch, Record *record, FileSet files_left, json_t *details) {
    record->succeeded = false;
    record->files = files_left;
    return journal_append(&batch->journal, record, details);
}

static bool store_success(Batch *batch, const Attempt *attempt, Record *record, json_t *details) {
    Path draft, folder, error;
    folder_name_draft(batch->journal.folder, record->id, draft);
    name_folder(batch, attempt->model, folder);
    FileSet files_left = attempt->earlier_files;
    const char *trouble = find_obstacle(batch, record, &files_left, draft, folder);
    if (!trouble) {
        folder_remove(folder, &files_left);
        files_left = (FileSet){0};
        if (!journal_append(&batch->journal, record, details))
            return false;
        if (!(trouble = publish(batch, record, draft, folder)))
            return true;
    }
    path_format(error, "cannot write %s: %s", folder, trouble);
    json_object_set_new(details, "error", json_from_text(error));
    return store_failure(batch, record, files_left, details);
}

/* The worker reads these files for itself, so its pictures may no longer be what the record would say. */
static bool check_settings(Batch *batch) {
    uint64_t stamp = settings_stamp(batch->options);
    if (stamp == batch->settings_stamp)
        return true;
    batch->settings_stamp = stamp;
    json_t *settings = settings_describe(batch->options);
    bool is_same = json_equal(settings, batch->settings);
    json_decref(settings);
    return is_same ||
           fail("the sky, lens or camera file has changed or gone since the batch began; the same command resumes");
}

/* A slip in a flag can fail every model in an instant, and a finished set would then have to be rendered again. */
static bool check_setbacks(Batch *batch, const Attempt *attempt, bool succeeded) {
    batch->setbacks = succeeded ? 0 : batch->setbacks + attempt->had_succeeded;
    return batch->setbacks < MOST_SETBACKS ||
           fail("%d models that had succeeded have failed in a row; check the flags, or run this again to go on",
                MOST_SETBACKS);
}

bool batch_conclude(Batch *batch, const Attempt *attempt, const FileSet *files, json_t *details) {
    const Model *model = attempt->model;
    details = details ? json_incref(details) : json_object();
    Record record = {.id = model->id,
                     .name = batch->plan.text + model->name,
                     .input = path_of(batch, model),
                     .succeeded = files != NULL,
                     .settings = batch->settings,
                     .stamp = attempt->stamp,
                     .also_read = history_stamp_files(json_object_get(details, "also_read")),
                     .files = files ? *files : (FileSet){0}};
    json_object_del(details, "also_read");
    bool ok = check_settings(batch) && (files ? store_success(batch, attempt, &record, details)
                                              : store_failure(batch, &record, attempt->earlier_files, details));
    if (ok)
        announce(batch, &record, details);
    batch_abandon(batch, attempt);
    json_decref(record.also_read);
    json_decref(details);
    return ok && check_setbacks(batch, attempt, record.succeeded);
}

bool batch_convict(Batch *batch, const Attempt *attempt, double seconds, const char *cause) {
    json_t *details = json_pack("{ss s[] s[] s{sf}}", "error", cause, "warnings", "notes", "seconds", "total",
                                to_milliseconds(seconds));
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
    bool ok = batch_open(&batch, options, false, messages) && plan_make(&batch.plan, options, &batch.journal);
    if (ok) {
        progress_catch_signals();
        Counter counter = {{count_up, NULL}, 0, batch.plan.count};
        ok = supervise(&batch, &counter.dealer) && batch_finish(&batch, batch.outcomes);
    }
    batch_close(&batch);
    return ok;
}
